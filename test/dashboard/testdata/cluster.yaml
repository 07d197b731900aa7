# Every name that tenant-acme must not learn contains "secret".
{apiVersion: cozystack.io/v1alpha1, kind: SchedulingClass, metadata: {name: east}, spec: {nodeSelector: {topology.kubernetes.io/zone: east}}}
---
{apiVersion: cozystack.io/v1alpha1, kind: SchedulingClass, metadata: {name: west}, spec: {nodeSelector: {topology.kubernetes.io/zone: west}}}
---
{apiVersion: cozystack.io/v1alpha1, kind: SchedulingClass, metadata: {name: secret-pool}, spec: {nodeSelector: {pool: secret}}}
---
{apiVersion: v1, kind: Node, metadata: {name: secret-node-1, labels: {topology.kubernetes.io/zone: east}}}
---
{apiVersion: v1, kind: Node, metadata: {name: secret-node-2, labels: {topology.kubernetes.io/zone: west, pool: secret}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: tenant-root}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-secret-parent
  labels: {scheduler.cozystack.io/scheduling-class: east}
  annotations: {namespace.cozystack.io/allowed-scheduling-classes: west}
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-acme
  labels: {scheduler.cozystack.io/scheduling-class: west}
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: tenant-secret-parent}]
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-secret-child
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: tenant-acme}]
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-globex
  labels: {scheduler.cozystack.io/scheduling-class: east}
  annotations: {namespace.cozystack.io/allowed-scheduling-classes: secret-pool}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  namespace: tenant-acme
  name: postgres-db
  labels: {apps.cozystack.io/application.group: apps.cozystack.io, apps.cozystack.io/application.kind: Postgres, apps.cozystack.io/application.name: db}
---
{apiVersion: apps.cozystack.io/v1alpha1, kind: Postgres, metadata: {namespace: tenant-acme, name: db}, spec: {replicas: 2}}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  namespace: tenant-globex
  name: redis-secret
  labels: {apps.cozystack.io/application.group: apps.cozystack.io, apps.cozystack.io/application.kind: Redis, apps.cozystack.io/application.name: secret}
spec: {values: {schedulingClass: east}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: tenant-acme
  name: db-1
  labels: {helm.toolkit.fluxcd.io/name: postgres-db, scheduler.cozystack.io/scheduling-class: east}
  annotations: {scheduler.cozystack.io/scheduling-class: east}
spec: {nodeName: secret-node-2, containers: [{name: main, image: example.com/app}]}
---
apiVersion: v1
kind: Pod
metadata: {namespace: tenant-globex, name: secret-pod}
spec: {nodeName: secret-node-1, containers: [{name: main, image: example.com/app}]}
---
# For the administrator's picker to change.
{apiVersion: apps.cozystack.io/v1alpha1, kind: Tenant, metadata: {namespace: tenant-root, name: initech}, spec: {host: example.com}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-initech
  labels: {team: billing}
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: tenant-root}]
---
# Markup in each place where the apiserver takes any text.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-markup
  annotations: {namespace.cozystack.io/allowed-scheduling-classes: '"><b id=injected>text</b>'}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  namespace: tenant-markup
  name: postgres-db
  labels: {apps.cozystack.io/application.group: apps.cozystack.io, apps.cozystack.io/application.kind: Postgres, apps.cozystack.io/application.name: db}
spec: {values: {schedulingClass: '"><b id=injected>text</b>'}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: tenant-markup
  name: web
  annotations:
    scheduler.cozystack.io/scheduling-class: '"><b id=injected>text</b>'
    hami.io/gpu-scheduler-policy: '"><b id=injected>text</b>'
spec: {containers: [{name: main, image: example.com/app}]}
