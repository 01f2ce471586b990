# Should the Service come before the pods? Hover over `env` below.
apiVersion: v1
kind: Pod
metadata:
  name: api
  labels:
    tier: api
  namespace: shop
spec:
  containers:
    - name: main
      image: nginx:1.27
---
apiVersion: v1
kind: Pod
metadata:
  name: storefront
  labels:
    tier: storefront
  namespace: shop
spec:
  containers:
    - name: main
      image: nginx:1.27
      env:
        - name: API_URL
          value: http://$(API_SVC_SERVICE_HOST):$(API_SVC_SERVICE_PORT)
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  namespace: shop
spec:
  replicas: 1
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
        - name: main
          image: nginx:1.27
