##@ Local cluster

.PHONY: demo
demo: ## Start a local cluster, install the operator, and show a warm rollout and a resize.
	@hack/demo/run $(IMG)

.PHONY: demo-olm
demo-olm: ## The same, but install OLM first, and the operator through a Subscription.
	@hack/demo/run $(IMG) olm

.PHONY: demo-failover
demo-failover: ## Start a cluster of three nodes, and show one die under a cache with a router and one without.
	@hack/demo/run $(IMG) failover

.PHONY: demo-down
demo-down: ## Remove the demo's cluster.
	hack/cluster/ctl down

.PHONY: test-e2e
test-e2e: ## Run the end-to-end tests in a local cluster. E2E_RUN selects tests.
	hack/test/e2e $(IMG)

.PHONY: test-e2e-clients
test-e2e-clients: ## Run all the stock clients through a warm rollout, and through a resize behind a router.
	E2E_CLIENTS=all E2E_RUN=StockClients hack/test/e2e $(IMG)

.PHONY: test-e2e-faults
test-e2e-faults: bin/kube-router ## Cut and freeze nodes, stop DNS and the API server, and upgrade from the last release. E2E_RUN selects tests.
	hack/deps/apt-install ipset
	E2E_FAULTS=1 hack/test/e2e $(IMG)

.PHONY: test-e2e-failover
test-e2e-failover: ## Of those, time the failovers of routed caches with one copy and with two, and upgrade. E2E_RUN selects tests.
	E2E_FAULTS=1 E2E_RUN="$${E2E_RUN:-^TestFault(Failover|Copies|FreeUpgrade)}" hack/test/e2e $(IMG)

.PHONY: test-e2e-upgrade
test-e2e-upgrade: ## Upgrade from the last release, with a plain, a warm and a routed cache under checked traffic.
	E2E_FAULTS=1 E2E_RUN=UpgradeFromTheRelease hack/test/e2e $(IMG)

.PHONY: test-install
test-install: ## Install, upgrade and uninstall with Helm, install.yaml and make deploy, in a local cluster.
	hack/test/install $(IMG)
