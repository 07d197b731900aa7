- name: a subset with no name
  flow: validate
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata: {name: tenant-s28, uid: a35a4db6-f253-5559-9fca-c5edfc5a0bed}
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets: [{name: ''}]
  expect: {allowed: false, field: 'spec.subsets[0].name'}
- name: a repeated name
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets: [{name: east}, {name: east}]
  expect: {allowed: false, field: 'spec.subsets[1].name'}
- name: an invalid toleration
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets: [{name: east, tolerations: [{key: a, operator: Exists, value: b}]}]
  expect: {allowed: false, field: 'spec.subsets[0].tolerations[0].operator'}
- name: a negative cap
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets: [{name: east, maxReplicas: -1}]
  expect: {allowed: false, field: 'spec.subsets[0].maxReplicas'}
- name: integers mixed with percentages
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets: [{name: east, maxReplicas: 2}, {name: west, maxReplicas: 100%}]
  expect: {allowed: false, field: 'spec.subsets[1].maxReplicas'}
- name: a percentage for a StatefulSet
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: StatefulSet, name: shop}
        subsets: [{name: east, maxReplicas: 50%}, {name: west}]
  expect: {allowed: false, field: 'spec.subsets[0].maxReplicas'}
- name: a capped last subset that leaves a remainder
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets: [{name: east, maxReplicas: 50%}, {name: west, maxReplicas: 40%}]
  expect: {allowed: false, field: 'spec.subsets[1].maxReplicas'}
- name: percentages that make a whole
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets: [{name: east, maxReplicas: 50%}, {name: west, maxReplicas: 50%}]
  expect: {allowed: true}
- name: a patch that sets the class annotation
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          patch: {metadata: {annotations: {scheduler.cozystack.io/scheduling-class: west}}}
  expect: {allowed: false, field: 'spec.subsets[0].patch.metadata.annotations'}
- name: a patch that nulls the class label
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets: [{name: east, patch: {metadata: {labels: {scheduler.cozystack.io/scheduling-class: null}}}}]
  expect: {allowed: false, field: 'spec.subsets[0].patch.metadata.labels'}
- name: a patch that retains other keys only
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          requiredNodeSelectorTerm: {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}
          patch: {spec: {$retainKeys: [containers, schedulerName]}}
  expect: {allowed: false, field: 'spec.subsets[0].patch.spec.affinity'}
- name: a patch that replaces the preferred terms
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          preferredNodeSelectorTerms:
          - weight: 1
            preference: {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}
          patch:
            spec:
              affinity:
                nodeAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                  - weight: 1
                    preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}
  expect: {allowed: false, field: 'spec.subsets[0].patch.spec.affinity'}
- name: a patch that repeats the term and narrows it
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          requiredNodeSelectorTerm: {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}
          patch:
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                    - matchExpressions:
                      - {key: topology.kubernetes.io/zone, operator: In, values: [east]}
                      - {key: disk, operator: In, values: [ssd]}
  expect: {allowed: true}
- name: a patch that repeats the term and adds a way round it
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1alpha1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          requiredNodeSelectorTerm: {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}
          patch:
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                    - {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}
                    - {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}
  expect: {allowed: false, field: 'spec.subsets[0].patch.spec.affinity'}
- name: a value of the wrong type is reported at its Pod field, however that is spelt
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          patch: {Metadata: {LABELS: {tier: 1}}}
  expect: {allowed: false, field: 'spec.subsets[0].patch.metadata.labels[tier]'}
- name: a bad quantity is reported at its Pod field
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          patch: {spec: {containers: [{name: app, resources: {limits: {cpu: lots}}}]}}
  expect: {allowed: false, field: 'spec.subsets[0].patch.spec.containers[0].resources.limits[cpu]'}
- name: a cap that is a fraction
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          maxReplicas: 1.5
  expect: {allowed: false, field: 'spec.subsets[0].maxReplicas'}
- name: a scheduler named in another case
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          patch: {spec: {SchedulerName: other}}
  expect: {allowed: false, field: 'spec.subsets[0].patch.spec.schedulerName'}
- name: a patch narrows NotIn to one other value
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          requiredNodeSelector: {matchExpressions: [{key: zone, operator: NotIn, values: [west]}]}
          patch:
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [east]}]}]
  expect: {allowed: true}
- name: a patch raises a lower bound
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          requiredNodeSelector: {matchExpressions: [{key: cores, operator: Gt, values: ['8']}]}
          patch:
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms: [{matchExpressions: [{key: cores, operator: Gt, values: ['16']}]}]
  expect: {allowed: true}
- name: a patch drops a lower bound to less
  flow: validate
  request:
    namespace: tenant-s28
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: WorkloadSpread
      metadata: {name: spread}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
        subsets:
        - name: east
          requiredNodeSelector: {matchExpressions: [{key: cores, operator: Gt, values: ['8']}]}
          patch:
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms: [{matchExpressions: [{key: cores, operator: Gt, values: ['4']}]}]
  expect: {allowed: false, field: 'spec.subsets[0].patch.spec.affinity'}
