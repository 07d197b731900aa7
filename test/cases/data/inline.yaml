- name: required node terms are crossed
  flow: admit
  objects:
  - apiVersion: cozystack.io/v1alpha1
    kind: SchedulingClass
    metadata: {name: east-or-west, uid: e6d83e55-7bb8-5fde-b9b3-6140846ba074}
    spec:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}
          - {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [west]}]}
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-m18
      labels: {scheduler.cozystack.io/scheduling-class: east-or-west}
      uid: be95a93a-169e-5648-b9de-6660f171ba29
  request:
    namespace: tenant-m18
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec:
        schedulerName: hami-scheduler
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}
              - {matchExpressions: [{key: disk, operator: In, values: [nvme]}]}
        containers: [{name: main, image: 'example.com/db:1'}]
  expect:
    allowed: true
    spec:
      schedulerName: hami-scheduler
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: disk, operator: In, values: [ssd]}
              - {key: topology.kubernetes.io/zone, operator: In, values: [east]}
            - matchExpressions:
              - {key: disk, operator: In, values: [nvme]}
              - {key: topology.kubernetes.io/zone, operator: In, values: [east]}
            - matchExpressions:
              - {key: disk, operator: In, values: [ssd]}
              - {key: topology.kubernetes.io/zone, operator: In, values: [west]}
            - matchExpressions:
              - {key: disk, operator: In, values: [nvme]}
              - {key: topology.kubernetes.io/zone, operator: In, values: [west]}
    class: east-or-west
- name: an empty term of the pod still matches nothing
  flow: admit
  request:
    namespace: tenant-m18
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec:
        schedulerName: hami-scheduler
        affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}}
        containers: [{name: main, image: 'example.com/db:1'}]
  expect: {allowed: true, spec: {schedulerName: hami-scheduler}, class: east-or-west}
- name: a later webhook widened the node terms
  flow: validate
  request:
    namespace: tenant-m18
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: east-or-west}
        annotations: {scheduler.cozystack.io/scheduling-class: east-or-west}
      spec:
        schedulerName: hami-scheduler
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}
              - {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}
        containers: [{name: main, image: 'example.com/db:1'}]
  expect: {allowed: false}
- name: selectors are united
  flow: admit
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-m19
      labels: {scheduler.cozystack.io/scheduling-class: east}
      uid: 92df0742-90b6-571a-b488-5637ad716db6
  request:
    namespace: tenant-m19
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec:
        schedulerName: hami-scheduler
        nodeSelector: {disk: ssd}
        containers: [{name: main, image: 'example.com/db:1'}]
  expect:
    allowed: true
    spec:
      schedulerName: hami-scheduler
      nodeSelector: {disk: ssd, topology.kubernetes.io/zone: east}
    class: east
- name: a selector that contradicts the class
  flow: admit
  request:
    namespace: tenant-m19
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec:
        schedulerName: hami-scheduler
        nodeSelector: {topology.kubernetes.io/zone: west}
        containers: [{name: main, image: 'example.com/db:1'}]
  expect: {allowed: false, field: spec.nodeSelector}
- name: a spread replaces only the one with its key and action
  flow: admit
  objects:
  - apiVersion: cozystack.io/v1alpha1
    kind: SchedulingClass
    metadata: {name: even, uid: 6422a48e-bb01-5bb8-8e9c-62d3d05d11bf}
    spec:
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}]
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-m20
      labels: {scheduler.cozystack.io/scheduling-class: even}
      uid: aa3c3eaf-d5e4-5ecf-83a2-577b6acb50a9
  request:
    namespace: tenant-m20
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec:
        schedulerName: hami-scheduler
        topologySpreadConstraints:
        - maxSkew: 5
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: db}}
        - maxSkew: 3
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: db}}
        containers: [{name: main, image: 'example.com/db:1'}]
  expect:
    allowed: true
    spec:
      schedulerName: hami-scheduler
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {scheduler.cozystack.io/scheduling-class: even}}
      - maxSkew: 3
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app: db}}
    class: even
