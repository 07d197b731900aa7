apiVersion: v1
kind: Pod
metadata:
  name: postgres-db-1
  namespace: tenant-acme
  labels:
    scheduler.cozystack.io/scheduling-class: co-region-prod
  annotations:
    scheduler.cozystack.io/scheduling-class: co-region-prod
  ownerReferences:
    - apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      name: postgres-db
      uid: 25282ed3-68cb-5de1-a453-dd4e650ccad6
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: eu-1
  containers:
    - {name: postgres, image: example.com/postgres}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres-db-2
  namespace: tenant-acme
  labels:
    scheduler.cozystack.io/scheduling-class: co-region-prod
  annotations:
    scheduler.cozystack.io/scheduling-class: co-region-prod
  ownerReferences:
    - apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      name: postgres-db
      uid: 25282ed3-68cb-5de1-a453-dd4e650ccad6
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: eu-2
  containers:
    - {name: postgres, image: example.com/postgres}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: virt-launcher-vm-instance-web-x7k2p
  namespace: tenant-acme
  labels:
    scheduler.cozystack.io/scheduling-class: co-region-prod
  annotations:
    scheduler.cozystack.io/scheduling-class: co-region-prod
  ownerReferences:
    - apiVersion: kubevirt.io/v1
      kind: VirtualMachineInstance
      name: vm-instance-web
      uid: 175e15bb-2021-5596-b8f1-2075945f9ad3
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: eu-3
  containers:
    - {name: virt-launcher, image: example.com/virt-launcher}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: rfr-redis-cache-0
  namespace: tenant-acme
  labels:
    scheduler.cozystack.io/scheduling-class: eu-west
  annotations:
    scheduler.cozystack.io/scheduling-class: eu-west
  ownerReferences:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: rfr-redis-cache
      uid: 897a4873-8176-5f2d-9c1f-840058a203b2
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: eu-1
  containers:
    - {name: redis, image: example.com/redis}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: kafka-events-kafka-0
  namespace: tenant-acme
  labels:
    scheduler.cozystack.io/scheduling-class: eu-west
  annotations:
    scheduler.cozystack.io/scheduling-class: eu-west
  ownerReferences:
    - apiVersion: core.strimzi.io/v1beta2
      kind: StrimziPodSet
      name: kafka-events-kafka
      uid: 3803c7fb-2caa-57ae-a20f-e30e2856325d
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: eu-2
  containers:
    - {name: kafka, image: example.com/kafka}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: virt-launcher-vm-instance-trainer-9qd4m
  namespace: tenant-research
  labels:
    scheduler.cozystack.io/scheduling-class: gpu
  annotations:
    scheduler.cozystack.io/scheduling-class: gpu
  ownerReferences:
    - apiVersion: kubevirt.io/v1
      kind: VirtualMachineInstance
      name: vm-instance-trainer
      uid: b592a47b-6fc2-5b30-92df-31deec974bfb
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: gpu-1
  containers:
    - {name: virt-launcher, image: example.com/virt-launcher}
status:
  phase: Running
---
# Older than its tenant's class, and outside it: an audit finds this one.
apiVersion: v1
kind: Pod
metadata:
  name: postgres-orders-1
  namespace: tenant-globex
  ownerReferences:
    - apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      name: postgres-orders
      uid: 801a4337-dd7a-53e2-a6a9-71e9a3f09dac
      controller: true
spec:
  schedulerName: default-scheduler
  nodeName: eu-3
  containers:
    - {name: postgres, image: example.com/postgres}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres-db-1
  namespace: tenant-acme-dev
  labels:
    scheduler.cozystack.io/scheduling-class: eu-west
  annotations:
    scheduler.cozystack.io/scheduling-class: eu-west
  ownerReferences:
    - apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      name: postgres-db
      uid: b925d313-c456-56e6-9514-88b0f5d47bd7
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: eu-1
  containers:
    - {name: postgres, image: example.com/postgres}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres-db-2
  namespace: tenant-acme-dev
  labels:
    scheduler.cozystack.io/scheduling-class: eu-west
  annotations:
    scheduler.cozystack.io/scheduling-class: eu-west
  ownerReferences:
    - apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      name: postgres-db
      uid: b925d313-c456-56e6-9514-88b0f5d47bd7
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: eu-3
  containers:
    - {name: postgres, image: example.com/postgres}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres-db-1
  namespace: tenant-acme-staging
  labels:
    scheduler.cozystack.io/scheduling-class: eu-west
  annotations:
    scheduler.cozystack.io/scheduling-class: eu-west
  ownerReferences:
    - apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      name: postgres-db
      uid: b04238af-6769-5319-b77e-7748e17e9a0e
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: eu-4
  containers:
    - {name: postgres, image: example.com/postgres}
status:
  phase: Running
---
# It has the right class, on a node that has since been labelled as another region's.
apiVersion: v1
kind: Pod
metadata:
  name: postgres-db-2
  namespace: tenant-acme-staging
  labels:
    scheduler.cozystack.io/scheduling-class: eu-west
  annotations:
    scheduler.cozystack.io/scheduling-class: eu-west
  ownerReferences:
    - apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      name: postgres-db
      uid: b04238af-6769-5319-b77e-7748e17e9a0e
      controller: true
spec:
  schedulerName: cozystack-scheduler
  nodeName: us-2
  containers:
    - {name: postgres, image: example.com/postgres}
status:
  phase: Running
---
# It stays Pending: it wants a zone that has no GPU.
apiVersion: v1
kind: Pod
metadata:
  name: notebook
  namespace: tenant-research
  labels:
    scheduler.cozystack.io/scheduling-class: gpu
  annotations:
    scheduler.cozystack.io/scheduling-class: gpu
spec:
  schedulerName: cozystack-scheduler
  nodeSelector:
    topology.kubernetes.io/zone: eu-west-a
  containers:
    - {name: notebook, image: example.com/notebook}
status:
  phase: Pending
---
# A HAMi pod that is older than the webhooks, with a typo in its policy.
apiVersion: v1
kind: Pod
metadata:
  name: inference
  namespace: tenant-research
  labels:
    scheduler.cozystack.io/scheduling-class: gpu
  annotations:
    scheduler.cozystack.io/scheduling-class: gpu
    hami.io/gpu-scheduler-policy: binpak
spec:
  schedulerName: hami-scheduler
  nodeName: gpu-1
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: nvidia.com/gpu.present, operator: In, values: ["true"]}
  containers:
    - {name: inference, image: example.com/inference}
status:
  phase: Running
