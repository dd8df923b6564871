# More cases like those of alerts.yaml, for the same cache with routers and two copies.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
- name: the whole cache is slow
  interval: 1m
  input_series:
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="0.001"}'
    values: 0+980x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="0.064"}'
    values: 0+980x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="0.128"}'
    values: 0+1000x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="+Inf"}'
    values: 0+1000x30
  - series: 'memcached_router_command_duration_seconds_count{namespace="shop",cache="pages",command="read"}'
    values: 0+1000x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="write",le="0.001"}'
    values: 0+1000x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="write",le="0.064"}'
    values: 0+1000x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="write",le="0.128"}'
    values: 0+1000x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="write",le="+Inf"}'
    values: 0+1000x30
  - series: 'memcached_router_command_duration_seconds_count{namespace="shop",cache="pages",command="write"}'
    values: 0+1000x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="0.001"}'
    values: 0+980x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="0.064"}'
    values: 0+980x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="0.128"}'
    values: 0+1000x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="+Inf"}'
    values: 0+1000x30
  - series: 'memcached_router_member_duration_seconds_count{namespace="shop",cache="pages",ordinal="0"}'
    values: 0+1000x30
  alert_rule_test:
  - {eval_time: 9m, alertname: MemcachedSlow}
  - eval_time: 15m
    alertname: MemcachedSlow
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages, command: read}
      exp_annotations:
        summary: A cache answers slowly.
        description: 'The p99 of a read in cache shop/pages is 96ms. See: kubectl memcached status pages -n shop'
  - {eval_time: 15m, alertname: MemcachedMemberSlow}

- name: one member is slow
  interval: 1m
  input_series:
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="0.001"}'
    values: 0+9980x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="0.064"}'
    values: 0+9980x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="0.128"}'
    values: 0+10000x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="+Inf"}'
    values: 0+10000x30
  - series: 'memcached_router_command_duration_seconds_count{namespace="shop",cache="pages",command="read"}'
    values: 0+10000x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="0.001"}'
    values: 0+9000x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="0.064"}'
    values: 0+9000x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="0.128"}'
    values: 0+9000x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="+Inf"}'
    values: 0+9000x30
  - series: 'memcached_router_member_duration_seconds_count{namespace="shop",cache="pages",ordinal="0"}'
    values: 0+9000x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="1",le="0.001"}'
    values: 0+980x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="1",le="0.064"}'
    values: 0+980x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="1",le="0.128"}'
    values: 0+1000x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="1",le="+Inf"}'
    values: 0+1000x30
  - series: 'memcached_router_member_duration_seconds_count{namespace="shop",cache="pages",ordinal="1"}'
    values: 0+1000x30
  alert_rule_test:
  - {eval_time: 15m, alertname: MemcachedSlow}
  - eval_time: 15m
    alertname: MemcachedMemberSlow
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages, ordinal: "1"}
      exp_annotations:
        summary: A member of a cache answers slowly.
        description: 'The p99 of member shop/pages-1 is 96ms. See: kubectl memcached status pages -n shop'

- name: a few slow requests in an idle cache
  interval: 1m
  input_series:
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="0.001"}'
    values: 0+1x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="0.064"}'
    values: 0+1x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="0.128"}'
    values: 0+2x30
  - series: 'memcached_router_command_duration_seconds_bucket{namespace="shop",cache="pages",command="read",le="+Inf"}'
    values: 0+2x30
  - series: 'memcached_router_command_duration_seconds_count{namespace="shop",cache="pages",command="read"}'
    values: 0+2x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="0.001"}'
    values: 0+1x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="0.064"}'
    values: 0+1x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="0.128"}'
    values: 0+2x30
  - series: 'memcached_router_member_duration_seconds_bucket{namespace="shop",cache="pages",ordinal="0",le="+Inf"}'
    values: 0+2x30
  - series: 'memcached_router_member_duration_seconds_count{namespace="shop",cache="pages",ordinal="0"}'
    values: 0+2x30
  alert_rule_test:
  - {eval_time: 20m, alertname: MemcachedSlow}
  - {eval_time: 20m, alertname: MemcachedMemberSlow}

- name: clients miss, while the members' own reads for their copies hit
  interval: 1m
  input_series:
  - series: 'memcached_router_requests_total{namespace="shop",cache="pages",result="hit"}'
    values: 0+900x70 63600+600x30
  - series: 'memcached_router_requests_total{namespace="shop",cache="pages",result="miss"}'
    values: 0+100x70 7400+400x30
  - series: 'memcached_router_requests_total{namespace="shop",cache="pages",result="write"}'
    values: 0+5000x100
  - series: 'memcached_commands_total{namespace="shop",cache="pages",member="pages-0",command="get",status="hit"}'
    values: 0+9000x100
  alert_rule_test:
  - eval_time: 82m
    alertname: MemcachedHitRateFell
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages}
      exp_annotations:
        summary: A cache's hit rate has fallen.
        description: 'The hit rate of cache shop/pages has fallen to 60%. See: kubectl memcached status pages -n shop'

- name: the second copies are missing
  interval: 1m
  input_series:
  - series: 'memcached_operator_cache_condition{namespace="shop",cache="pages",condition="Protected",reason="MemberDown"}'
    values: 0x4 stale
  - series: 'memcached_operator_cache_condition{namespace="shop",cache="pages",condition="Protected",reason="FillingReplicas"}'
    values: _x5 0x8 stale
  - series: 'memcached_operator_cache_condition{namespace="shop",cache="pages",condition="Protected",reason="Protected"}'
    values: _x14 1x9
  alert_rule_test:
  - {eval_time: 9m, alertname: MemcachedUnprotected}
  - eval_time: 11m
    alertname: MemcachedUnprotected
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages}
      exp_annotations:
        summary: A cache lacks some of its second copies.
        description: 'Cache shop/pages would lose items with a node, and its Protected condition says why. See: kubectl memcached status pages -n shop'
  - {eval_time: 16m, alertname: MemcachedUnprotected}

- name: the second copies fall behind
  interval: 1m
  input_series:
  - series: 'memcached_relay_replica_lag_seconds{namespace="shop",cache="pages",member="pages-0"}'
    values: 0 0 30 0 0 12x10
  alert_rule_test:
  - {eval_time: 8m, alertname: MemcachedCopiesLag}
  - eval_time: 11m
    alertname: MemcachedCopiesLag
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages, member: pages-0}
      exp_annotations:
        summary: The second copies of a member are behind.
        description: 'The second copies of member shop/pages-0 are 12s behind. Give the members more CPU, or raise spec.size.'
