apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {role: gateway}
spec:
  strategy: {type: Recreate}  # Its volume serves one node at a time.
  selector:
    matchLabels: {app: gateway}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      containers:
        - name: topicwalk
          args: [serve, --host, 0.0.0.0, --port, "8080"]
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 10
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: packs}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: packs
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app: gateway}
  ports:
    - {name: http, port: 8080, targetPort: http}
