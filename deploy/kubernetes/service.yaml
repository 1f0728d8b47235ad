# Any node that is well, for the game's back end inside the cluster.
apiVersion: v1
kind: Service
metadata:
  name: kerf
spec:
  selector:
    app.kubernetes.io/name: kerf
  ports:
    - {name: kerf, port: 7777}
