data "placement_application_check" "trainer" {
  # While the policy has a change to apply, the check waits for it.
  namespace        = placement_tenant_policy.acme.namespace
  application_kind = "VMInstance"
  application_name = "trainer"
  scheduling_class = "gpu"
}

# Give the application this value, so that it comes after its check.
output "trainer_class" {
  value = data.placement_application_check.trainer.scheduling_class
}
