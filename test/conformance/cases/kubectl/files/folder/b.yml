apiVersion: v1
kind: ConfigMap
metadata: { name: two }
---
a: [
---
apiVersion: v1
kind: ConfigMap
metadata: { name: never }
