data "placement_resolved_class" "db" {
  namespace        = placement_tenant_policy.acme.namespace
  application_kind = "Postgres"
  application_name = "db"
}

output "db_class" {
  value = data.placement_resolved_class.db.scheduling_class
}
