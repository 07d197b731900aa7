# The root passes nothing down.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-root
  uid: 2d91c288-d793-53f4-96d7-a1caedd1989b
---
# Pods run in eu-west, unless their application chooses a class from the list.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-acme
  uid: 8de23a79-7c40-588f-9b20-202c6b8c280b
  labels:
    scheduler.cozystack.io/scheduling-class: eu-west
  annotations:
    namespace.cozystack.io/allowed-scheduling-classes: co-region-prod,one-per-node
  ownerReferences:
    - apiVersion: v1
      kind: Namespace
      name: tenant-root
      uid: 2d91c288-d793-53f4-96d7-a1caedd1989b
---
# A child inherits its parent's class and list.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-acme-dev
  uid: dca7a46a-fae5-5773-ad69-8fbc7d5fa812
  ownerReferences:
    - apiVersion: v1
      kind: Namespace
      name: tenant-acme
      uid: 8de23a79-7c40-588f-9b20-202c6b8c280b
---
# No class of its own: pods run anywhere, unless they choose from the list.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-research
  uid: bd4bc665-0ca0-5337-9f63-66762f86c7ad
  annotations:
    namespace.cozystack.io/allowed-scheduling-classes: gpu,us-east
  ownerReferences:
    - apiVersion: v1
      kind: Namespace
      name: tenant-root
      uid: 2d91c288-d793-53f4-96d7-a1caedd1989b
---
# A class and no list: applications have no choice.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-globex
  uid: 297a332b-b0cd-57e2-b1bd-acea5524ddab
  labels:
    scheduler.cozystack.io/scheduling-class: us-east
  ownerReferences:
    - apiVersion: v1
      kind: Namespace
      name: tenant-root
      uid: 2d91c288-d793-53f4-96d7-a1caedd1989b
---
# Its own class is ignored, as its parent's wins.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-acme-staging
  uid: 8289aa43-5712-591a-af58-3db46b2437ad
  labels:
    scheduler.cozystack.io/scheduling-class: us-east
  ownerReferences:
    - apiVersion: v1
      kind: Namespace
      name: tenant-acme
      uid: 8de23a79-7c40-588f-9b20-202c6b8c280b
---
# Two mistakes: nothing reads this label, and there is no class fast-disks.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-initech
  uid: eb050f5b-2118-50cc-8c9b-c56237398015
  labels:
    scheduling.cozystack.io/class: eu-west
  annotations:
    namespace.cozystack.io/allowed-scheduling-classes: one-per-node,fast-disks
  ownerReferences:
    - apiVersion: v1
      kind: Namespace
      name: tenant-root
      uid: 2d91c288-d793-53f4-96d7-a1caedd1989b
