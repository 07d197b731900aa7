apiVersion: apps.cozystack.io/v1alpha1
kind: Tenant
metadata:
  name: acme
  namespace: tenant-root
spec:
  schedulingClass: eu-west
  allowedSchedulingClasses: [one-per-node]
