# A job for the scrape_configs of a Prometheus that the Prometheus Operator does not manage. The alerts and the dashboard select on
# the labels that it sets. Do not drop pods that are not ready: a new pod is not ready while a warm handover copies into it.
- job_name: memcached
  kubernetes_sd_configs:
  - role: pod
    selectors: [{role: pod, label: "app.kubernetes.io/managed-by=memcached-operator"}]
  relabel_configs:
  - {action: keep, source_labels: [__meta_kubernetes_pod_container_port_name], regex: "metrics|relay-metrics|router-metrics"}
  - {target_label: namespace, source_labels: [__meta_kubernetes_namespace]}
  - {target_label: pod, source_labels: [__meta_kubernetes_pod_name]}
  - {target_label: cache, source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_instance]}
  - target_label: member
    source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_instance, __meta_kubernetes_pod_label_cache_example_com_member]
    separator: "-"
  - {target_label: member, source_labels: [member, pod], regex: ".*-;(.*)"}   # A router has its pod's name.
