{{- if .Values.certificates.certManager }}
# Whoever holds a certificate for "placement-shim" from this CA may ask about every tenant. So the
# CA is the release's own, and its Issuer serves this namespace alone.
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "placement.metadata" (list . "placement-self-signed") }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "placement.metadata" (list . "placement-ca") }}
spec:
  isCA: true
  commonName: placement-ca
  secretName: placement-ca
  duration: 87600h
  # With its key kept, a renewed CA still vouches for the certificates in use.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: placement-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "placement.metadata" (list . "placement-ca") }}
spec:
  ca: {secretName: placement-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "placement.metadata" (list . "placementd") }}
spec:
  secretName: {{ .Values.placementd.tlsSecret | quote }}
  dnsNames:
    - placementd.{{ .Release.Namespace }}.svc
    {{- range .Values.placementd.extraDNSNames }}
    - {{ quote . }}
    {{- end }}
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {kind: Issuer, name: placement-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "placement.metadata" (list . "placement-shim") }}
spec:
  secretName: {{ .Values.shim.tlsSecret | quote }}
  dnsNames:
    - placement-shim.{{ .Release.Namespace }}.svc
    - placement-shim
  usages: [digital signature, server auth, client auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {kind: Issuer, name: placement-ca}
{{- end }}
