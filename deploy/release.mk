PLATFORMS ?= linux/amd64 linux/arm64
DIST ?= dist

release = go run -C deploy/release . -root '$(CURDIR)' -out '$(abspath $(DIST))' -version '$(VERSION)' \
	-ldflags '$(LDFLAGS)' -platforms '$(PLATFORMS)' $(1) $(addprefix ./,$(PROGRAMS))

.PHONY: dist push test-dist

dist: ## Write archives, the image, the chart and checksums for PLATFORMS into dist/
	@$(call release)

push: ## Make dist, and push the image to IMAGE=HOST/PATH
	@$(call release,-push '$(or $(IMAGE),$(error set IMAGE to the repository to push to, as HOST/PATH))')

test-dist: ## Run the programs from an archive, from the image, and from make install in a clone
	go test -C deploy/release .
	go test -tags dist -count=1 -timeout 30m ./test/ship/dist
