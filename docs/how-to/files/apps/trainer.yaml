apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
  namespace: tenant-research
spec:
  selector:
    matchLabels: {app: trainer}
  template:
    metadata:
      labels: {app: trainer}
      annotations:
        scheduler.cozystack.io/scheduling-class: gpu
        hami.io/node-scheduler-policy: pack
    spec:
      containers:
        - {name: trainer, image: example.com/trainer}
