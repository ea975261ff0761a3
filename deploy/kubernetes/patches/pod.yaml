# What the gateway and the workers have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # A service named topicwalk would set TOPICWALK_PORT.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: topicwalk
          image: topicwalk
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: topicwalk}
          env:
            - name: TOPICWALK_BROKER
              value: redis://:$(REDIS_PASSWORD)@redis:6379/0
          resources:
            requests: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
