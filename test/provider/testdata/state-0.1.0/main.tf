locals {
  selector = {
    match_labels      = { app = "db" }
    match_expressions = [{ key = "tier", operator = "In", values = ["a", "b"] }]
  }
  term = {
    topology_key        = "zone"
    label_selector      = local.selector
    match_label_keys    = ["revision"]
    mismatch_label_keys = ["tenant"]
    namespaces          = ["tenant-v010"]
    namespace_selector  = {}
  }
}

resource "placement_scheduling_class" "full" {
  name          = "v010-full"
  labels        = { team = "platform" }
  annotations   = { note = "Zürich → 東" }
  node_selector = { zone = "east" }

  node_affinity = {
    required_during_scheduling_ignored_during_execution = {
      node_selector_terms = [{
        match_expressions = [{ key = "zone", operator = "Exists" }]
        match_fields      = [{ key = "metadata.name", operator = "NotIn", values = ["west-1"] }]
      }]
    }
    preferred_during_scheduling_ignored_during_execution = [{
      weight     = 10
      preference = { match_expressions = [{ key = "cores", operator = "Gt", values = ["8"] }] }
    }]
  }
  pod_affinity      = { preferred_during_scheduling_ignored_during_execution = [{ weight = 50, pod_affinity_term = local.term }] }
  pod_anti_affinity = { required_during_scheduling_ignored_during_execution = [local.term] }

  topology_spread_constraints = [{
    max_skew             = 2
    topology_key         = "zone"
    when_unsatisfiable   = "DoNotSchedule"
    label_selector       = local.selector
    match_label_keys     = ["revision"]
    min_domains          = 2
    node_affinity_policy = "Honor"
    node_taints_policy   = "Ignore"
  }]
}

resource "placement_scheduling_class" "bare" {
  name = "v010-bare"
}

resource "placement_tenant_policy" "both" {
  namespace                  = "tenant-v010"
  scheduling_class           = placement_scheduling_class.full.name
  allowed_scheduling_classes = [placement_scheduling_class.bare.name]
}

resource "placement_tenant_policy" "none" {
  namespace        = "tenant-v010none"
  scheduling_class = ""
}

data "placement_tenant" "it" {
  namespace = placement_tenant_policy.both.namespace
}

data "placement_classes" "it" {
  namespace = placement_tenant_policy.both.namespace
}

data "placement_resolved_class" "it" {
  namespace        = placement_tenant_policy.both.namespace
  application_kind = "Postgres"
  application_name = "db"
}

data "placement_application_check" "it" {
  namespace        = placement_tenant_policy.both.namespace
  application_kind = "Postgres"
  application_name = "db"
  scheduling_class = "v010-bare"
}
