# What placementd may do, besides reading pods' owners.
- {apiGroups: [""], resources: [namespaces, nodes], verbs: [get, list, watch]}
- {apiGroups: [cozystack.io], resources: [schedulingclasses], verbs: [get, list, watch]}
- {apiGroups: [helm.toolkit.fluxcd.io], resources: [helmreleases], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [pods], verbs: [get, list]}
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
# To have the apiserver validate a pod. An admission policy holds this to dry runs.
- {apiGroups: [""], resources: [podtemplates], verbs: [create]}
