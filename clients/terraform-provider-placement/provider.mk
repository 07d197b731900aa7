# OpenTofu and Terraform both look in PLUGIN_DIR, each under the name of its own registry.
PLUGIN_DIR ?= $(HOME)/.terraform.d/plugins
PROVIDER_VERSION ?= 0.1.0
PROVIDER_BINARY ?= bin/terraform-provider-placement
provider_path = cozystack/placement/$(PROVIDER_VERSION)/$(shell go env GOOS)_$(shell go env GOARCH)

.PHONY: install-provider bench-provider bin/terraform-provider-placement

bin/terraform-provider-placement:
	go build -ldflags '$(LDFLAGS)' -o bin/ ./clients/terraform-provider-placement

install-provider: $(PROVIDER_BINARY) ## Install the provider where OpenTofu and Terraform look for it
	for registry in registry.opentofu.org registry.terraform.io; do \
		dir="$(PLUGIN_DIR)/$$registry/$(provider_path)"; \
		mkdir -p "$$dir" && install "$(PROVIDER_BINARY)" "$$dir/terraform-provider-placement_v$(PROVIDER_VERSION)" || exit; \
	done

bench-provider: ## Time OpenTofu's plans and applies, and 200 checks against an empty plan at 10,000 tenants
	go test -run '^$$' -bench . -benchtime 5x -timeout 45m ./test/provider
