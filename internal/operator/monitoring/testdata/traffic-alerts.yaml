# More cases like those of alerts.yaml, about hits and refused clients.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
- name: a new prefix that misses
  interval: 1m
  input_series:
  - series: 'memcached_commands_total{namespace="shop",cache="pages",member="pages-0",command="get",status="hit"}'
    values: 0+900x70 63600+600x90
  - series: 'memcached_commands_total{namespace="shop",cache="pages",member="pages-0",command="get",status="miss"}'
    values: 0+100x70 7400+400x90
  alert_rule_test:
  - {eval_time: 70m, alertname: MemcachedHitRateFell}
  - eval_time: 82m
    alertname: MemcachedHitRateFell
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages}
      exp_annotations:
        summary: A cache's hit rate has fallen.
        description: 'The hit rate of cache shop/pages has fallen to 60%. See: kubectl memcached status pages -n shop'
  - {eval_time: 150m, alertname: MemcachedHitRateFell}

- name: a hit rate that has always been low
  interval: 1m
  input_series:
  - series: 'memcached_commands_total{namespace="shop",cache="pages",member="pages-0",command="get",status="hit"}'
    values: 0+300x90
  - series: 'memcached_commands_total{namespace="shop",cache="pages",member="pages-0",command="get",status="miss"}'
    values: 0+700x90
  alert_rule_test:
  - {eval_time: 85m, alertname: MemcachedHitRateFell}

- name: a trickle of misses at night
  interval: 1m
  input_series:
  - series: 'memcached_commands_total{namespace="shop",cache="pages",member="pages-0",command="get",status="hit"}'
    values: 0+900x70 63000x30
  - series: 'memcached_commands_total{namespace="shop",cache="pages",member="pages-0",command="get",status="miss"}'
    values: 0+100x70 7005+5x30
  alert_rule_test:
  - {eval_time: 85m, alertname: MemcachedHitRateFell}

- name: every login is wrong
  interval: 1m
  input_series:
  - series: 'memcached_relay_refusals_total{namespace="shop",cache="pages",member="pages-0",reason="login"}'
    values: 0x4 60+60x20
  alert_rule_test:
  - {eval_time: 8m, alertname: MemcachedClientsRefused}
  - eval_time: 12m
    alertname: MemcachedClientsRefused
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, cache: pages, reason: login}
      exp_annotations:
        summary: A cache keeps refusing logins or TLS handshakes.
        description: 'Cache shop/pages refuses 60 clients a minute (login). See: kubectl memcached status pages -n shop'

- name: a burst of failed handshakes, and clients at the limit
  interval: 1m
  input_series:
  - series: 'memcached_relay_refusals_total{namespace="shop",cache="pages",member="pages-0",reason="tls"}'
    values: 0x4 500x20
  - series: 'memcached_relay_refusals_total{namespace="shop",cache="pages",member="pages-0",reason="limit"}'
    values: 0+60x24
  alert_rule_test:
  - {eval_time: 6m, alertname: MemcachedClientsRefused}
  - {eval_time: 10m, alertname: MemcachedClientsRefused}
  - {eval_time: 12m, alertname: MemcachedClientsRefused}
