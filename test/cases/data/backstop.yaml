- name: a label that disagrees with the annotation
  flow: validate
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-b14
      labels: {scheduler.cozystack.io/scheduling-class: east}
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: west}
      uid: ad6977d2-969d-5dc2-adc4-fc18a3b2b648
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: west}
        annotations: {scheduler.cozystack.io/scheduling-class: east}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: false, field: metadata.labels}
- name: a preset node that does not exist
  flow: admit
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec:
        schedulerName: default-scheduler
        nodeName: nowhere
        containers: [{name: main, image: 'example.com/db:1'}]
  expect: {allowed: false, field: spec.nodeName}
- name: a selector that narrows the class
  flow: admit
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec:
        schedulerName: default-scheduler
        nodeSelector: {disk: ssd, topology.kubernetes.io/zone: east}
        containers: [{name: main, image: 'example.com/db:1'}]
  expect: {allowed: true, class: east}
- name: another scheduler with the constraints of the class
  flow: validate
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: east}
        annotations: {scheduler.cozystack.io/scheduling-class: east}
      spec:
        schedulerName: default-scheduler
        nodeSelector: {topology.kubernetes.io/zone: east}
        containers: [{name: main, image: 'example.com/db:1'}]
  expect: {allowed: true}
- name: a DaemonSet pod gets the class and a warning
  flow: admit
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        ownerReferences:
        - apiVersion: apps/v1
          kind: DaemonSet
          name: agent
          uid: c92c7a65-086f-55ca-a841-ef59681a4efa
          controller: true
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, warns: true, class: east}
- name: an update moves to a listed class
  flow: validate
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: west}
        annotations: {scheduler.cozystack.io/scheduling-class: west}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: east}
        annotations: {scheduler.cozystack.io/scheduling-class: east}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true}
- name: an update removes the label
  flow: validate
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {scheduler.cozystack.io/scheduling-class: east}}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: east}
        annotations: {scheduler.cozystack.io/scheduling-class: east}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: false, field: metadata.labels}
- name: an update of the status moves to a class off the list
  flow: validate
  request:
    namespace: tenant-b14
    subResource: status
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: gpu}
        annotations: {scheduler.cozystack.io/scheduling-class: gpu}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: east}
        annotations: {scheduler.cozystack.io/scheduling-class: east}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: false, message: [gpu]}
- name: a terminating pod may lose its class
  flow: validate
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, deletionTimestamp: '2026-01-01T00:00:00Z'}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: east}
        annotations: {scheduler.cozystack.io/scheduling-class: east}
        deletionTimestamp: '2026-01-01T00:00:00Z'
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true}
- name: a pod whose class has left the list takes other edits
  flow: validate
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: gpu}
        annotations: {scheduler.cozystack.io/scheduling-class: gpu, note: x}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: gpu}
        annotations: {scheduler.cozystack.io/scheduling-class: gpu}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true}
- name: an update is never patched
  flow: mutate
  request:
    namespace: tenant-b14
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, labels: {role: primary}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true}
- name: a bound pod may change to the label of its namespace
  flow: validate
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-b15
      labels: {scheduler.cozystack.io/scheduling-class: east}
      uid: 0ac0c6e9-36c1-5c5a-9886-cc98040e8d1f
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-b15-b
      labels: {scheduler.cozystack.io/scheduling-class: west}
      ownerReferences:
      - apiVersion: v1
        kind: Namespace
        name: tenant-b15
        uid: 0ac0c6e9-36c1-5c5a-9886-cc98040e8d1f
      uid: af113783-6cda-5e7f-a26b-0ae1c9de310e
  request:
    namespace: tenant-b15-b
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: west}
        annotations: {scheduler.cozystack.io/scheduling-class: west}
      spec:
        schedulerName: cozystack-scheduler
        nodeName: east-1
        containers: [{name: main, image: 'example.com/db:1'}]
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: east}
        annotations: {scheduler.cozystack.io/scheduling-class: east}
      spec:
        schedulerName: cozystack-scheduler
        nodeName: east-1
        containers: [{name: main, image: 'example.com/db:1'}]
  expect: {allowed: true}
- name: a pod that is not bound may not
  flow: validate
  request:
    namespace: tenant-b15-b
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: west}
        annotations: {scheduler.cozystack.io/scheduling-class: west}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: east}
        annotations: {scheduler.cozystack.io/scheduling-class: east}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: false}
- name: a preset node against the node affinity of the class
  flow: admit
  objects:
  - apiVersion: cozystack.io/v1alpha1
    kind: SchedulingClass
    metadata: {name: not-west, uid: 33977c80-7d76-558f-976e-ce7ba12992af}
    spec:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - {matchExpressions: [{key: topology.kubernetes.io/zone, operator: NotIn, values: [west]}]}
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-b16
      labels: {scheduler.cozystack.io/scheduling-class: not-west}
      uid: f1f06261-ba9f-5eca-96cc-585d213b882d
  request:
    namespace: tenant-b16
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec:
        schedulerName: default-scheduler
        nodeName: west-1
        containers: [{name: main, image: 'example.com/db:1'}]
  expect: {allowed: false, field: spec.nodeName}
- name: a HAMi value that changes to a padded one
  flow: validate
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata: {name: tenant-b17, uid: 290f7006-db8e-583f-8625-03559dcd4466}
  request:
    namespace: tenant-b17
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {hami.io/gpu-scheduler-policy: ' spread'}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {hami.io/gpu-scheduler-policy: binpack}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: false, message: [hami.io/gpu-scheduler-policy]}
- name: a HAMi value that changes to an unknown one
  flow: validate
  request:
    namespace: tenant-b17
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {hami.io/node-scheduler-policy: numa}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: false, message: [hami.io/node-scheduler-policy, binpack]}
- name: a bad HAMi value that stays as it was
  flow: validate
  request:
    namespace: tenant-b17
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {role: primary}
        annotations: {hami.io/gpu-scheduler-policy: sprad}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1, annotations: {hami.io/gpu-scheduler-policy: sprad}}
      spec: {schedulerName: default-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true}
- name: an emptied label does not agree with the annotation
  flow: validate
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata: {name: tenant-emptied, labels: {scheduler.cozystack.io/scheduling-class: east}}
  request:
    namespace: tenant-emptied
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: ''}
        annotations: {scheduler.cozystack.io/scheduling-class: east}
      spec: {schedulerName: cozystack-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: false, field: 'metadata.labels[scheduler.cozystack.io/scheduling-class]'}
