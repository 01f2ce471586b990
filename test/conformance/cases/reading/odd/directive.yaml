%YAML 1.1
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: b
