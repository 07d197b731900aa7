apiVersion: v1
kind: Namespace
metadata:
  name: placement-system
  labels: {cozystack.io/system: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: placementd}
rules:
- {apiGroups: [""], resources: [namespaces, nodes], verbs: [get, list, watch]}
- {apiGroups: [cozystack.io], resources: [schedulingclasses], verbs: [get, list, watch]}
- {apiGroups: [helm.toolkit.fluxcd.io], resources: [helmreleases], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [pods], verbs: [get, list]}
- {apiGroups: [""], resources: [podtemplates], verbs: [create]}
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
# Owners of pods.
- {apiGroups: [""], resources: [persistentvolumeclaims, replicationcontrollers], verbs: [get]}
- apiGroups: [apps, batch, apps.cozystack.io, apps.kruise.io, postgresql.cnpg.io, kubevirt.io, cluster.x-k8s.io, infrastructure.cluster.x-k8s.io]
  resources: ["*"]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: placementd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: placementd}
subjects: [{kind: ServiceAccount, namespace: placement-system, name: placementd}]
