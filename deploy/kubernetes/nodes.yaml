# The nodes. Each has all the geometry and keeps nothing that its callers cannot send again.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: footfall-node
spec:
  replicas: 3
  selector:
    matchLabels: &labels
      app.kubernetes.io/component: node
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  template:
    metadata:
      labels: *labels
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7421"
    spec:
      automountServiceAccountToken: false
      # The Services here would otherwise become FOOTFALL_* variables, which are settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      containers:
        - name: footfall
          image: footfall
          args: [serve, --config, /etc/footfall/footfall.toml]
          env:
            - { name: FOOTFALL_LISTEN, value: "0.0.0.0:7420" }
            - { name: FOOTFALL_HTTP, value: "0.0.0.0:7421" }
            - { name: FOOTFALL_LOG__FORMAT, value: json }
            # Longer than the proxy's two failed checks.
            - { name: FOOTFALL_UNREADY_SECONDS, value: "3" }
            - { name: FOOTFALL_DAT, value: /dat }
            # With no CPU limit it would start a thread for each of the machine's cores.
            - name: FOOTFALL_THREADS
              valueFrom:
                resourceFieldRef: { resource: requests.cpu }
          ports:
            - { name: grpc, containerPort: 7420 }
            - { name: http, containerPort: 7421 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
          # No CPU limit, since being throttled would delay every move in that period.
          resources:
            requests: { cpu: "2", memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
          volumeMounts:
            - { name: config, mountPath: /etc/footfall, readOnly: true }
            - { name: dat, mountPath: /dat, readOnly: true }
            - { name: captures, mountPath: /var/lib/footfall }
      volumes:
        - name: config
          secret: { secretName: footfall-config }
        - name: dat
          persistentVolumeClaim: { claimName: footfall-dat, readOnly: true }
        - name: captures
          emptyDir: {}
---
# Headless, so that DNS gives HAProxy the address of each node that is ready.
apiVersion: v1
kind: Service
metadata:
  name: footfall-nodes
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: node
  ports:
    - { name: grpc, port: 7420, targetPort: grpc }
    - { name: http, port: 7421, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: footfall-node
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: node
