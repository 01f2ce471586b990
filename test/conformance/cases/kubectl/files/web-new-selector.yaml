apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { app: web, part: shop } }
spec:
  replicas: 2
  selector: { matchLabels: { app: www } }
  template:
    metadata: { labels: { app: www } }
    spec:
      containers: [{ name: main, image: 'web:1', ports: [{ containerPort: 80 }, { containerPort: 53, protocol: UDP }] }]
