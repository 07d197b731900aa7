- name: the controller comes before other owners
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-o8
      labels: {scheduler.cozystack.io/scheduling-class: east}
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: 'west,gpu'}
      uid: 36a5ca9a-28c3-5e22-a160-7c391a8db66d
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: postgres-db
      namespace: tenant-o8
      labels:
        apps.cozystack.io/application.group: apps.cozystack.io
        apps.cozystack.io/application.kind: Postgres
        apps.cozystack.io/application.name: db
      uid: e7a74a9d-7da8-5dab-a216-443ef26ffe04
    spec: {values: {schedulingClass: west}}
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: redis-cache
      namespace: tenant-o8
      labels:
        apps.cozystack.io/application.group: apps.cozystack.io
        apps.cozystack.io/application.kind: Redis
        apps.cozystack.io/application.name: cache
      uid: 8fe76d9b-5403-5424-af48-3006287c3d12
    spec: {values: {schedulingClass: gpu}}
  - apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata:
      name: db
      namespace: tenant-o8
      labels: {helm.toolkit.fluxcd.io/name: postgres-db}
      uid: 462c1273-e01a-546e-91ec-c6b30a4d06ce
  - apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata:
      name: cache
      namespace: tenant-o8
      labels: {helm.toolkit.fluxcd.io/name: redis-cache}
      uid: 9df9722a-f7e8-5ad5-8bbb-51ba4cca6ea2
  request:
    namespace: tenant-o8
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        ownerReferences:
        - apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          name: cache
          uid: 9df9722a-f7e8-5ad5-8bbb-51ba4cca6ea2
        - apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          name: db
          uid: 462c1273-e01a-546e-91ec-c6b30a4d06ce
          controller: true
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: west}
- name: an owner with another UID leads nowhere
  flow: admit
  request:
    namespace: tenant-o8
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        ownerReferences:
        - apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          name: db
          uid: bed1bdd6-15f2-5987-8d5f-0bda6497504d
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: a controller that is gone leaves the next owner
  flow: admit
  request:
    namespace: tenant-o8
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        ownerReferences:
        - apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          name: gone
          uid: 7601cfa6-214b-52bc-8c89-0ac0e0f0f367
          controller: true
        - apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          name: cache
          uid: 9df9722a-f7e8-5ad5-8bbb-51ba4cca6ea2
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: gpu}
- name: owners come before the Flux label
  flow: admit
  request:
    namespace: tenant-o8
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {helm.toolkit.fluxcd.io/name: redis-cache}
        ownerReferences:
        - apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          name: db
          uid: 462c1273-e01a-546e-91ec-c6b30a4d06ce
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: west}
- name: owners that lead nowhere leave the Flux label
  flow: admit
  request:
    namespace: tenant-o8
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {helm.toolkit.fluxcd.io/name: redis-cache}
        ownerReferences:
        - apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          name: gone
          uid: 7601cfa6-214b-52bc-8c89-0ac0e0f0f367
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: gpu}
- name: a Flux label for another namespace is not followed
  flow: admit
  request:
    namespace: tenant-o8
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {helm.toolkit.fluxcd.io/name: postgres-db, helm.toolkit.fluxcd.io/namespace: tenant-other}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: a Flux label for a release that is gone
  flow: admit
  request:
    namespace: tenant-o8
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, labels: {helm.toolkit.fluxcd.io/name: postgres-gone}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: an owner of a kind that is not served leads nowhere
  flow: admit
  request:
    namespace: tenant-o8
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        ownerReferences:
        - apiVersion: example.com/v1
          kind: Widget
          name: w
          uid: 21a78b47-6a31-5718-a447-a0dda00e77df
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: the application outranks the annotation
  flow: admit
  request:
    namespace: tenant-o8
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        annotations: {scheduler.cozystack.io/scheduling-class: gpu}
        ownerReferences:
        - apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          name: db
          uid: 462c1273-e01a-546e-91ec-c6b30a4d06ce
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: west}
- name: an owner in another namespace leads nowhere
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-o9
      labels: {scheduler.cozystack.io/scheduling-class: east}
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: west}
      uid: 8ca60409-2eaa-5e2d-8cad-8465a3f72176
  request:
    namespace: tenant-o9
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        ownerReferences:
        - apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          name: db
          uid: 462c1273-e01a-546e-91ec-c6b30a4d06ce
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: the annotation is next when the application class is refused
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-o10
      labels: {scheduler.cozystack.io/scheduling-class: east}
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: gpu}
      uid: f19054ae-6406-5c62-9d7c-a22fc02b7f65
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: postgres-db
      namespace: tenant-o10
      labels:
        apps.cozystack.io/application.group: apps.cozystack.io
        apps.cozystack.io/application.kind: Postgres
        apps.cozystack.io/application.name: db
      uid: 351e95a9-e536-5bda-acbe-9b9cb35d1e9d
    spec: {values: {schedulingClass: west}}
  request:
    namespace: tenant-o10
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {helm.toolkit.fluxcd.io/name: postgres-db}
        annotations: {scheduler.cozystack.io/scheduling-class: gpu}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, warns: true, class: gpu}
- name: the class of a Tenant is not for its own pods
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-o11
      labels: {scheduler.cozystack.io/scheduling-class: east}
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: west}
      uid: ddc36d28-bf27-52af-94c9-bf213456489f
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: tenant-child
      namespace: tenant-o11
      labels:
        apps.cozystack.io/application.group: apps.cozystack.io
        apps.cozystack.io/application.kind: Tenant
        apps.cozystack.io/application.name: child
      uid: 2b4d1551-3305-5282-bc09-9362185a150d
    spec: {values: {schedulingClass: west}}
  request:
    namespace: tenant-o11
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, labels: {helm.toolkit.fluxcd.io/name: tenant-child}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: a label that came with a pod goes when the name is too long for one
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-o12
      labels: {scheduler.cozystack.io/scheduling-class: east}
      annotations:
        namespace.cozystack.io/allowed-scheduling-classes: a-class-whose-name-is-legal-for-an-object-but-too-long-for-a-label-value
      uid: a22ee321-97e5-59f2-8680-8900a3669288
  request:
    namespace: tenant-o12
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: east}
        annotations:
          scheduler.cozystack.io/scheduling-class: a-class-whose-name-is-legal-for-an-object-but-too-long-for-a-label-value
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: a-class-whose-name-is-legal-for-an-object-but-too-long-for-a-label-value}
- name: the mirror annotation alone is no way out
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-o13
      labels: {scheduler.cozystack.io/scheduling-class: east}
      uid: d625885a-0af7-5ea9-9316-9a72ba24c31a
  request:
    namespace: tenant-o13
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {kubernetes.io/config.mirror: x}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: a node that sends a plain pod is no way out
  flow: admit
  request:
    namespace: tenant-o13
    userInfo: {username: 'system:node:west-1', groups: ['system:nodes']}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: a namespace that does not exist
  flow: admit
  request:
    namespace: tenant-nowhere
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: false, code: 503, message: [tenant-nowhere]}
