# One of most kinds, with the names that every JavaScript object inherits wherever Kubernetes allows them.
apiVersion: v1
kind: Namespace
metadata: { name: shop, labels: { pod-security.kubernetes.io/warn: baseline } }
---
apiVersion: v1
kind: LimitRange
metadata: { name: limits }
spec: { limits: [{ type: Container, default: { cpu: 200m }, max: { cpu: 2 } }] }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: quota }
spec: { hard: { pods: 40, requests.cpu: 10 } }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: constructor, annotations: { constructor: a } }
data: { __proto__: a }
---
apiVersion: v1
kind: Secret
metadata: { name: constructor }
stringData: { __proto__: a }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: files }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: constructor, labels: { constructor: a } }
spec:
  replicas: 2
  minReadySeconds: 1
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 25% } }
  selector: { matchLabels: { constructor: constructor } }
  template:
    metadata: { labels: { constructor: constructor } }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchExpressions: [{ key: constructor, operator: Exists }] }
      initContainers: [{ name: init, image: init }]
      containers:
        - name: constructor
          image: web:1
          ports: [{ name: constructor, containerPort: 80 }]
          resources: { requests: { cpu: 100m } }
          readinessProbe: { httpGet: { port: constructor }, periodSeconds: 2 }
          envFrom: [{ configMapRef: { name: constructor } }]
          env:
            - { name: __proto__, valueFrom: { secretKeyRef: { name: constructor, key: __proto__ } } }
            - { name: constructor, valueFrom: { fieldRef: { fieldPath: "metadata.labels['constructor']" } } }
            - { name: BOTH, value: $(__proto__)$(constructor) }
          volumeMounts: [{ name: constructor, mountPath: /etc/web }]
      volumes:
        - { name: constructor, configMap: { name: constructor, items: [{ key: __proto__, path: a }] } }
        - { name: files, persistentVolumeClaim: { claimName: files } }
---
apiVersion: v1
kind: Service
metadata: { name: constructor }
spec: { type: LoadBalancer, selector: { constructor: constructor }, ports: [{ name: constructor, port: 80, targetPort: constructor }] }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  rules:
    - http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: constructor, port: { name: constructor } } } }] }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec: { podSelector: { matchLabels: { constructor: constructor } }, ingress: [{ from: [{ podSelector: {} }] }] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { maxUnavailable: 1, selector: { matchLabels: { constructor: constructor } } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec: { containers: [{ name: db, image: db }] }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: db }
spec: { minReplicas: 1, maxReplicas: 3, scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: db } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec: { tolerations: [{ operator: Exists }], containers: [{ name: agent, image: agent }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  completions: 2
  template: { spec: { restartPolicy: Never, containers: [{ name: migrate, image: migrate }] } }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: report }
spec:
  schedule: 0 * * * *
  jobTemplate: { spec: { template: { spec: { restartPolicy: Never, containers: [{ name: report, image: report }] } } } }
