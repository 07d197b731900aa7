# Cozystack stores each application as a HelmRelease. This one chooses a class from its tenant's list.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: postgres-db
  namespace: tenant-acme
  labels:
    apps.cozystack.io/application.group: apps.cozystack.io
    apps.cozystack.io/application.kind: Postgres
    apps.cozystack.io/application.name: db
spec:
  values:
    replicas: 2
    schedulingClass: co-region-prod
---
# It shares a region with the database.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: vm-instance-web
  namespace: tenant-acme
  labels:
    apps.cozystack.io/application.group: apps.cozystack.io
    apps.cozystack.io/application.kind: VMInstance
    apps.cozystack.io/application.name: web
spec:
  values:
    instanceType: u1.medium
    schedulingClass: co-region-prod
---
# It names no class, so it gets its tenant's.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: redis-cache
  namespace: tenant-acme
  labels:
    apps.cozystack.io/application.group: apps.cozystack.io
    apps.cozystack.io/application.kind: Redis
    apps.cozystack.io/application.name: cache
spec:
  values:
    replicas: 2
---
# A typo, written straight into the HelmRelease, which admission does not see. Its pods get the tenant's class.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: kafka-events
  namespace: tenant-acme
  labels:
    apps.cozystack.io/application.group: apps.cozystack.io
    apps.cozystack.io/application.kind: Kafka
    apps.cozystack.io/application.name: events
spec:
  values:
    kafka: {replicas: 3}
    schedulingClass: one-per-nod
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: postgres-db
  namespace: tenant-acme-dev
  labels:
    apps.cozystack.io/application.group: apps.cozystack.io
    apps.cozystack.io/application.kind: Postgres
    apps.cozystack.io/application.name: db
spec:
  values:
    replicas: 2
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: vm-instance-trainer
  namespace: tenant-research
  labels:
    apps.cozystack.io/application.group: apps.cozystack.io
    apps.cozystack.io/application.kind: VMInstance
    apps.cozystack.io/application.name: trainer
spec:
  values:
    instanceType: u1.4xlarge
    schedulingClass: gpu
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: postgres-orders
  namespace: tenant-globex
  labels:
    apps.cozystack.io/application.group: apps.cozystack.io
    apps.cozystack.io/application.kind: Postgres
    apps.cozystack.io/application.name: orders
spec:
  values:
    replicas: 2
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: postgres-db
  namespace: tenant-acme-staging
  labels:
    apps.cozystack.io/application.group: apps.cozystack.io
    apps.cozystack.io/application.kind: Postgres
    apps.cozystack.io/application.name: db
spec:
  values:
    replicas: 2
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: redis-sessions
  namespace: tenant-initech
  labels:
    apps.cozystack.io/application.group: apps.cozystack.io
    apps.cozystack.io/application.kind: Redis
    apps.cozystack.io/application.name: sessions
spec:
  values:
    replicas: 2
