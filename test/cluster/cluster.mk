.PHONY: cluster

cluster: ## Run a real control plane with fake nodes, both tiers and the dashboard, until Ctrl-C
	@go build -o bin/ ./test/cluster ./clients/placementctl
	@bin/cluster
