# Needs KEDA, a bucket and the secret `topicwalk`: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: topicwalk

resources:
  - redis.yaml
  - gateway.yaml
  - workers.yaml
  - scaling.yaml

images:
  - name: topicwalk
    newName: registry.example.com/topicwalk
    newTag: 0.1.0

configMapGenerator:
  - name: settings
    literals:
      - TOPICWALK_STORE=s3://my-bucket/topicwalk
      - TOPICWALK_CONCURRENCY=1

patches:
  - path: patches/pod.yaml
    target: {kind: Deployment, labelSelector: "role in (gateway, worker)"}
  - path: patches/worker.yaml
    target: {kind: Deployment, labelSelector: role=worker}
