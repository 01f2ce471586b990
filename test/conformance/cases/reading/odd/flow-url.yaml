apiVersion: v1
kind: Pod
metadata: {name: p}
spec:
  containers:
  - name: c
    image: c:1
    args: [http://a:80/b, a:b, --x=1, -v, "y",]
