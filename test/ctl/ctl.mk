.PHONY: bench-ctl

CTL_TENANTS ?= 200

bench-ctl: ## Time each placementctl command at CTL_TENANTS tenants and at ten times that
	go test ./test/ctl -run NONE -bench CheckOneFile -benchtime 50x
	go test ./test/ctl -run NONE -bench Commands -benchtime 3x -tenants $(CTL_TENANTS)
