apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: !Ref b
  b: !vault |
    x
