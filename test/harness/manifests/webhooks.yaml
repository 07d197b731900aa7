{{- define "webhooks" }}
metadata: {name: lineage-placement}
webhooks:
{{- range . }}
- name: {{ .name }}.placement.cozystack.io
  clientConfig: {service: {namespace: placement-system, name: placement-shim, path: {{ .path }}}}
  admissionReviewVersions: [v1]
  sideEffects: None
  timeoutSeconds: 30 # On a busy machine, a burst of TLS handshakes under the race detector is slow.
  {{- if eq .path "/mutate" }}
  reinvocationPolicy: IfNeeded
  {{- end }}
  namespaceSelector:
    matchExpressions:
    - {key: cozystack.io/system, operator: NotIn, values: ["true"]}
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, default]}
  rules: {{ json .rules }}
  matchConditions:
  {{- range $name, $expression := .conditions }}
  - {name: {{ $name }}, expression: {{ json $expression }}}
  {{- end }}
{{- end }}
{{- end -}}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{- template "webhooks" .mutating }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{- template "webhooks" .validating }}
