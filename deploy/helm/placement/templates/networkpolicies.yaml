{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $own := dict "podSelector" (dict "matchLabels" (dict "app.kubernetes.io/part-of" "placement")) }}
{{- /* A rule with no peers admits everyone, which only the shim may want. */}}
{{- $programs := list
  (dict "name" "placementd" "port" "grpc" "from" (prepend ($policy.clients | default list) $own))
  (dict "name" "placement-shim" "port" "https" "from" $policy.apiservers "open" true)
}}
{{- if .Values.dashboard.enabled }}
  {{- $programs = append $programs (dict "name" "placement-dashboard" "port" "http" "from" $policy.dashboardClients) }}
{{- end }}
{{- range $programs }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "placement.metadata" (list $ .name) }}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: {{ .name }}}
  policyTypes: [Ingress]
  ingress:
    {{- if or .from .open }}
    - ports: [{port: {{ .port }}}]
      {{- with .from }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
    {{- with $policy.scrapers }}
    - ports: [{port: admin}]
      from: {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
