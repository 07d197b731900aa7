# Prometheus rules. docs/runbook.md has an entry for each alert.
groups:
  - name: placement
    rules:
      - alert: PlacementDown
        expr: absent(placement_build_info{program="placementd"}) or absent(placement_build_info{program="placement-shim"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A tier of Placement has no pod that can be scraped.
          description: Where Placement enforces, new pods are refused until {{ $labels.program }} is back.

      - alert: PlacementUnreachable
        expr: >-
          sum by (name) (rate(apiserver_admission_webhook_rejection_count{name=~".+[.]placement[.]cozystack[.]io", error_type="calling_webhook_error"}[2m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: The apiserver refuses requests because it cannot call the shim.
          description: Calls to {{ $labels.name }} fail. The cause is usually a certificate or a network policy.

      - alert: PlacementCannotDecide
        expr: sum by (subject) (rate(placement_shim_reviews_total{mode="enforce", outcome="undecided"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Requests are refused with 503 because placementd gives no answer.
          description: The shim's log has the cause for each {{ $labels.subject }}, under "undecided".

      - alert: PlacementTenantClassMissing
        expr: sum(increase(placement_fallbacks_total{source="tenant"}[15m])) > 0
        labels: {severity: critical}
        annotations:
          summary: Pods get no class because their tenant's class does not exist.
          description: They may be running on any node. placementctl audit names the tenants and the pods.

      - alert: PlacementClassCRDMissing
        expr: min(placement_cache_installed{kind="SchedulingClass"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The SchedulingClass CRD is not installed.
          description: No class exists, so no new pod gets one.

      - alert: PlacementCacheStale
        expr: placement_cache_ready == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A replica of placementd gives no answers.
          description: "{{ $labels.pod }} cannot show that its {{ $labels.kind }} cache is current."

      - alert: PlacementNotRedundant
        expr: count by (program) (placement_build_info{program=~"placementd|placement-shim"}) < 2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A tier of Placement has one pod left.
          description: If the last pod of {{ $labels.program }} stops, new pods are refused.

      - alert: PlacementReadsFailing
        expr: sum(rate(placement_live_reads_total{result="failed"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: placementd's reads from the apiserver fail.
          description: The cause is usually a kind of owner that the ClusterRole placement-owner-reader lacks.

      - alert: PlacementOverloaded
        expr: >-
          sum(rate(placement_shim_reviews_total{outcome="overloaded"}[5m])) > 0 or
          sum(rate(placement_live_reads_total{result="overloaded"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Placement turns requests away for lack of capacity.
          description: Their senders retry, so pods start late.

      - alert: PlacementSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(placement_shim_review_duration_seconds_bucket{mode="enforce"}[5m]))) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More than 1% of reviews take over half a second.
          description: The 99th percentile is {{ $value | humanizeDuration }}.

      - alert: PlacementWouldRefuse
        expr: >-
          sum(increase(placement_shim_shadow_differences_total{difference="refusal"}[1h])) > 0 or
          sum(increase(placement_shim_reviews_total{mode="shadow", outcome="undecided"}[1h])) > 0
        labels: {severity: info}
        annotations:
          summary: Shadow mode saw requests that enforcement would refuse.
          description: The shim's log names them, under "would refuse" or "undecided".
