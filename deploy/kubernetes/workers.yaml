# The files in patches/ fill these in. scaling.yaml sets their replicas.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: annotator
  labels: {role: worker}
spec:
  selector:
    matchLabels: {app: annotator}
  template:
    metadata:
      labels: {app: annotator}
    spec:
      containers:
        - name: topicwalk
          args: [worker, annotator]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: extractor
  labels: {role: worker}
spec:
  selector:
    matchLabels: {app: extractor}
  template:
    metadata:
      labels: {app: extractor}
    spec:
      containers:
        - name: topicwalk
          args: [worker, extractor]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: vectorizer
  labels: {role: worker}
spec:
  selector:
    matchLabels: {app: vectorizer}
  template:
    metadata:
      labels: {app: vectorizer}
    spec:
      containers:
        - name: topicwalk
          args: [worker, vectorizer]
