apiVersion: v1
kind: Pod
metadata: {name: p}
spec:
  containers:
  - name: c
    image: c:1
    resources: {limits: {memory: 1e9, cpu: .5, ephemeral-storage: 12345678901234567890}}
