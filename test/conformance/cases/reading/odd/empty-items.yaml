apiVersion: v1
kind: Pod
metadata: {name: p}
spec:
  containers:
  - name: c
    image: c:1
    args:
    -
    - a
    env:
    ports: []
