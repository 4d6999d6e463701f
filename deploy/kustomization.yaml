# Three nodes behind HAProxy: `kubectl apply -k deploy`. docs/deploy.md says what to supply first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

images:
  - name: footfall
    # Where you pushed the image that deploy/Dockerfile builds.
    newName: footfall
    newTag: 0.1.0

labels:
  - pairs:
      app.kubernetes.io/name: footfall
    includeSelectors: true

resources:
  - kubernetes/nodes.yaml
  - kubernetes/proxy.yaml

configMapGenerator:
  - name: footfall-proxy
    files: [haproxy.cfg]
