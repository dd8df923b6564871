# `make help` lists the targets. Their logic is under hack/.

VERSION ?= 0.3.0
IMAGE_TAG_BASE ?= example.com/memcached-operator
IMG ?= $(IMAGE_TAG_BASE):v$(VERSION)
# podman-docker installs Podman under Docker's name.
INSTALLED_ENGINE := $(if $(findstring Docker,$(shell docker --version 2>/dev/null)),docker,$(if $(shell command -v podman),podman,docker))
CONTAINER_TOOL ?= $(INSTALLED_ENGINE)
PLATFORMS ?= linux/amd64,linux/arm64,linux/ppc64le,linux/s390x
KUBECTL ?= kubectl
BUILD_DIR := bin

export CGO_ENABLED := 0
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:

# Without its patch number, so that images get Go's latest fixes.
GO_VERSION = $(shell awk -F '[ .]' '$$1 == "go" {print $$2 "." $$3}' go.mod)
SOURCE := $(shell hack/deploy/publisher-url)
LDFLAGS = -s -w -X example.com/memcached-operator/internal/version.Version=$(VERSION) -X example.com/memcached-operator/internal/version.Source=$(SOURCE)
BUILD_ARGS = --build-arg GO_VERSION=$(GO_VERSION) --build-arg VERSION=$(VERSION) --build-arg SOURCE=$(SOURCE) $(BUILD_FLAGS)

include hack/make/tools.mk

##@ General

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^##@ / {printf "\n%s\n", substr($$0, 5)} /^[a-z0-9-]+:.*## / {printf "  %-26s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

##@ Generate

.PHONY: generate
generate: $(CONTROLLER_GEN) ## Generate the DeepCopy methods.
	$(CONTROLLER_GEN) object paths=./api/...

