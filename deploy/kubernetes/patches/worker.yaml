# A worker keeps nothing: it fetches a job's pack from the store.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: topicwalk
          readinessProbe:
            exec:
              command: [topicwalk, doctor, --worker]
            periodSeconds: 60
            timeoutSeconds: 20
      volumes:
        - name: data
          emptyDir: {}
