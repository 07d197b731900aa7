data "placement_classes" "acme" {
  namespace = placement_tenant_policy.acme.namespace
}

output "acme_may_use" {
  value = data.placement_classes.acme.names
}
