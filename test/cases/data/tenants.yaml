- name: a listed class that does not exist
  flow: validate
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata: {name: tenant-n22, uid: 9464e92c-7c1f-5f68-9a24-1a7835b9b2fd}
  request:
    namespace: tenant-n22
    object:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {allowedSchedulingClasses: [east, typo]}
  expect: {allowed: true, warns: true}
- name: a sound class and list
  flow: validate
  request:
    namespace: tenant-n22
    object:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {schedulingClass: east, allowedSchedulingClasses: [west]}
  expect: {allowed: true, warns: false}
- name: a list that is not a list
  flow: validate
  request:
    namespace: tenant-n22
    object:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {allowedSchedulingClasses: east}
  expect: {allowed: false, field: spec.allowedSchedulingClasses}
- name: an update that keeps a class that is gone
  flow: validate
  request:
    namespace: tenant-n22
    object:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {schedulingClass: gone, etcd: true}
    oldObject:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {schedulingClass: gone}
  expect: {allowed: true}
- name: an update to a class that does not exist
  flow: validate
  request:
    namespace: tenant-n22
    object:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {schedulingClass: typo}
    oldObject:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {schedulingClass: east}
  expect: {allowed: false, field: spec.schedulingClass}
- name: a class that is not on the list of the parent
  flow: validate
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-n23
      annotations: {namespace.cozystack.io/allowed-scheduling-classes: west}
      uid: a8fa7175-f80d-5657-aa02-93114a4434a8
  request:
    namespace: tenant-n23
    object:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {schedulingClass: east}
  expect: {allowed: true, warns: true}
- name: a typo that the class of the parent overrides
  flow: validate
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: tenant-n24
      labels: {scheduler.cozystack.io/scheduling-class: east}
      uid: 1ca7567a-fc88-546d-a800-be322c113789
  request:
    namespace: tenant-n24
    object:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {schedulingClass: typo}
  expect: {allowed: true, warns: true}
- name: a list that the parent overrides
  flow: validate
  request:
    namespace: tenant-n24
    object:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {allowedSchedulingClasses: [west]}
  expect: {allowed: true, warns: true}
- name: a Namespace whose parent overrides its label
  flow: validate
  request:
    object:
      apiVersion: v1
      kind: Namespace
      metadata:
        name: tenant-n24-b
        labels: {scheduler.cozystack.io/scheduling-class: typo}
        ownerReferences:
        - apiVersion: v1
          kind: Namespace
          name: tenant-n24
          uid: 1ca7567a-fc88-546d-a800-be322c113789
        uid: a347e652-c4c3-5da4-968c-b3dfc4a87b46
  expect: {allowed: true, warns: true}
- name: a Namespace with a class that does not exist
  flow: validate
  request:
    object:
      apiVersion: v1
      kind: Namespace
      metadata:
        name: tenant-new
        labels: {scheduler.cozystack.io/scheduling-class: typo}
        uid: fb2b8fc8-af5c-5b1f-8da1-0ded61a168b7
  expect: {allowed: false, field: metadata.labels, message: [typo]}
- name: a Namespace with a class that exists
  flow: validate
  request:
    object:
      apiVersion: v1
      kind: Namespace
      metadata:
        name: tenant-new
        labels: {scheduler.cozystack.io/scheduling-class: east}
        uid: fb2b8fc8-af5c-5b1f-8da1-0ded61a168b7
  expect: {allowed: true, warns: false}
- name: a Namespace that keeps a class that is gone
  flow: validate
  request:
    object:
      apiVersion: v1
      kind: Namespace
      metadata:
        name: tenant-new
        labels: {scheduler.cozystack.io/scheduling-class: gone}
        annotations: {namespace.cozystack.io/allowed-scheduling-classes: east}
        uid: fb2b8fc8-af5c-5b1f-8da1-0ded61a168b7
    oldObject:
      apiVersion: v1
      kind: Namespace
      metadata:
        name: tenant-new
        labels: {scheduler.cozystack.io/scheduling-class: gone}
        uid: fb2b8fc8-af5c-5b1f-8da1-0ded61a168b7
  expect: {allowed: true}
- name: the root tenant is warned that it passes nothing down
  flow: validate
  request:
    object:
      apiVersion: v1
      kind: Namespace
      metadata:
        name: tenant-root
        labels: {scheduler.cozystack.io/scheduling-class: west}
        uid: e861e3ba-172b-50a6-9e32-59186c9db7be
  expect: {allowed: true, warns: true}
- name: a list that repeats the parent's is still checked for classes that do not exist
  flow: validate
  objects:
  - apiVersion: v1
    kind: Namespace
    metadata: {name: tenant-echo, annotations: {namespace.cozystack.io/allowed-scheduling-classes: typo}}
  request:
    namespace: tenant-echo
    object:
      apiVersion: apps.cozystack.io/v1alpha1
      kind: Tenant
      metadata: {name: child}
      spec: {allowedSchedulingClasses: [typo]}
  expect: {allowed: true, warns: true}
