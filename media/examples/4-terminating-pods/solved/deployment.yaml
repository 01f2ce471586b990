# `minReadySeconds` holds each round until the last old pod has gone. Hover over `strategy`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: consumer
spec:
  replicas: 30
  selector:
    matchLabels:
      app: consumer
  template:
    metadata:
      labels:
        app: consumer
    spec:
      containers:
        - name: main
          image: consumer:1
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  minReadySeconds: 4
