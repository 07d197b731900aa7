# Mutating configurations run in name order: this one after "lineage", and before
# "linstor-scheduler-admission".
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "placement.webhookMetadata" . }}
webhooks:
{{- include "placement.webhooks" (list . "mutating") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "placement.webhookMetadata" . }}
webhooks:
{{- include "placement.webhooks" (list . "validating") }}
