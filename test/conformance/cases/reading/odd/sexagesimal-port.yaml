apiVersion: v1
kind: Service
metadata: {name: s}
spec:
  ports:
  - port: 1:20
