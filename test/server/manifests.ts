export const deployment = (app = 'shop', replicas = 3) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: ${replicas}
  selector:
    matchLabels: { app: ${app} }
  template:
    metadata:
      labels: { app: ${app} }
    spec:
      containers:
        - name: main
          image: shop:1
`;

export const service = (app = 'shop') => `apiVersion: v1
kind: Service
metadata:
  name: front
spec:
  ports:
    - port: 80
  selector:
    app: ${app}
`;

export const SHOP = { 'deployment.yaml': deployment(), 'service.yaml': service() };
export const MISSPELT = { ...SHOP, 'service.yaml': service('shpo') };
