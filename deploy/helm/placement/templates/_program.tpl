{{/*
Everything that runs one program. Takes a dict of:
  root             the chart's context
  name             the program
  values           its section of the values
  portName         the name of its main port
  args             its own flags
  tls              the sources of the files under /tls
  critical         whether admission depends on it
  apiAccess        whether it gets a service account token
  minReadySeconds  how long a roll waits after each new pod
*/}}
{{- define "placement.program" -}}
{{- $root := .root }}
{{- $autoscaled := dig "autoscaling" "enabled" false .values }}
apiVersion: v1
kind: ServiceAccount
{{ include "placement.metadata" (list $root .name) }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
{{ include "placement.metadata" (list $root .name) }}
spec:
  {{- if not $autoscaled }}
  replicas: {{ .values.replicas }}
  {{- end }}
  minReadySeconds: {{ .minReadySeconds | default 5 }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: {{ .name }}}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: {{ .name }}
        {{- include "placement.labels" $root | nindent 8 }}
      {{- with $root.Values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "placement.pod" . | nindent 6 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "placement.metadata" (list $root .name) }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: {{ .name }}}
{{- if $autoscaled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ include "placement.metadata" (list $root .name) }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ .name }}}
  minReplicas: {{ .values.replicas }}
  maxReplicas: {{ .values.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .values.autoscaling.targetCPU }}}
{{- end }}
{{- end }}

{{- define "placement.pod" -}}
{{- $values := .root.Values -}}
serviceAccountName: {{ .name }}
automountServiceAccountToken: {{ .apiAccess | default false }}
enableServiceLinks: false
{{- if and .critical $values.priorityClassName }}
priorityClassName: {{ $values.priorityClassName | quote }}
{{- end }}
{{- with $values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
nodeSelector: {{ merge (dict "kubernetes.io/os" "linux") ($values.nodeSelector | default dict) | toJson }}
{{- with $values.tolerations }}
tolerations:
  {{- toYaml . | nindent 2 }}
{{- end }}
topologySpreadConstraints:
  {{- range $key, $otherwise := dict "kubernetes.io/hostname" "DoNotSchedule" "topology.kubernetes.io/zone" "ScheduleAnyway" }}
  - topologyKey: {{ $key }}
    whenUnsatisfiable: {{ $otherwise }}
    maxSkew: 1
    nodeTaintsPolicy: Honor
    matchLabelKeys: [pod-template-hash]
    labelSelector:
      matchLabels: {app.kubernetes.io/name: {{ $.name }}}
  {{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
containers:
  - name: {{ .name }}
    image: {{ include "placement.image" .root | quote }}
    command: [/usr/bin/{{ .name }}]
    args:
      - --listen=:{{ .values.port }}
      - --admin-listen=:8081
      {{- range concat .args (.values.extraArgs | default list) }}
      - {{ quote . }}
      {{- end }}
    env:
      - {name: GOMEMLIMIT, value: {{ include "placement.goMemoryLimit" .values.resources.limits.memory }}}
      {{- with $values.env }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
    ports:
      - {name: {{ .portName }}, containerPort: {{ .values.port }}}
      - {name: admin, containerPort: 8081}
    readinessProbe:
      httpGet: {path: /readyz, port: admin}
      periodSeconds: 2
      timeoutSeconds: 2
    livenessProbe:
      httpGet: {path: /healthz, port: admin}
      timeoutSeconds: 5
      failureThreshold: 6
    resources: {{ toJson .values.resources }}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
      - {name: tls, mountPath: /tls, readOnly: true}
volumes:
  - name: tls
    projected:
      sources:
        {{- toYaml .tls | nindent 8 }}
{{- end }}
