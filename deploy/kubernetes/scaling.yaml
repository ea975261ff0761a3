# Each stage gets a worker for every message that waits in its queue. It never goes down to none,
# since the gateway sends nothing while a stage has no worker.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: redis
spec:
  secretTargetRef:
    - {parameter: password, name: topicwalk, key: REDIS_PASSWORD}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: annotator
spec:
  scaleTargetRef: {name: annotator}
  minReplicaCount: 1
  maxReplicaCount: 16
  triggers:
    - type: redis
      metadata: {address: "redis.topicwalk.svc:6379", listName: annotate, listLength: "1"}
      authenticationRef: {name: redis}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: extractor
spec:
  scaleTargetRef: {name: extractor}
  minReplicaCount: 1
  maxReplicaCount: 16
  triggers:
    - type: redis
      metadata: {address: "redis.topicwalk.svc:6379", listName: extract, listLength: "1"}
      authenticationRef: {name: redis}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: vectorizer
spec:
  scaleTargetRef: {name: vectorizer}
  minReplicaCount: 1
  maxReplicaCount: 16
  triggers:
    - type: redis
      metadata: {address: "redis.topicwalk.svc:6379", listName: vectorize, listLength: "1"}
      authenticationRef: {name: redis}
