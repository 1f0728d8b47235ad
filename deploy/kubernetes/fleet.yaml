apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: kerf
spec:
  # No replicas: the autoscaler sets them, and applying this again must not undo that.
  scheduling: Packed
  priorities:
    - {type: Counter, key: rooms, order: Descending} # the emptiest go first
  template:
    spec:
      ports:
        - {name: kerf, portPolicy: Dynamic, containerPort: 7777, protocol: TCP}
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      counters:
        rooms: {count: 0, capacity: 32} # KERF_MAX_ROOMS; each node then sets its own
      eviction:
        safe: Always # an evicted node hands its rooms over
      template:
        metadata:
          labels:
            app.kubernetes.io/name: kerf
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7777"
        spec:
          terminationGracePeriodSeconds: 90 # KERF_DRAIN, 20 s for handovers, and time to finish the recordings
          enableServiceLinks: false # they would be KERF_* variables too
          securityContext:
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: kerf
              image: kerf
              env:
                - {name: KERF_SECRET_FILE, value: /secrets/secret}
                - {name: KERF_DIRECTORY, value: "redis://kerf-valkey:6379"}
                - {name: KERF_DIRECTORY_PASSWORD_FILE, value: /secrets/valkey-password}
                - {name: KERF_SYNC, value: "1"} # so that nothing acknowledged dies with a machine
                - {name: KERF_MAX_ROOMS, value: "32"}
                - {name: KERF_DRAIN, value: "30"}
                - {name: KERF_LOG_FORMAT, value: json}
              readinessProbe:
                httpGet: {path: /healthz, port: 7777}
                periodSeconds: 2
                timeoutSeconds: 2
              resources:
                requests: {cpu: "2", memory: 2Gi}
                limits: {cpu: "2", memory: 2Gi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: recordings, mountPath: /data}
                - {name: secrets, mountPath: /secrets, readOnly: true}
          volumes:
            - name: recordings
              persistentVolumeClaim: {claimName: kerf-recordings}
            - name: secrets
              secret: {secretName: kerf}
