x-common: &a {a: b}
apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data: *a
