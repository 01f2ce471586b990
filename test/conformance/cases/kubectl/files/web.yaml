apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { app: web, part: shop } }
spec:
  replicas: 2
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers: [{ name: main, image: 'web:1', ports: [{ containerPort: 80 }, { containerPort: 53, protocol: UDP }] }]