- name: a term with no selector selects the application, whatever the pod claims
  flow: admit
  objects:
  - apiVersion: cozystack.io/v1alpha1
    kind: SchedulingClass
    metadata: {name: apart, uid: 43a872c5-776b-52b8-a458-32864b5ade9b}
    spec:
      podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-m21
      labels: {scheduler.cozystack.io/scheduling-class: apart}
      uid: 859da0c1-ea23-5c67-bc96-abf7c59ca2c2
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: postgres-db
      namespace: tenant-m21
      labels:
        apps.cozystack.io/application.group: apps.cozystack.io
        apps.cozystack.io/application.kind: Postgres
        apps.cozystack.io/application.name: db
      uid: 77b9ad62-e518-55ad-9528-f42db8cf04a7
    spec: {values: {schedulingClass: ''}}
  request:
    namespace: tenant-m21
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {helm.toolkit.fluxcd.io/name: postgres-db, apps.cozystack.io/application.name: other}
      spec: {schedulerName: hami-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect:
    allowed: true
    labels:
      apps.cozystack.io/application.group: apps.cozystack.io
      apps.cozystack.io/application.kind: Postgres
      apps.cozystack.io/application.name: db
    spec:
      schedulerName: hami-scheduler
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                apps.cozystack.io/application.group: apps.cozystack.io
                apps.cozystack.io/application.kind: Postgres
                apps.cozystack.io/application.name: db
    class: apart
- name: with no application it selects the class
  flow: admit
  request:
    namespace: tenant-m21
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: hami-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect:
    allowed: true
    spec:
      schedulerName: hami-scheduler
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {scheduler.cozystack.io/scheduling-class: apart}}
    class: apart
- name: a later webhook dropped the term
  flow: validate
  request:
    namespace: tenant-m21
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: apart}
        annotations: {scheduler.cozystack.io/scheduling-class: apart}
      spec: {schedulerName: hami-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: false}
- name: a class's empty affinity adds nothing
  flow: admit
  objects:
  - apiVersion: cozystack.io/v1alpha1
    kind: SchedulingClass
    metadata: {name: hollow}
    spec: {podAffinity: {}, podAntiAffinity: {}}
  - apiVersion: v1
    kind: Namespace
    metadata: {name: tenant-hollow, labels: {scheduler.cozystack.io/scheduling-class: hollow}}
  request:
    namespace: tenant-hollow
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-1}
      spec: {schedulerName: hami-scheduler, containers: [{name: main, image: 'example.com/db:1'}]}
  expect: {allowed: true, class: hollow, spec: {schedulerName: hami-scheduler}}
- name: what the apiserver folds into a class's term is no tampering
  flow: validate
  objects:
  - apiVersion: cozystack.io/v1alpha1
    kind: SchedulingClass
    metadata: {name: teams}
    spec:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          mismatchLabelKeys: [team]
          labelSelector:
            matchExpressions: [{key: team, operator: NotIn, values: [ops]}]
  - apiVersion: v1
    kind: Namespace
    metadata: {name: tenant-teams, labels: {scheduler.cozystack.io/scheduling-class: teams}}
  request:
    namespace: tenant-teams
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: teams, team: red}
        annotations: {scheduler.cozystack.io/scheduling-class: teams}
      spec:
        schedulerName: hami-scheduler
        containers: [{name: main, image: 'example.com/db:1'}]
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              mismatchLabelKeys: [team]
              labelSelector:
                matchExpressions: [{key: team, operator: NotIn, values: [ops]}, {key: team, operator: NotIn, values: [red]}]
  expect: {allowed: true}
- name: a class's own expression cannot be dropped for looking folded
  flow: validate
  request:
    namespace: tenant-teams
    object:
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {scheduler.cozystack.io/scheduling-class: teams, team: red}
        annotations: {scheduler.cozystack.io/scheduling-class: teams}
      spec:
        schedulerName: hami-scheduler
        containers: [{name: main, image: 'example.com/db:1'}]
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              mismatchLabelKeys: [team]
              labelSelector:
                matchExpressions: [{key: team, operator: NotIn, values: [red]}]
  expect: {allowed: false}
