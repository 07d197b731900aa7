apiVersion: v1
kind: Node
metadata:
  name: eu-1
  labels:
    kubernetes.io/hostname: eu-1
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
---
apiVersion: v1
kind: Node
metadata:
  name: eu-2
  labels:
    kubernetes.io/hostname: eu-2
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
---
apiVersion: v1
kind: Node
metadata:
  name: eu-3
  labels:
    kubernetes.io/hostname: eu-3
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-c
---
apiVersion: v1
kind: Node
metadata:
  name: eu-4
  labels:
    kubernetes.io/hostname: eu-4
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
---
apiVersion: v1
kind: Node
metadata:
  name: eu-5
  labels:
    kubernetes.io/hostname: eu-5
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
---
apiVersion: v1
kind: Node
metadata:
  name: us-1
  labels:
    kubernetes.io/hostname: us-1
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
---
apiVersion: v1
kind: Node
metadata:
  name: us-2
  labels:
    kubernetes.io/hostname: us-2
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-b
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels:
    kubernetes.io/hostname: gpu-1
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
    nvidia.com/gpu.present: "true"
