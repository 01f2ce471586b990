apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    note: </script><img id="injected" src="x" onerror="console.error('injected')">
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: main
          image: web:1
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef: { name: db, key: password }
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    app: web
  ports:
    - port: 80
