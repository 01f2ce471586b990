apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: &x one
  b: &x two
  c: *x
