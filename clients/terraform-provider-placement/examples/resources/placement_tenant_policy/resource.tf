resource "placement_tenant_policy" "acme" {
  namespace = "tenant-acme"

  # Referring to the classes has them created first.
  scheduling_class           = placement_scheduling_class.eu_west.name
  allowed_scheduling_classes = [placement_scheduling_class.gpu.name]
}
