{{- /* Values that are each well formed, but that would stop tenants' pods or enforce nothing. */}}

{{- /* lookup finds nothing without a cluster, so the defaults still render. */}}
{{- if and (not .Values.image.repository) (lookup "v1" "Namespace" "" "kube-system") }}
  {{- fail "set image.repository to where you pushed the image: with no pods to answer, the webhooks would refuse every tenant's pod" }}
{{- end }}

{{- if and (eq .Values.mode "partial") (not .Values.enforcedNamespaces) }}
  {{- fail "mode=partial needs at least one name in enforcedNamespaces; to enforce nowhere, set mode=shadow" }}
{{- end }}

{{- if and (eq .Values.mode "enforce") .Values.enforcedNamespaces }}
  {{- fail "mode=enforce covers more than enforcedNamespaces; set mode=partial to enforce only there, or add --set-json 'enforcedNamespaces=[]' to enforce everywhere" }}
{{- end }}

{{- if and .Values.crd.install (ne .Values.delivery "inline") }}
  {{- fail "crd.install is for clusters without cozystack-scheduler, where pods sent to it would stay Pending; set delivery=inline too" }}
{{- end }}

{{- range $tier := list "placementd" "shim" }}
  {{- with get $.Values $tier }}
    {{- if and .autoscaling.enabled (lt (int .autoscaling.maxReplicas) (int .replicas)) }}
      {{- fail (printf "%s.autoscaling.maxReplicas is %v; it must be at least %s.replicas, %v" $tier .autoscaling.maxReplicas $tier .replicas) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $bundle := .Values.certificates.caBundle | default "" }}
{{- if contains "PRIVATE KEY" $bundle }}
  {{- fail "certificates.caBundle holds a private key, which the webhook configurations would publish; give it the certificate alone" }}
{{- else if and .Values.certificates.certManager $bundle }}
  {{- fail "certificates.caBundle is for your own Secrets; set certificates.certManager=false too, or leave it empty" }}
{{- else if not (or .Values.certificates.certManager (contains "-----BEGIN CERTIFICATE-----" $bundle)) }}
  {{- fail "without cert-manager the apiserver needs your CA in PEM; add --set-file certificates.caBundle=ca.crt" }}
{{- end }}
