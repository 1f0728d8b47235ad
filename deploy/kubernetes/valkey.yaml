# The fleet's directory. Only the nodes may reach it. It keeps nothing on disk, since they write it all back.
apiVersion: v1
kind: Service
metadata:
  name: kerf-valkey
spec:
  selector:
    app.kubernetes.io/name: kerf-valkey
  ports:
    - {name: valkey, port: 6379}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kerf-valkey
spec:
  strategy: {type: Recreate} # never two directories at once
  selector:
    matchLabels:
      app.kubernetes.io/name: kerf-valkey
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kerf-valkey
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: valkey
          image: valkey/valkey:9
          command: [valkey-server, --save, "", --requirepass, $(VALKEY_PASSWORD)]
          env:
            - name: VALKEY_PASSWORD
              valueFrom:
                secretKeyRef: {name: kerf, key: valkey-password}
          ports:
            - {name: valkey, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: valkey}
            periodSeconds: 2
          resources:
            requests: {cpu: 100m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kerf-valkey
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: kerf-valkey
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: kerf
      ports:
        - port: valkey
