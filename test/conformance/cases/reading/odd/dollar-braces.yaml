apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: ${A}
  b: a #b
  c: a#b
