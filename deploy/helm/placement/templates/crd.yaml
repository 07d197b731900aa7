{{- if .Values.crd.install }}
{{- /* Deleting the CRD would delete every class, so it outlives the release. */}}
{{- $keep := dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep")) }}
{{- merge $keep (.Files.Get "files/schedulingclasses.yaml" | fromYaml) | toYaml }}
{{- end }}
