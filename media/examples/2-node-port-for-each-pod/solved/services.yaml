# One Service for each pod. Hover over a `selector`.
apiVersion: v1
kind: Service
metadata:
  name: box-0
spec:
  selector:
    statefulset.kubernetes.io/pod-name: box-0
  ports:
    - name: ssh
      port: 22
      nodePort: 30022
    - name: telnet
      port: 23
      nodePort: 30023
  type: NodePort
---
apiVersion: v1
kind: Service
metadata:
  name: box-1
spec:
  selector:
    statefulset.kubernetes.io/pod-name: box-1
  ports:
    - name: ssh
      port: 22
      nodePort: 30122
    - name: telnet
      port: 23
      nodePort: 30123
  type: NodePort
---
apiVersion: v1
kind: Service
metadata:
  name: box-2
spec:
  selector:
    statefulset.kubernetes.io/pod-name: box-2
  ports:
    - name: ssh
      port: 22
      nodePort: 30222
    - name: telnet
      port: 23
      nodePort: 30223
  type: NodePort
---
apiVersion: v1
kind: Service
metadata:
  name: box-3
spec:
  selector:
    statefulset.kubernetes.io/pod-name: box-3
  ports:
    - name: ssh
      port: 22
      nodePort: 30322
    - name: telnet
      port: 23
      nodePort: 30323
  type: NodePort
---
apiVersion: v1
kind: Service
metadata:
  name: box-4
spec:
  selector:
    statefulset.kubernetes.io/pod-name: box-4
  ports:
    - name: ssh
      port: 22
      nodePort: 30422
    - name: telnet
      port: 23
      nodePort: 30423
  type: NodePort
