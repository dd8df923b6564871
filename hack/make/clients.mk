##@ Clients

.PHONY: test-clients
test-clients: ## Run examples/secure and a client made for ElastiCache against a real router, with no cluster.
	hack/test/clients
