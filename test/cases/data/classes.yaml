- name: a selector value that no label can hold
  flow: validate
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: new, uid: 11bb3216-018b-57ca-9021-f9be0c6d94d2}
      spec: {nodeSelector: {disk: very fast}}
  expect: {allowed: false, field: spec.nodeSelector}
- name: a spread with no skew
  flow: validate
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: new, uid: 11bb3216-018b-57ca-9021-f9be0c6d94d2}
      spec:
        topologySpreadConstraints: [{maxSkew: 0, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}]
  expect: {allowed: false, field: 'spec.topologySpreadConstraints[0].maxSkew'}
- name: a spread given twice
  flow: validate
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: new, uid: 11bb3216-018b-57ca-9021-f9be0c6d94d2}
      spec:
        topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}
        - {maxSkew: 2, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}
  expect: {allowed: false, field: spec.topologySpreadConstraints}
- name: a pod term with no topology key
  flow: validate
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: new, uid: 11bb3216-018b-57ca-9021-f9be0c6d94d2}
      spec: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: ''}]}}
  expect:
    allowed: false
    field: spec.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey
- name: a weight over 100
  flow: validate
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: new, uid: 11bb3216-018b-57ca-9021-f9be0c6d94d2}
      spec:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 101
            preference: {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}
  expect:
    allowed: false
    field: spec.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].weight
- name: a name too long for a label
  flow: validate
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata:
        name: a-class-whose-name-is-legal-for-an-object-but-too-long-for-a-label-value-too
        uid: a46f6f06-20fd-586e-aa1f-011ea00217f5
      spec: {}
  expect: {allowed: true, warns: true}
- name: a node pin with a hard spread
  flow: validate
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: new, uid: 11bb3216-018b-57ca-9021-f9be0c6d94d2}
      spec:
        nodeSelector: {topology.kubernetes.io/zone: east}
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}]
  expect: {allowed: true, warns: true}
- name: a node pin with a soft spread
  flow: validate
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: new, uid: 11bb3216-018b-57ca-9021-f9be0c6d94d2}
      spec:
        nodeSelector: {topology.kubernetes.io/zone: east}
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}]
  expect: {allowed: true, warns: false}
- name: every node that matches is tainted
  flow: validate
  objects:
  - apiVersion: v1
    kind: Node
    metadata: {name: reserved-1, labels: {pool: reserved}, uid: 407edaf5-fb3e-5d28-8154-a4bcdf72da2a}
    spec: {taints: [{key: reserved, effect: NoSchedule}]}
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: new, uid: 11bb3216-018b-57ca-9021-f9be0c6d94d2}
      spec: {nodeSelector: {pool: reserved}}
  expect: {allowed: true, warns: true}
- name: deleting a class in effect for an application
  flow: validate
  objects:
  - apiVersion: cozystack.io/v1alpha1
    kind: SchedulingClass
    metadata: {name: in-effect, uid: f639c4c7-dd15-572f-899a-ef53bf131a40}
    spec: {}
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-c25
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: in-effect}
      uid: fcc02958-cc19-594a-a400-a19224e19f78
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: postgres-orders
      namespace: tenant-c25
      labels:
        apps.cozystack.io/application.group: apps.cozystack.io
        apps.cozystack.io/application.kind: Postgres
        apps.cozystack.io/application.name: orders
      uid: a4660285-54ea-53e6-8867-2d1ccd1683a6
    spec: {values: {schedulingClass: in-effect}}
  request:
    oldObject:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: in-effect, uid: f639c4c7-dd15-572f-899a-ef53bf131a40}
      spec: {}
  expect: {allowed: false, message: [orders, tenant-c25]}
- name: deleting a class that an application names in vain
  flow: validate
  objects:
  - apiVersion: cozystack.io/v1alpha1
    kind: SchedulingClass
    metadata: {name: passed-over, uid: bc5db72c-a26f-528e-8690-653066fa4040}
    spec: {}
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-c26
      labels: {scheduler.cozystack.io/scheduling-class: east}
      uid: a4186791-d233-52d0-a2d5-98c089fed053
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: postgres-db
      namespace: tenant-c26
      labels:
        apps.cozystack.io/application.group: apps.cozystack.io
        apps.cozystack.io/application.kind: Postgres
        apps.cozystack.io/application.name: db
      uid: 7322def8-2596-52d1-9cd1-60dd053e68a7
    spec: {values: {schedulingClass: passed-over}}
  request:
    oldObject:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: passed-over, uid: bc5db72c-a26f-528e-8690-653066fa4040}
      spec: {}
  expect: {allowed: true}
- name: deleting a class that a parent overrides
  flow: validate
  objects:
  - apiVersion: cozystack.io/v1alpha1
    kind: SchedulingClass
    metadata: {name: overridden, uid: b1fbe623-f41e-53fc-ae04-94c07edd11c9}
    spec: {}
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-c27
      labels: {scheduler.cozystack.io/scheduling-class: east}
      uid: 173077ec-aef5-5ed0-bedb-ceebffd72e98
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-c27-b
      labels: {scheduler.cozystack.io/scheduling-class: overridden}
      ownerReferences:
      - apiVersion: v1
        kind: Namespace
        name: tenant-c27
        uid: 173077ec-aef5-5ed0-bedb-ceebffd72e98
      uid: c1c683c4-0593-52ee-bcf4-25ec584b9b68
  request:
    oldObject:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: overridden, uid: b1fbe623-f41e-53fc-ae04-94c07edd11c9}
      spec: {}
  expect: {allowed: true}
- name: a value of the wrong type is reported at its field
  flow: validate
  request:
    object:
      apiVersion: cozystack.io/v1alpha1
      kind: SchedulingClass
      metadata: {name: new}
      spec:
        topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway}
        - {maxSkew: one, topologyKey: b, whenUnsatisfiable: ScheduleAnyway}
  expect: {allowed: false, field: 'spec.topologySpreadConstraints[1].maxSkew'}
