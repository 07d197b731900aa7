{{- $args := list
  (print "--delivery=" .Values.delivery)
  (print "--exempt-namespaces=" (include "placement.excludedNamespaces" .))
  "--tls-cert-file=/tls/tls.crt"
  "--tls-key-file=/tls/tls.key"
  "--client-ca-file=/tls/ca.crt"
}}
{{- $tls := list (dict "secret" (dict "name" .Values.placementd.tlsSecret)) }}
{{- /* A roll must not outrun clients, who may need a DNS cache's 30 s to learn of a new pod. */}}
{{- include "placement.program" (dict
  "root" . "name" "placementd" "values" .Values.placementd "portName" "grpc" "args" $args "tls" $tls
  "critical" true "apiAccess" true "minReadySeconds" 40
) }}
---
apiVersion: v1
kind: Service
{{ include "placement.metadata" (list . "placementd") }}
spec:
  clusterIP: None
  # Clients check each replica's health themselves, and so see one recover sooner than DNS would.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: placementd}
  ports:
    - {name: grpc, port: {{ .Values.placementd.port }}, targetPort: grpc}
