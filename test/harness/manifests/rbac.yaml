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
{{- range .rights }}
- {{ json . }}
{{- end }}
{{- range $group, $resources := .owners }}
- {apiGroups: [{{ json $group }}], resources: {{ json $resources }}, verbs: [get, list]}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: placementd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: placementd}
subjects: [{kind: ServiceAccount, namespace: placement-system, name: placementd}]
