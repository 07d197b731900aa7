# One region.
apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata:
  name: eu-west
spec:
  nodeSelector:
    topology.kubernetes.io/region: eu-west
---
apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata:
  name: us-east
spec:
  nodeSelector:
    topology.kubernetes.io/region: us-east
---
# A pool of nodes.
apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata:
  name: gpu
spec:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions:
            - {key: nvidia.com/gpu.present, operator: In, values: ["true"]}
---
# Any region, as long as all of a namespace's pods of this class share it.
apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata:
  name: co-region-prod
spec:
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: topology.kubernetes.io/region
        labelSelector:
          matchLabels:
            scheduler.cozystack.io/scheduling-class: co-region-prod
---
# No two pods of an application on one node: a term with no labelSelector selects the application's own pods.
apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata:
  name: one-per-node
spec:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
---
# An application's pods, evenly over the zones. No tenant has it yet.
apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata:
  name: spread-zones
spec:
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: DoNotSchedule
