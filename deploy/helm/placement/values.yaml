# `shadow` decides, logs and counts, but changes and refuses nothing. `partial` enforces in
# `enforcedNamespaces` and shadows the rest. `enforce` enforces everywhere. A change restarts no pod.
mode: enforce
# Where `partial` enforces. Names are exact: a tenant's children are not included. It must be
# empty for `enforce`.
enforcedNamespaces: []
# Left alone in every mode, as are `kube-system`, `default`, the release's own namespace and those
# labelled `cozystack.io/system=true`.
excludedNamespaces: []

# `scheduler` sends pods to cozystack-scheduler. `inline` writes the class's constraints into each
# pod, for any scheduler to enforce.
delivery: scheduler

image:
  # Where you pushed the image. An install is refused until this is set.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  # Pins the image, as `sha256:...`.
  digest: ""
  # Names of Secrets with which to pull it.
  pullSecrets: []

crd:
  # Installs the SchedulingClass CRD, for a cluster without cozystack-scheduler. It needs
  # `delivery: inline`, and stays after an uninstall.
  install: false

certificates:
  # Has cert-manager keep a CA of the release's own, and fill both tiers' `tlsSecret` from it. If
  # false, those Secrets are yours to provide.
  certManager: true
  # With your own Secrets: the PEM of the CAs by which the apiserver trusts the shim.
  caBundle: ""

webhooks:
  # How long the apiserver waits for an enforcing webhook before it refuses the request.
  timeoutSeconds: 10
  # How long it waits for a shadow webhook before it goes on without it.
  shadowTimeoutSeconds: 2

placementd:
  # How many pods; with autoscaling, the fewest. At least 2.
  replicas: 3
  autoscaling:
    # Scales between `replicas` and `maxReplicas`.
    enabled: false
    # The most replicas. Each holds its own watches on the apiserver.
    maxReplicas: 8
    # The CPU use to aim for, as a percentage of the request.
    targetCPU: 70
  # The memory limit is required: GOMEMLIMIT is set to 90% of it.
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}
  # The gRPC port.
  port: 9090
  # Holds `tls.crt` and `tls.key` for `placementd.NAMESPACE.svc`, and `ca.crt`, which signs both
  # tiers' certificates.
  tlsSecret: placementd-tls
  # More names for its certificate, if clients reach it from outside the cluster.
  extraDNSNames: []
  # More flags, such as `--max-staleness=5s`.
  extraArgs: []

shim:
  # How many pods; with autoscaling, the fewest. At least 2.
  replicas: 2
  autoscaling:
    # Scales between `replicas` and `maxReplicas`.
    enabled: false
    # The most replicas.
    maxReplicas: 8
    # The CPU use to aim for, as a percentage of the request.
    targetCPU: 70
  # The memory limit is required: GOMEMLIMIT is set to 90% of it.
  resources:
    requests: {cpu: 250m, memory: 64Mi}
    limits: {memory: 512Mi}
  # The webhook's port, on the pods and on their Service.
  port: 9443
  # Holds `tls.crt` and `tls.key` for the DNS names `placement-shim.NAMESPACE.svc` (as a server)
  # and `placement-shim` (as a client), and `ca.crt`.
  tlsSecret: placement-shim-tls
  # Names a ConfigMap with a `ca.crt`. The shim then answers only callers with a certificate from
  # that CA, which the apiserver must be configured to present.
  apiserverCAConfigMap: ""
  # More flags.
  extraArgs: []

dashboard:
  # Runs the dashboard, which has no rights but those of whoever signs in.
  enabled: true
  # How many pods.
  replicas: 2
  # The memory limit is required: GOMEMLIMIT is set to 90% of it.
  resources:
    requests: {cpu: 20m, memory: 32Mi}
    limits: {memory: 256Mi}
  # Its plain HTTP port, for an ingress or a proxy to front.
  port: 8080
  # More flags.
  extraArgs: []

# For placementd and the shim, without which no tenant's pod starts.
priorityClassName: system-cluster-critical
# For all pods.
nodeSelector: {}
# For all pods. These let them start on a cluster that is only just coming up.
tolerations:
  - {key: CriticalAddonsOnly, operator: Exists}
  - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}
# For all pods.
podAnnotations: {}
# For all containers, such as `OTEL_EXPORTER_OTLP_ENDPOINT` to export traces.
env: []

networkPolicy:
  # Limits who can connect to the pods. The lists below hold NetworkPolicy peers.
  enabled: true
  # Who may reach the shim. Empty means anyone, since no selector matches an apiserver on every
  # network plugin.
  apiservers: []
  # Who may reach placementd, besides the release's own pods.
  clients: []
  # Who may reach the dashboard.
  dashboardClients:
    - namespaceSelector: {matchLabels: {cozystack.io/system: "true"}}
  # Who may read metrics.
  scrapers:
    - namespaceSelector: {matchLabels: {cozystack.io/system: "true"}}
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}

monitoring:
  # Adds a PodMonitor, a PrometheusRule and a ConfigMap with the Grafana dashboard. It needs the
  # Prometheus Operator's CRDs.
  enabled: false
  # Labels by which your Prometheus selects the first two.
  labels: {}