.PHONY: manifests
manifests: $(CONTROLLER_GEN) ## Generate the CRD and the manager's role.
	$(CONTROLLER_GEN) crd:generateEmbeddedObjectMeta=true paths=./api/cache/... output:crd:artifacts:config=config/crd/bases
	go run ./hack/generate/tighten-crd config/crd/bases/*.yaml
	$(CONTROLLER_GEN) rbac:roleName=manager-role paths=./internal/operator/...

.PHONY: api-docs
api-docs: manifests ## Generate docs/api.md.
	go run ./hack/generate/apidocs config/crd/bases/cache.example.com_memcacheds.yaml docs/api.md

.PHONY: build-installer
build-installer: manifests ## Generate crds.yaml and install.yaml, with the image IMG.
	hack/deploy/write-installer $(IMG)

.PHONY: chart
chart: manifests ## Generate the Helm chart, with the image IMG.
	hack/deploy/render-config $(IMG) | go run ./hack/generate/helmchart -version $(VERSION)

.PHONY: dockerfiles
dockerfiles: ## Copy the Dockerfile's build stage to the Dockerfiles of the other programs.
	hack/generate/dockerfiles workload-operator/Dockerfile cmd/scorecard/Dockerfile

# Each file under hack/make adds the targets that write its committed files to GENERATED.
GENERATED := generate manifests api-docs build-installer chart dockerfiles

##@ Test

# The first run is mostly compiling. So go vet, which would analyse every dependency, is left to `make lint`,
# and the compiler collects garbage less often than the tests do.
.PHONY: test
test: ## Run the unit tests, and the controller tests on a real API server.
	GOGC=400 hack/deps/with-programs go test -vet=off -exec 'env -u GOGC' -timeout 20m ./...

# Under the race detector, these tests take longer than all the others together.
FAULTS_AT_EACH_STEP := AtAnyStepOfA|KeptWithAFaultAtAnyStep

.PHONY: test-moves
test-moves: ## Check histories with every fault at every step of a move and of a move in. make test tries some.
	hack/deps/with-programs go test -timeout 1h -run WithAFaultAtAnyStepOfAMove ./internal/relay/routed -every-move-fault -every-copy-fault

.PHONY: test-race-moves
test-race-moves: ## Run the faults at each step under the race detector. CI does not run it.
	CGO_ENABLED=1 hack/deps/with-programs go test -race -timeout 1h -run '$(FAULTS_AT_EACH_STEP)' ./internal/relay/routed ./internal/relay/replication

.PHONY: test-failover
test-failover: ## Check histories with every outage on every pod at every step of a move and of a handover. CI does not run it.
	hack/deps/with-programs go test -timeout 2h -run WithAFailover ./internal/relay/routed -every-outage

.PHONY: test-model
test-model: ## Explore the larger scenarios of failover and second copies. CI does not run it.
	go test -v -timeout 2h -run Interleaving ./internal/testing/model -deep

.PHONY: test-relay
test-relay: ## Run the relay's and the router's tests under the race detector, and on the oldest memcached.
	CGO_ENABLED=1 hack/deps/with-programs go test -race -timeout 20m -skip 'Interleaving|Exploration|TestCheckCatches|SkewedLoad|$(FAULTS_AT_EACH_STEP)' ./internal/relay/... ./internal/router/... ./internal/dataplane/... ./internal/operator/probe ./internal/testing/bubble
	MEMCACHED=oldest hack/deps/with-programs go test -timeout 20m -skip TestCheckCatches ./internal/relay ./internal/router/...

.PHONY: test-image
test-image: ## Build the image from the Dockerfile, run it and check its size.
	hack/test/image $(IMG) $(VERSION) $(GO_VERSION)

.PHONY: lint
lint: $(GOLANGCI_LINT) ## Run golangci-lint.
	$(GOLANGCI_LINT) run

.PHONY: lint-scripts
lint-scripts: ## Run shellcheck and actionlint.
	hack/test/lint-scripts

.PHONY: fuzz
fuzz: ## Run every fuzz target for FUZZ_TIME (30s).
	hack/test/fuzz $(FUZZ_TIME)

.PHONY: bench
bench: bench-scale bench-relay bench-resize ## Run all benchmarks.

.PHONY: bench-scale
bench-scale: ## Measure the operator with up to 1,000 caches on a real API server.
	hack/deps/with-envtest go test -C test/bench/scale -tags bench -bench . -benchtime 1x -timeout 2h

.PHONY: bench-relay
bench-relay: ## Measure the relay beside memcached and HAProxy.
	dir=$$(hack/deps/memcached current); PATH=$$dir/bin:$$PATH go test -C test/bench/relay -tags bench -bench . -benchtime 1x -timeout 1h

.PHONY: bench-resize
bench-resize: ## Measure a resize from three members to four, with up to ten million items.
	dir=$$(hack/deps/memcached current); PATH=$$dir/bin:$$PATH go test -C test/bench/resize -tags bench -bench . -benchtime 1x -timeout 1h

##@ Build

.PHONY: build
build: ## Build bin/manager and bin/relay.
	go build -ldflags '$(LDFLAGS)' -o $(BUILD_DIR)/manager ./cmd
	go build -ldflags '$(LDFLAGS)' -o $(BUILD_DIR)/relay ./cmd/relay

.PHONY: run
run: ## Run the manager on this machine, against the current kubeconfig.
	RELATED_IMAGE_RELAY=$(IMG) go run -ldflags '$(LDFLAGS)' ./cmd

.PHONY: docker-build
docker-build: ## Build the image IMG with CONTAINER_TOOL.
	$(CONTAINER_TOOL) build $(BUILD_ARGS) --tag $(IMG) .

.PHONY: docker-push
docker-push: ## Push the image IMG.
	$(call once,$(IMG)) $(CONTAINER_TOOL) push $(PUSH_FLAGS) $(IMG)

.PHONY: docker-buildx
docker-buildx: ## Build and push IMG for all PLATFORMS.
	$(call once,$(IMG),$(PLATFORMS)) hack/deploy/push-multiarch $(CONTAINER_TOOL) $(IMG) $(PLATFORMS) $(BUILD_ARGS)

##@ Deploy

.PHONY: install
install: $(KUSTOMIZE) ## Install the CRD.
	$(KUSTOMIZE) build config/crd | $(KUBECTL) apply --server-side --force-conflicts -f -

.PHONY: uninstall
uninstall: ## Remove the CRD. Refuses while a cache exists.
	KUBECTL='$(KUBECTL)' hack/deploy/uninstall-crd

.PHONY: deploy
deploy: ## Install the CRD and the operator, with the image IMG.
	hack/deploy/render-config $(IMG) | $(KUBECTL) apply --server-side --force-conflicts -f -

.PHONY: undeploy
undeploy: ## Remove the operator. The CRD and every cache stay.
	hack/deploy/render-config $(IMG) --operator-only | $(KUBECTL) delete --ignore-not-found -f -

include $(filter-out hack/make/tools.mk,$(sort $(wildcard hack/make/*.mk)))

##@ Check

.PHONY: generate-all
generate-all: $(GENERATED) ## Run every generator.

.PHONY: verify-generated
verify-generated: ## Fail if a generator changes a file.
	hack/test/verify-generated $(MAKE) generate-all

# Generators read each other's output, and benchmarks need the machine to themselves.
.NOTPARALLEL:
