apiVersion: v1
kind: ConfigMap
metadata:
  name: c
  labels: &a {a: b}
data:
  a: mine
  <<: *a
