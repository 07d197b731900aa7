{{/*
Objects have fixed names. A cluster has room for one release, since the name of the webhook
configurations decides when they run.
*/}}

{{- define "placement.labels" -}}
app.kubernetes.io/part-of: placement
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The metadata of a cluster-scoped object. Takes (list $ NAME). */}}
{{- define "placement.clusterMetadata" -}}
metadata:
  name: {{ index . 1 }}
  labels:
    {{- include "placement.labels" (first .) | nindent 4 }}
{{- end }}

{{/* The metadata of a namespaced object. Takes (list $ NAME). */}}
{{- define "placement.metadata" -}}
metadata:
  name: {{ index . 1 }}
  namespace: {{ (first .).Release.Namespace | quote }}
  labels:
    {{- include "placement.labels" (first .) | nindent 4 }}
{{- end }}

{{/* The namespaces that the webhooks leave out by name, between commas. */}}
{{- define "placement.excludedNamespaces" -}}
{{ concat (list "kube-system" "default" .Release.Namespace) (.Values.excludedNamespaces | default list) | uniq | join "," }}
{{- end }}

{{- define "placement.image" -}}
{{ .Values.image.repository | default "placement" }}:{{ .Values.image.tag | default .Chart.AppVersion }}{{ with .Values.image.digest }}@{{ . }}{{ end }}
{{- end }}

{{/* It has no cluster domain, which is not the same everywhere: the pod's search path adds it. */}}
{{- define "placement.server" -}}
placementd.{{ .Release.Namespace }}.svc:{{ .Values.placementd.port }}
{{- end }}

{{/* 90% of a memory limit, which leaves room for what Go's collector does not count. */}}
{{- define "placement.goMemoryLimit" -}}
{{- $unit := regexFind "[MG]i?$" . }}
{{- $bytes := mulf (trimSuffix $unit .) (get (dict "M" 1e6 "G" 1e9 "Mi" 1048576 "Gi" 1073741824) $unit) }}
{{- divf (mulf $bytes 0.9) 1048576 | int }}MiB
{{- end }}
