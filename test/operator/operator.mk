.PHONY: bench-operator

TENANTS ?= 10000

bench-operator: ## Measure audit, preview and each operator call; TENANTS sets the size
	go test ./test/operator -run NONE -bench Calls -benchtime 300ms -tenants $(TENANTS)
	go test ./test/operator -run NONE -bench ReportsOnACluster -benchtime 1x -timeout 30m -v -tenants $(TENANTS)
