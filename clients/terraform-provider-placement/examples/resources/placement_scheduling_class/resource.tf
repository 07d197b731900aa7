resource "placement_scheduling_class" "eu_west" {
  name          = "eu-west"
  node_selector = { "topology.kubernetes.io/region" = "eu-west" }

  # Prefer to keep each application's pods in different zones.
  topology_spread_constraints = [{
    max_skew           = 1
    topology_key       = "topology.kubernetes.io/zone"
    when_unsatisfiable = "ScheduleAnyway"
  }]

  # On a change of name, its users move to the new class before the old one goes.
  lifecycle {
    create_before_destroy = true
  }
}

resource "placement_scheduling_class" "gpu" {
  name = "gpu"

  node_affinity = {
    required_during_scheduling_ignored_during_execution = {
      node_selector_terms = [{
        match_expressions = [{ key = "nvidia.com/gpu.present", operator = "Exists" }]
      }]
    }
  }
}
