apiVersion: apps.cozystack.io/v1alpha1
kind: Redis
metadata:
  name: reports
  namespace: tenant-acme
spec:
  schedulingClass: one-per-node
---
apiVersion: apps.cozystack.io/v1alpha1
kind: Postgres
metadata:
  name: reports
  namespace: tenant-acme
spec:
  schedulingClass: gpu
