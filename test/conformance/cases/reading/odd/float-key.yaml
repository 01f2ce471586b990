apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  1.10: a
  1e3: b
  0x10: c
  010: d
