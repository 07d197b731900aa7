apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata:
  name: eu-west-b
spec:
  nodeSelector:
    topology.kubernetes.io/zone: eu-west-b
