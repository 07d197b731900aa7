apiVersion: v1
kind: Namespace
metadata:
  name: with-class
  labels: {scheduler.cozystack.io/scheduling-class: east}
---
apiVersion: v1
kind: Namespace
metadata: {name: without-class}
---
apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata: {name: east}
spec:
  nodeSelector: {example.com/region: east}
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
      - matchExpressions: [{key: disk, operator: Exists}]
      - matchExpressions: [{key: gpu, operator: Exists}]
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host}]
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
