apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: 12:30
  b: 22:22
