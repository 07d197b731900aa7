tofu import placement_tenant_policy.acme tenant-acme
