SOAK ?= 20m
SEED ?= 1

.PHONY: soak
soak: ## Run random edits and faults for SOAK (20m), and check that memory and goroutines stay flat
	go test ./test/chaos -count 1 -timeout 0 -v -run UnderRandomEdits -soak $(SOAK) -seed $(SEED)
