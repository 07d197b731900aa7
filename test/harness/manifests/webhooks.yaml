apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: lineage-placement}
webhooks:
- name: pods.placement.cozystack.io
  clientConfig: {service: {namespace: placement-system, name: placement-shim, path: /mutate}}
  admissionReviewVersions: [v1]
  sideEffects: None
  reinvocationPolicy: IfNeeded
  namespaceSelector:
    matchExpressions:
    - {key: cozystack.io/system, operator: NotIn, values: ["true"]}
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, default]}
  rules:
  - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: lineage-placement}
webhooks:
- name: validate.placement.cozystack.io
  clientConfig: {service: {namespace: placement-system, name: placement-shim, path: /validate}}
  admissionReviewVersions: [v1]
  sideEffects: None
  namespaceSelector:
    matchExpressions:
    - {key: cozystack.io/system, operator: NotIn, values: ["true"]}
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, default]}
  rules:
  - {apiGroups: [""], apiVersions: [v1], resources: [pods, pods/status, namespaces], operations: [CREATE, UPDATE]}
  - {apiGroups: [apps.cozystack.io], apiVersions: ["*"], resources: ["*"], operations: [CREATE, UPDATE]}
  - {apiGroups: [cozystack.io], apiVersions: ["*"], resources: [schedulingclasses], operations: [CREATE, UPDATE, DELETE]}
  - {apiGroups: [apps.kruise.io], apiVersions: ["*"], resources: [workloadspreads], operations: [CREATE, UPDATE]}
