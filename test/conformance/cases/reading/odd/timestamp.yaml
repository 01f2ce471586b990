apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: 2024-01-02T03:04:05Z
  b: 2024-1-2 3:04:05
