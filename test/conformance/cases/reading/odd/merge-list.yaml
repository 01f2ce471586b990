apiVersion: v1
kind: ConfigMap
metadata:
  name: c
  labels: &a {a: b, x: one}
  annotations: &b {c: d, x: two}
data:
  <<: [*a, *b]
