# More cases like those of alerts.yaml, for the same cache with two routers.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
- name: one of two routers goes
  interval: 1m
  input_series:
  - series: 'memcached_router_takes_writes{namespace="shop",cache="pages",member="pages-router-a",pod="pages-router-a"}'
    values: 1x30
  - series: 'memcached_router_takes_writes{namespace="shop",cache="pages",member="pages-router-b",pod="pages-router-b"}'
    values: 1x4 stale
  alert_rule_test:
  - {eval_time: 19m, alertname: MemcachedRouterDown}
  - eval_time: 21m
    alertname: MemcachedRouterDown
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages}
      exp_annotations:
        summary: A cache has fewer working routers than it should.
        description: 'Cache shop/pages lacks 1 of its 2 routers. See: kubectl describe memcached pages -n shop'
  - {eval_time: 21m, alertname: MemcachedNoRouter}

- name: routers that are replaced one by one
  interval: 1m
  input_series:
  - series: 'memcached_router_takes_writes{namespace="shop",cache="pages",member="pages-router-a",pod="pages-router-a"}'
    values: 1x4 stale
  - series: 'memcached_router_takes_writes{namespace="shop",cache="pages",member="pages-router-b",pod="pages-router-b"}'
    values: 1x6 stale
  - series: 'memcached_router_takes_writes{namespace="shop",cache="pages",member="pages-router-c",pod="pages-router-c"}'
    values: _x3 1x30
  - series: 'memcached_router_takes_writes{namespace="shop",cache="pages",member="pages-router-d",pod="pages-router-d"}'
    values: _x5 1x30
  alert_rule_test:
  - {eval_time: 8m, alertname: MemcachedNoRouter}
  - {eval_time: 25m, alertname: MemcachedRouterDown}

- name: one router has no pod, and the other reaches no member
  interval: 1m
  input_series:
  - series: 'memcached_router_takes_writes{namespace="shop",cache="pages",member="pages-router-a",pod="pages-router-a"}'
    values: 1x4 0x30
  alert_rule_test:
  - {eval_time: 7m, alertname: MemcachedNoRouter}
  - eval_time: 9m
    alertname: MemcachedNoRouter
    exp_alerts:
    - exp_labels: {severity: critical, namespace: shop, cache: pages}
      exp_annotations:
        summary: No router of a cache takes writes.
        description: 'Cache shop/pages has no router that takes writes. See: kubectl describe memcached pages -n shop'
  - {eval_time: 30m, alertname: MemcachedRouterDown}

- name: slots that are unserved for a moment, and then for good through one router
  interval: 1m
  input_series:
  - series: 'memcached_router_slots{namespace="shop",cache="pages",member="pages-router-a",pod="pages-router-a",state="unserved"}'
    values: 0 512 512 0x6 512x10
  - series: 'memcached_router_slots{namespace="shop",cache="pages",member="pages-router-b",pod="pages-router-b",state="unserved"}'
    values: 0x20
  - series: 'memcached_router_slots{namespace="shop",cache="pages",member="pages-router-b",pod="pages-router-b",state="served"}'
    values: 1024x20
  alert_rule_test:
  - {eval_time: 5m, alertname: MemcachedSlotsUnserved}
  - eval_time: 14m
    alertname: MemcachedSlotsUnserved
    exp_alerts:
    - exp_labels: {severity: critical, namespace: shop, cache: pages}
      exp_annotations:
        summary: A router finds no member for some keys.
        description: 'A router of cache shop/pages has no member for 512 of the 1024 slots, so their keys miss and their writes fail. See: kubectl describe memcached pages -n shop'

- name: a slow resize that then stops
  interval: 1m
  input_series:
  - series: 'memcached_operator_cache_resizing{namespace="shop",cache="pages"}'
    values: 1x90
  - series: 'memcached_operator_cache_resize_moved_slots{namespace="shop",cache="pages"}'
    values: 0x19 100x19 200x50
  alert_rule_test:
  - {eval_time: 60m, alertname: MemcachedResizeStuck}
  - eval_time: 80m
    alertname: MemcachedResizeStuck
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages}
      exp_annotations:
        summary: A resize makes no progress.
        description: 'Cache shop/pages has moved no slot for 30 minutes, and its Reconciling condition says what it waits for. See: kubectl describe memcached pages -n shop'

- name: a scale-in that is held
  interval: 1m
  input_series:
  - series: 'memcached_operator_cache_resizing{namespace="shop",cache="pages"}'
    values: 1x60
  - series: 'memcached_operator_cache_resize_moved_slots{namespace="shop",cache="pages"}'
    values: 0x60
  - series: 'memcached_operator_cache_condition{namespace="shop",cache="pages",condition="Stalled",reason="ScaleInHeld"}'
    values: 1x60
  alert_rule_test:
  - {eval_time: 50m, alertname: MemcachedResizeStuck}

- name: one router near its connection limit
  interval: 1m
  input_series:
  - series: 'memcached_relay_connections{namespace="shop",cache="pages",member="pages-router-a",pod="pages-router-a"}'
    values: 95x10
  - series: 'memcached_relay_max_connections{namespace="shop",cache="pages",member="pages-router-a",pod="pages-router-a"}'
    values: 100x10
  - series: 'memcached_relay_connections{namespace="shop",cache="pages",member="pages-router-b",pod="pages-router-b"}'
    values: 60x10
  - series: 'memcached_relay_max_connections{namespace="shop",cache="pages",member="pages-router-b",pod="pages-router-b"}'
    values: 100x10
  alert_rule_test:
  - eval_time: 6m
    alertname: MemcachedConnectionLimit
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages, member: pages-router-a}
      exp_annotations:
        summary: A router is near its connection limit.
        description: 'Router shop/pages-router-a holds 95% of its connection limit. Raise spec.maxConnections, or shrink the clients'' pools.'

- name: a failover, where only the cache's pods are scraped
  interval: 1m
  input_series:
  - series: 'memcached_relay_failovers_total{namespace="shop",cache="pages",member="pages-0",pod="pages-0-a"}'
    values: 0x4 1x30
  - series: 'memcached_relay_failovers_total{namespace="shop",cache="pages",member="pages-1",pod="pages-1-a"}'
    values: 0x4 stale
  alert_rule_test:
  - {eval_time: 4m, alertname: MemcachedFailedOver}
  - eval_time: 6m
    alertname: MemcachedFailedOver
    exp_alerts: &failedOver
    - exp_labels: {severity: warning, namespace: shop, cache: pages}
      exp_annotations:
        summary: A member of a cache has failed, and its slots have gone to others.
        description: 'Cache shop/pages has had a failover in the last 15 minutes, and status.lastFailover says why. See: kubectl describe memcached pages -n shop'
  - {eval_time: 21m, alertname: MemcachedFailedOver}

- name: a failover that only the operator counts
  interval: 1m
  input_series:
  - series: 'memcached_operator_cache_failovers_total{namespace="shop",cache="pages",cause="Ended",pod="operator-a"}'
    values: 0x4 1x30
  alert_rule_test:
  - eval_time: 6m
    alertname: MemcachedFailedOver
    exp_alerts: *failedOver

- name: a new leader reports old failovers
  interval: 1m
  input_series:
  - series: 'memcached_operator_cache_failovers_total{namespace="shop",cache="pages",cause="Ended",pod="operator-a"}'
    values: 2x4 stale
  - series: 'memcached_operator_cache_failovers_total{namespace="shop",cache="pages",cause="Ended",pod="operator-b"}'
    values: _x5 2x30
  alert_rule_test:
  - {eval_time: 10m, alertname: MemcachedFailedOver}
