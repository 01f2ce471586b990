apiVersion: v1
kind: ConfigMapList
items:
- metadata: {name: c}
