##@ Router

.PHONY: test-replicas
test-replicas: ## Check histories with two copies, and each fault at each step of a fill, a move and a handover. make test tries a few.
	hack/deps/with-programs go test -timeout 1h -run AnyStep ./internal/relay/replication -every-fault

bench: bench-router bench-top bench-copies bench-memory

.PHONY: bench-router
bench-router: ## Measure the router beside twemproxy, memcached's own proxy and clients that shard. CHART names an SVG file to write.
	memcached=$$(hack/deps/memcached current); \
	PATH=$$memcached/bin:$$PATH:/usr/sbin go test -C test/bench/router -tags bench -bench 'Throughput|Memory' -benchtime 1x -timeout 30m -chart '$(abspath $(CHART))'

.PHONY: bench-top
bench-top: ## Measure the router while kubectl memcached top samples, beside the router alone.
	memcached=$$(hack/deps/memcached current); \
	PATH=$$memcached/bin:$$PATH go test -C test/bench/router -tags bench -bench Top -benchtime 1x -timeout 30m

.PHONY: bench-copies
bench-copies: ## Measure two copies beside one and beside memcached's own proxy, and the time to protect a cache again.
	memcached=$$(hack/deps/memcached current); PATH=$$memcached/bin:$$PATH; \
	go test -C test/bench/router -tags bench -bench Copies -benchtime 1x -timeout 30m && \
	go test -C test/bench/protect -tags bench -bench . -benchtime 1x -timeout 1h

.PHONY: bench-memory
bench-memory: ## Measure the containers of routed caches under hostile clients, beside their limits. It makes cgroups, so it needs root.
	memcached=$$(hack/deps/memcached current); \
	PATH=$$memcached/bin:$$PATH go test -C test/bench/memory -tags bench -bench . -benchtime 1x -timeout 30m
