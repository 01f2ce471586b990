# Why doesn't this fight with controller.yaml over the same pods? Hover over `selector`.
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: nginx-set
spec:
  replicas: 3
  selector:
    matchLabels:
      app: nginx
  template:
    metadata:
      labels:
        app: nginx
    spec:
      containers:
        - name: main
          image: nginx
