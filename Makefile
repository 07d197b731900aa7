# Every target needs only Go and make, unless its help says otherwise.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
LDFLAGS := -X github.com/cozystack/placement/services/platform/version.stamped=$(VERSION)
PROGRAMS := $(dir $(wildcard services/placement/cmd/*/main.go shim/cmd/*/main.go clients/*/main.go))

# These have Go code of ours, and dependencies that must stay out of the main module.
SIDE_MODULES := deploy/release test/tools/peers

# Each heavy tool has a module of its own, so that its dependencies stay out of ours.
tool = go tool -modfile=$(CURDIR)/test/tools/$(1)/go.mod $(1)

# Property tests try the same inputs on every run. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE ?= true

.PHONY: help build install demo test test-unit test-e2e lint generate check-generated

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /\t/' | expand -t 20

build: ## Build the programs into bin/
	go build -ldflags '$(LDFLAGS)' -o bin/ $(addprefix ./,$(PROGRAMS))

install: ## Install the programs into GOBIN
	go install -ldflags '$(LDFLAGS)' $(addprefix ./,$(PROGRAMS))

demo: ## Show the main job on deploy/examples, with no cluster
	@go build -ldflags '$(LDFLAGS)' -o bin/ ./services/placement/cmd/placementd ./clients/placementctl
	@go run ./test/demo

# One package at a time: those that start a control plane would starve each other.
test: ## Run the tests, with a real control plane that is built once into the user's cache
	go test -race -p 1 -timeout 45m ./...

test-unit: ## Run only the tests that need no control plane
	go test -race ./services/... ./shim/... ./clients/... ./test/cases/...

test-e2e: ## Run only the end-to-end tests and the chart's; KUBEBUILDER_ASSETS picks the Kubernetes
	go test -race -p 1 -timeout 45m ./test/e2e ./test/podspec ./test/ship

lint: ## Run go vet, golangci-lint and buf lint
	go vet ./...
	$(call tool,golangci-lint) run
	for module in $(SIDE_MODULES); do (cd $$module && go vet ./... && "$$(cd $(CURDIR) && $(subst go tool,go tool -n,$(call tool,golangci-lint)))" run) || exit; done
	$(call tool,buf) lint

generate: ## Rewrite every generated file
	$(call tool,buf) generate --template proto/buf.gen.yaml
	go generate ./...

check-generated: generate ## Fail if a generated file or go.mod is out of date
	go mod tidy -diff
	@test -z "$$(git status --porcelain)" || { git status --short; echo 'Run make generate and commit the result.'; exit 1; }

-include $(wildcard deploy/*.mk clients/*/*.mk test/*/*.mk)
