apiVersion: v1
kind: Service
metadata: {name: s}
spec:
  ports:
  - port: 0b1010000
