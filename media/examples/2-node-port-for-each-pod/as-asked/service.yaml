# Can each pod have its own node port? Read the error on `nodePort`, then take its quick fix.
apiVersion: v1
kind: Service
metadata:
  name: box
spec:
  ports:
    - name: ssh
      port: 22
      nodePort:
        - 30022
        - 30122
        - 30222
        - 30322
        - 30422
    - name: telnet
      port: 23
      nodePort:
        - 30023
        - 30123
        - 30223
        - 30323
        - 30423
  type: NodePort
