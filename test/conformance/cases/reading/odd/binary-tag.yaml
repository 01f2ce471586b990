apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: !!binary aGk=
  b: !!str 12
  c: ! 12
