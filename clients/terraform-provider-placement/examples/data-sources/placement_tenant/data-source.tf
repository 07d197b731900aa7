data "placement_tenant" "acme" {
  namespace = placement_tenant_policy.acme.namespace
}

output "acme_class" {
  value = data.placement_tenant.acme.scheduling_class
}
