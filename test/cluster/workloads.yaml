# Each stands in for what Flux and an operator would make of an example application.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postgres-db
  namespace: tenant-acme
  labels: {helm.toolkit.fluxcd.io/name: postgres-db}
spec:
  replicas: 2
  selector: {matchLabels: {app: postgres-db}}
  template:
    metadata: {labels: {app: postgres-db}}
    spec: {containers: [{name: postgres, image: example.com/postgres}]}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: vm-instance-trainer
  namespace: tenant-research
  labels: {helm.toolkit.fluxcd.io/name: vm-instance-trainer}
spec:
  selector: {matchLabels: {app: trainer}}
  template:
    metadata: {labels: {app: trainer}}
    spec: {containers: [{name: compute, image: example.com/virt-launcher}]}
