{{- if .Values.dashboard.enabled }}
{{- $args := list (print "--server=" (include "placement.server" .)) "--server-ca-file=/tls/ca.crt" }}
{{- $tls := list (dict "secret" (dict "name" .Values.placementd.tlsSecret "items" (list (dict "key" "ca.crt" "path" "ca.crt")))) }}
{{- include "placement.program" (dict
  "root" . "name" "placement-dashboard" "values" .Values.dashboard "portName" "http" "args" $args "tls" $tls
) }}
---
apiVersion: v1
kind: Service
{{ include "placement.metadata" (list . "placement-dashboard") }}
spec:
  selector: {app.kubernetes.io/name: placement-dashboard}
  ports:
    - {name: http, port: {{ .Values.dashboard.port }}, targetPort: http}
{{- end }}
