apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: 1.2.3
  b: 1.2e
  c: 1_
