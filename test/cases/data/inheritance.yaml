- name: a class passes through a parent that sets none
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i1
      labels: {scheduler.cozystack.io/scheduling-class: east}
      uid: f45b3775-c7c2-53ab-9677-395123ee6d64
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i1-b
      ownerReferences:
      - apiVersion: v1
        kind: Namespace
        name: tenant-i1
        uid: f45b3775-c7c2-53ab-9677-395123ee6d64
      uid: bd03c20e-c9e1-5a8d-8b88-9355fdbbf6c7
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i1-b-c
      labels: {scheduler.cozystack.io/scheduling-class: west}
      ownerReferences:
      - apiVersion: v1
        kind: Namespace
        name: tenant-i1-b
        uid: bd03c20e-c9e1-5a8d-8b88-9355fdbbf6c7
      uid: 32a027b9-09fe-54e0-94d0-a23af95c7c12
  request:
    namespace: tenant-i1-b-c
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: a parent with only a list leaves the child its class
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i2
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: west}
      uid: 2aaaa155-5d43-5d07-8cc8-171c1d8d5c49
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i2-b
      labels: {scheduler.cozystack.io/scheduling-class: east}
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: gpu}
      ownerReferences:
      - apiVersion: v1
        kind: Namespace
        name: tenant-i2
        uid: 2aaaa155-5d43-5d07-8cc8-171c1d8d5c49
      uid: 7c2702e9-0658-5102-9f14-b8d324c259be
  request:
    namespace: tenant-i2-b
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {scheduler.cozystack.io/scheduling-class: gpu}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, warns: true, class: east}
- name: a child chooses from the list of its parent
  flow: admit
  request:
    namespace: tenant-i2-b
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {scheduler.cozystack.io/scheduling-class: west}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, warns: false, class: west}
- name: a parent that is gone ends the climb
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i3-b
      labels: {scheduler.cozystack.io/scheduling-class: east}
      ownerReferences:
      - apiVersion: v1
        kind: Namespace
        name: tenant-i3
        uid: 08b2b02c-74cc-5419-8010-70c68cc22076
      uid: 1f4a132a-17ed-5e73-bbfd-f2ad7da7e404
  request:
    namespace: tenant-i3-b
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: a cycle of parents ends the climb
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i4
      ownerReferences:
      - apiVersion: v1
        kind: Namespace
        name: tenant-i4-b
        uid: e7151fdf-812c-5c87-9e5b-f70def33a5db
      uid: ee642fb5-8c71-5e2b-ae95-14e50ece8103
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i4-b
      labels: {scheduler.cozystack.io/scheduling-class: east}
      ownerReferences:
      - apiVersion: v1
        kind: Namespace
        name: tenant-i4
        uid: ee642fb5-8c71-5e2b-ae95-14e50ece8103
      uid: e7151fdf-812c-5c87-9e5b-f70def33a5db
  request:
    namespace: tenant-i4
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: east}
- name: the list has no wildcard
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i5
      labels: {scheduler.cozystack.io/scheduling-class: east}
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: '*'}
      uid: 9663f72e-c014-5003-b5d9-4ecff03fcca7
  request:
    namespace: tenant-i5
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {scheduler.cozystack.io/scheduling-class: west}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, warns: true, class: east}
- name: the list is matched exactly
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i6
      labels: {scheduler.cozystack.io/scheduling-class: east}
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: 'West,wes,western'}
      uid: e512de7a-619d-5eff-b92c-097014844b39
  request:
    namespace: tenant-i6
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {scheduler.cozystack.io/scheduling-class: west}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, warns: true, class: east}
- name: the label from the release note is not read
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-i7
      uid: cb22443f-1618-5403-a5db-2082fbae2798
      labels: {scheduling.cozystack.io/class: east}
  request:
    namespace: tenant-i7
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: ''}
