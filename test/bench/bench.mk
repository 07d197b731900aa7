.PHONY: bench

bench: ## Measure Placement beside its peers, on Linux; BENCH_FLAGS='-help' lists the choices
	go run ./test/bench $(BENCH_FLAGS)
