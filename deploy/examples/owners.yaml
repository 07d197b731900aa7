# What stands between pods and their applications. Placement reads only the metadata of these objects.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: postgres-db
  namespace: tenant-acme
  uid: 25282ed3-68cb-5de1-a453-dd4e650ccad6
  labels:
    helm.toolkit.fluxcd.io/name: postgres-db
    helm.toolkit.fluxcd.io/namespace: tenant-acme
---
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata:
  name: vm-instance-web
  namespace: tenant-acme
  uid: 2eb18061-cd0e-5bc3-a16a-86af9bfe50d5
  labels:
    helm.toolkit.fluxcd.io/name: vm-instance-web
    helm.toolkit.fluxcd.io/namespace: tenant-acme
---
apiVersion: kubevirt.io/v1
kind: VirtualMachineInstance
metadata:
  name: vm-instance-web
  namespace: tenant-acme
  uid: 175e15bb-2021-5596-b8f1-2075945f9ad3
  ownerReferences:
    - apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      name: vm-instance-web
      uid: 2eb18061-cd0e-5bc3-a16a-86af9bfe50d5
      controller: true
---
apiVersion: databases.spotahome.com/v1
kind: RedisFailover
metadata:
  name: redis-cache
  namespace: tenant-acme
  uid: 027c31dd-04ae-5faa-bdf2-e37582f30a4c
  labels:
    helm.toolkit.fluxcd.io/name: redis-cache
    helm.toolkit.fluxcd.io/namespace: tenant-acme
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rfr-redis-cache
  namespace: tenant-acme
  uid: 897a4873-8176-5f2d-9c1f-840058a203b2
  ownerReferences:
    - apiVersion: databases.spotahome.com/v1
      kind: RedisFailover
      name: redis-cache
      uid: 027c31dd-04ae-5faa-bdf2-e37582f30a4c
      controller: true
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata:
  name: kafka-events
  namespace: tenant-acme
  uid: 39c2bbb8-2364-56fa-8ba7-9a0c1912ae4b
  labels:
    helm.toolkit.fluxcd.io/name: kafka-events
    helm.toolkit.fluxcd.io/namespace: tenant-acme
---
apiVersion: core.strimzi.io/v1beta2
kind: StrimziPodSet
metadata:
  name: kafka-events-kafka
  namespace: tenant-acme
  uid: 3803c7fb-2caa-57ae-a20f-e30e2856325d
  ownerReferences:
    - apiVersion: kafka.strimzi.io/v1beta2
      kind: Kafka
      name: kafka-events
      uid: 39c2bbb8-2364-56fa-8ba7-9a0c1912ae4b
      controller: true
---
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata:
  name: vm-instance-trainer
  namespace: tenant-research
  uid: d96a9108-bbb5-5985-89de-a42d85ebdecc
  labels:
    helm.toolkit.fluxcd.io/name: vm-instance-trainer
    helm.toolkit.fluxcd.io/namespace: tenant-research
---
apiVersion: kubevirt.io/v1
kind: VirtualMachineInstance
metadata:
  name: vm-instance-trainer
  namespace: tenant-research
  uid: b592a47b-6fc2-5b30-92df-31deec974bfb
  ownerReferences:
    - apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      name: vm-instance-trainer
      uid: d96a9108-bbb5-5985-89de-a42d85ebdecc
      controller: true
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: postgres-orders
  namespace: tenant-globex
  uid: 801a4337-dd7a-53e2-a6a9-71e9a3f09dac
  labels:
    helm.toolkit.fluxcd.io/name: postgres-orders
    helm.toolkit.fluxcd.io/namespace: tenant-globex
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: postgres-db
  namespace: tenant-acme-dev
  uid: b925d313-c456-56e6-9514-88b0f5d47bd7
  labels:
    helm.toolkit.fluxcd.io/name: postgres-db
    helm.toolkit.fluxcd.io/namespace: tenant-acme-dev
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: postgres-db
  namespace: tenant-acme-staging
  uid: b04238af-6769-5319-b77e-7748e17e9a0e
  labels:
    helm.toolkit.fluxcd.io/name: postgres-db
    helm.toolkit.fluxcd.io/namespace: tenant-acme-staging
