# HAProxy, which keeps each shard on one node.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: footfall-proxy
spec:
  # Never two at once, even in an update: they could put one shard on two nodes.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: &labels
      app.kubernetes.io/component: proxy
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      # It would wait for streams to end, which they do not.
      terminationGracePeriodSeconds: 1
      securityContext:
        runAsNonRoot: true
        # The image's user `haproxy`.
        runAsUser: 99
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: haproxy
          image: haproxy:3.2
          env:
            - { name: PROXY_LISTEN, value: "0.0.0.0:7420" }
            - name: NAMESPACE
              valueFrom:
                fieldRef: { fieldPath: metadata.namespace }
            # In full, since HAProxy tries no search domains.
            - { name: NODES_DNS, value: footfall-nodes.$(NAMESPACE).svc.cluster.local }
          ports:
            - { name: grpc, containerPort: 7420 }
          livenessProbe:
            tcpSocket: { port: grpc }
          readinessProbe:
            tcpSocket: { port: grpc }
            periodSeconds: 2
          resources:
            requests: { cpu: 500m, memory: 128Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
          volumeMounts:
            - { name: config, mountPath: /usr/local/etc/haproxy, readOnly: true }
      volumes:
        - name: config
          configMap: { name: footfall-proxy }
---
apiVersion: v1
kind: Service
metadata:
  name: footfall
spec:
  selector:
    app.kubernetes.io/component: proxy
  ports:
    - { name: grpc, port: 7420, targetPort: grpc, appProtocol: kubernetes.io/h2c }
