apiVersion: apps.cozystack.io/v1alpha1
kind: Tenant
metadata:
  name: globex
  namespace: tenant-root
spec:
  schedulingClass: eu-west-b
