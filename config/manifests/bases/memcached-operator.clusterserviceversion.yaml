# `make bundle` adds the version, Deployment, permissions and examples from config/, and the owned CRD's
# descriptors from the +operator-sdk:csv markers under api/. It takes the publisher from config/publisher.yaml,
# and derives the claims of architectures and of disconnected use from the images.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: memcached-operator.v0.0.0
  namespace: placeholder
  annotations:
    alm-examples: '[]'
    capabilities: Deep Insights
    categories: Database
    containerImage: controller:latest
    createdAt: "2026-12-25T00:00:00Z"
    description: Runs memcached caches that can keep their items through rollouts and resizes, and size themselves.
    operatorframework.io/suggested-namespace: memcached-operator-system
    features.operators.openshift.io/fips-compliant: "false"
    features.operators.openshift.io/proxy-aware: "false"
    features.operators.openshift.io/tls-profiles: "false"
    features.operators.openshift.io/token-auth-aws: "false"
    features.operators.openshift.io/token-auth-azure: "false"
    features.operators.openshift.io/token-auth-gcp: "false"
  labels:
    operatorframework.io/os.linux: supported
spec:
  displayName: Memcached Operator
  description: |
    Runs [memcached](https://memcached.org) caches, each described by one `Memcached` resource.

    Every cache has these:

    * **Stable addresses.** Each member has a Service of its own, whose IP and DNS name outlive its pods.
    * **Paced rollouts.** Members are replaced one at a time. A bad image stops after the first.
    * **Derived memory.** Say how much room items need, and the container is sized to hold a full cache.
    * **Quiet upgrades.** Upgrading the operator restarts no cache, unless the old pods can give a wrong result. The
      condition `UpdateAvailable` reports a newer default image or pod template, and `spec.updatePolicy` decides when it is taken.

    You can turn these on:

    * **Warm handover.** A replacement pod takes over the items of the old one.
    * **A router.** The cache gets one address, and keeps its items when you change its size. Choose this when you create the cache.
    * **Autoscaling.** The cache grows when it evicts recently used items, and shrinks when memory is spare. It needs
      a router or warm handover, but no metrics server.
    * **TLS and passwords**, from Secrets.
    * **Monitoring.** Each member gets an exporter. With the Prometheus Operator, the cache also gets a PodMonitor and alerts.

    ## Connecting

    Create a `Memcached` and wait for its `Ready` condition. Give your client the addresses in `status.endpoints`,
    or the key `servers` of the Secret `NAME-binding`. A cache with a router has one address.

    The plugin `kubectl memcached`, which comes with each release, shows a cache's hit rate, its clients and its hottest keys.

    ## Uninstalling

    Deleting the Subscription and this ClusterServiceVersion leaves every cache serving. Deleting the
    CustomResourceDefinition deletes them all.
  version: 0.0.0
  maturity: alpha
  minKubeVersion: 1.30.0
  keywords: [memcached, cache, key-value, in-memory]
  links:
  - name: Memcached
    url: https://memcached.org
  icon:
  - mediatype: image/svg+xml
    base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+PHJlY3Qgd2lkdGg9IjY0IiBoZWlnaHQ9IjY0IiByeD0iMTIiIGZpbGw9IiMxMjM0M2IiLz48Y2lyY2xlIGN4PSIzMiIgY3k9IjM0IiByPSIxOCIgZmlsbD0ibm9uZSIgc3Ryb2tlPSIjNWZjOWI4IiBzdHJva2Utd2lkdGg9IjMiLz48ZyBmaWxsPSIjNWZjOWI4IiBzdHJva2U9IiMxMjM0M2IiIHN0cm9rZS13aWR0aD0iMiI+PHJlY3QgeD0iMjQiIHk9IjgiIHdpZHRoPSIxNiIgaGVpZ2h0PSIxNiIgcng9IjQiLz48cmVjdCB4PSI4IiB5PSIzNSIgd2lkdGg9IjE2IiBoZWlnaHQ9IjE2IiByeD0iNCIvPjxyZWN0IHg9IjQwIiB5PSIzNSIgd2lkdGg9IjE2IiBoZWlnaHQ9IjE2IiByeD0iNCIvPjwvZz48cGF0aCBkPSJNMzQgMjZsLTggMTFoNWwtMSA4IDgtMTFoLTV6IiBmaWxsPSIjZmZjODU3Ii8+PC9zdmc+Cg==
  installModes:
  - {type: OwnNamespace, supported: true}
  - {type: SingleNamespace, supported: true}
  - {type: MultiNamespace, supported: true}
  - {type: AllNamespaces, supported: true}
  install:
    strategy: deployment
