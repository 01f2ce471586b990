%YAML 1.2
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: b
