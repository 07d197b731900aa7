# What the apiserver sends to the shim. A request that the rules would always allow is not sent,
# so that an outage cannot block it. No objectSelector does this job: authors control labels.

mutating:
  - name: pods
    path: /mutate
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
    conditions:
      not-a-new-mirror-pod: &notANewMirrorPod >-
        oldObject != null || !('system:nodes' in request.userInfo.groups) ||
        !object.metadata.?annotations[?'kubernetes.io/config.mirror'].hasValue()

validating:
  - name: pods
    path: /validate
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [pods/status], operations: [UPDATE]}
    conditions:
      not-a-new-mirror-pod: *notANewMirrorPod
      not-terminating: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
      placement-changes: >-
        oldObject == null ||
        ['scheduler.cozystack.io/scheduling-class', 'hami.io/gpu-scheduler-policy', 'hami.io/node-scheduler-policy'].exists(key,
        object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]) ||
        object.metadata.?labels[?'scheduler.cozystack.io/scheduling-class'] != oldObject.metadata.?labels[?'scheduler.cozystack.io/scheduling-class']

  - name: applications
    path: /validate
    rules:
      - {apiGroups: [apps.cozystack.io], apiVersions: ["*"], resources: ["*"], operations: [CREATE, UPDATE], scope: Namespaced}
    conditions:
      names-a-new-class-or-list: >-
        (request.kind.kind == 'Tenant' ? ['schedulingClass', 'allowedSchedulingClasses'] : ['schedulingClass']).exists(field,
        !(object.?spec[?field].orValue(null) in [dyn(null), dyn(field == 'schedulingClass' ? dyn('') : dyn([]))]) &&
        (oldObject == null || object.?spec[?field] != oldObject.?spec[?field]))

  - name: namespaces
    path: /validate
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE]}
    conditions:
      names-a-new-class-or-list: >-
        !(object.metadata.?labels[?'scheduler.cozystack.io/scheduling-class'].orValue('') in [dyn(''),
        dyn(oldObject == null ? '' : oldObject.metadata.?labels[?'scheduler.cozystack.io/scheduling-class'].orValue(''))]) ||
        !(object.metadata.?annotations[?'namespace.cozystack.io/allowed-scheduling-classes'].orValue('') in [dyn(''),
        dyn(oldObject == null ? '' : oldObject.metadata.?annotations[?'namespace.cozystack.io/allowed-scheduling-classes'].orValue(''))])

  - name: classes
    path: /validate
    # A class belongs to no namespace, so its checks stay in shadow until all are enforced.
    clusterScoped: true
    rules:
      - {apiGroups: [cozystack.io], apiVersions: [v1alpha1], resources: [schedulingclasses], operations: [CREATE, UPDATE, DELETE]}
    conditions:
      spec-changes: &specChanges object == null || oldObject == null || object.?spec != oldObject.?spec
      not-a-permitted-deletion: >-
        object != null || oldObject.metadata.?annotations[?'placement.cozystack.io/allow-delete'].orValue('') != 'true'

  - name: workloadspreads
    path: /validate
    rules:
      - {apiGroups: [apps.kruise.io], apiVersions: [v1alpha1, v1beta1], resources: [workloadspreads], operations: [CREATE, UPDATE]}
    conditions:
      spec-changes: *specChanges
