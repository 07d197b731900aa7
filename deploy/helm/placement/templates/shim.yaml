{{- $args := list
  (print "--server=" (include "placement.server" .))
  "--server-ca-file=/tls/ca.crt"
  "--client-cert-file=/tls/tls.crt"
  "--client-key-file=/tls/tls.key"
  "--tls-cert-file=/tls/tls.crt"
  "--tls-key-file=/tls/tls.key"
}}
{{- $tls := list (dict "secret" (dict "name" .Values.shim.tlsSecret)) }}
{{- with .Values.shim.apiserverCAConfigMap }}
  {{- $args = append $args "--apiserver-ca-file=/tls/apiserver-ca.crt" }}
  {{- $tls = append $tls (dict "configMap" (dict "name" . "items" (list (dict "key" "ca.crt" "path" "apiserver-ca.crt")))) }}
{{- end }}
{{- include "placement.program" (dict
  "root" . "name" "placement-shim" "values" .Values.shim "portName" "https" "args" $args "tls" $tls "critical" true
) }}
---
apiVersion: v1
kind: Service
{{ include "placement.metadata" (list . "placement-shim") }}
spec:
  selector: {app.kubernetes.io/name: placement-shim}
  ports:
    - {name: https, port: {{ .Values.shim.port }}, targetPort: https}
