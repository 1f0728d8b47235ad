# Every node records here, and resumes from here the rooms of one that has died. Its file locks must reach all
# machines: see "The fence" in docs/fleet.md.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: kerf-recordings
spec:
  accessModes: [ReadWriteMany]
  # storageClassName: one that many machines can mount at once, if the default can't
  resources:
    requests: {storage: 100Gi}
