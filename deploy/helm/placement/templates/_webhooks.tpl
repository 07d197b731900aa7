{{/* The metadata of both webhook configurations. */}}
{{- define "placement.webhookMetadata" -}}
{{ include "placement.clusterMetadata" (list . "lineage-placement") }}
  {{- if .Values.certificates.certManager }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/placement-shim
  {{- end }}
{{- end }}

{{/*
An enforcing webhook and its shadow, of which at most one matches any request. Both exist in every
mode: a webhook that a change of mode added would have no CA until cert-manager injected it, and
would refuse everything meanwhile. The one that is off has no rules.

Takes a dict of root, name, path, rules, conditions (a map of names to CEL) and clusterScoped.
*/}}
{{- define "placement.webhookPair" -}}
{{- $root := .root }}
{{- $values := $root.Values }}
{{- $partial := and (eq $values.mode "partial") (not .clusterScoped) }}
{{- $excluded := include "placement.excludedNamespaces" $root | splitList "," }}
{{- range $shadow := list false true }}
- name: {{ $.name }}{{ if $shadow }}.shadow{{ end }}.placement.cozystack.io
  clientConfig:
    service:
      namespace: {{ $root.Release.Namespace | quote }}
      name: placement-shim
      port: {{ $values.shim.port }}
      path: {{ if $shadow }}/shadow{{ end }}{{ $.path }}
    {{- with $values.certificates.caBundle }}
    caBundle: {{ b64enc . }}
    {{- end }}
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: {{ ternary "Ignore" "Fail" $shadow }}
  timeoutSeconds: {{ ternary $values.webhooks.shadowTimeoutSeconds $values.webhooks.timeoutSeconds $shadow }}
  {{- if eq $.path "/mutate" }}
  reinvocationPolicy: {{ ternary "Never" "IfNeeded" $shadow }}
  {{- end }}
  {{- if or $partial (ne $shadow (eq $values.mode "enforce")) }}
  rules:
    {{- toYaml $.rules | nindent 4 }}
  {{- else }}
  rules: []
  {{- end }}
  namespaceSelector:
    matchExpressions:
      - {key: cozystack.io/system, operator: NotIn, values: ["true"]}
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: {{ toJson $excluded }}}
      {{- if $partial }}
      - {key: kubernetes.io/metadata.name, operator: {{ ternary "NotIn" "In" $shadow }}, values: {{ toJson $values.enforcedNamespaces }}}
      {{- end }}
  matchConditions:
    {{- range $name, $expression := $.conditions }}
    - name: {{ $name }}
      expression: {{ trim $expression | quote }}
    {{- end }}
{{- end }}
{{- end }}

{{- define "placement.webhooks" -}}
{{- $root := first . }}
{{- range get ($root.Files.Get "files/webhooks.yaml" | fromYaml) (last .) }}
{{- include "placement.webhookPair" (set . "root" $root) }}
{{- end }}
{{- end }}
