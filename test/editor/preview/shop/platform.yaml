apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  password: aHVudGVyMg== # hunter2
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
spec:
  defaultBackend:
    service: { name: web, port: { number: 80 } }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: <img id=injected src=x>
  namespace: kube-public
