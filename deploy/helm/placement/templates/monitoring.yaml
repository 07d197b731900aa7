{{- if .Values.monitoring.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
{{ include "placement.metadata" (list . "placement") }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/part-of: placement}
  # The panels tell the programs apart by job.
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - port: admin
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "placement.metadata" (list . "placement") }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
---
apiVersion: v1
kind: ConfigMap
{{ include "placement.metadata" (list . "placement-grafana") }}
    grafana_dashboard: "1"
data:
  placement.json: |
    {{- .Files.Get "files/grafana.json" | nindent 4 }}
{{- end }}
