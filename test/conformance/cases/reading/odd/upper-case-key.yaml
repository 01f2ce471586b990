apiVersion: v1
Kind: ConfigMap
metadata:
  name: c
data:
  a: b
