.PHONY: demo-dashboard test-browser bench-dashboard

demo-dashboard: ## Run the demo, and keep its dashboard open until Ctrl-C
	@go build -o bin/.test/demo ./test/demo
	@bin/.test/demo -stay

test-browser: ## Test the dashboard in a headless browser; needs chromium on PATH
	go test -tags browser -timeout 45m -run '^TestInABrowser' ./test/dashboard

bench-dashboard: ## Time each page of the dashboard at 1,000 and 10,000 tenants
	go test -run '^$$' -bench . -benchtime 30x -timeout 30m ./test/dashboard
