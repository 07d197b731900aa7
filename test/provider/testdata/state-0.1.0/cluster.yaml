# What main.tf leaves in a cluster.
apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata:
  name: v010-full
  labels: {team: platform}
  annotations: {note: Zürich → 東}
spec:
  nodeSelector: {zone: east}
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
      - matchExpressions: [{key: zone, operator: Exists}]
        matchFields: [{key: metadata.name, operator: NotIn, values: [west-1]}]
    preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 10
      preference: {matchExpressions: [{key: cores, operator: Gt, values: ["8"]}]}
  podAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 50
      podAffinityTerm: &term
        topologyKey: zone
        labelSelector: &selector
          matchLabels: {app: db}
          matchExpressions: [{key: tier, operator: In, values: [a, b]}]
        matchLabelKeys: [revision]
        mismatchLabelKeys: [tenant]
        namespaces: [tenant-v010]
        namespaceSelector: {}
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution: [*term]
  topologySpreadConstraints:
  - maxSkew: 2
    topologyKey: zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector: *selector
    matchLabelKeys: [revision]
    minDomains: 2
    nodeAffinityPolicy: Honor
    nodeTaintsPolicy: Ignore
---
apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata: {name: v010-bare}
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-v010
  labels: {scheduler.cozystack.io/scheduling-class: v010-full}
  annotations: {namespace.cozystack.io/allowed-scheduling-classes: v010-bare}
---
apiVersion: v1
kind: Namespace
metadata: {name: tenant-v010none}
