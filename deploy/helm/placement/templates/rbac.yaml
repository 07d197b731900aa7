{{- $account := dict "kind" "ServiceAccount" "namespace" .Release.Namespace "name" "placementd" }}
# Only placementd has rights. The shim and the dashboard do not even get a token.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "placement.clusterMetadata" (list . "placementd") }}
rules:
  {{- .Files.Get "files/rights.yaml" | fromYamlArray | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "placement.clusterMetadata" (list . "placement-owner-reader") }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {placement.cozystack.io/aggregate-to-owner-reader: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "placement.clusterMetadata" (list . "placement-owner-reader-defaults") }}
    placement.cozystack.io/aggregate-to-owner-reader: "true"
rules:
  {{- range $group, $resources := .Files.Get "files/owners.yaml" | fromYaml }}
  - {apiGroups: [{{ quote $group }}], resources: {{ toJson $resources }}, verbs: [get, list]}
  {{- end }}
{{- range list "placementd" "placement-owner-reader" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "placement.clusterMetadata" (list $ .) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ . }}}
subjects: [{{ toJson $account }}]
{{- end }}
---
# The right to call the API: about one namespace if bound there, and about all if bound cluster-wide.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "placement.clusterMetadata" (list . "placement-viewer") }}
    rbac.cozystack.io/aggregate-to-tenant-view: "true"
rules:
  - {apiGroups: [placement.cozystack.io], resources: [placements], verbs: [get]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "placement.clusterMetadata" (list . "placementd-dry-runs-only") }}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [podtemplates], operations: [CREATE]}
  matchConditions:
    - name: by-placementd
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:placementd'
  validations:
    - expression: has(request.dryRun) && request.dryRun
      message: placementd may create a PodTemplate only as a dry run
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "placement.clusterMetadata" (list . "placementd-dry-runs-only") }}
spec:
  policyName: placementd-dry-runs-only
  validationActions: [Deny]
