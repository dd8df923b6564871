# Generated from config/ by `make chart`. DO NOT EDIT.

# The operator's image. Caches with TLS, a password or warm handover run their relay from it too.
image:
  repository: example.com/memcached-operator
  tag: "v0.3.0"
  digest: ""
  pullPolicy: IfNotPresent
# For the operator's pods. A cache has its own spec.imagePullSecrets.
imagePullSecrets: []

# The images of caches that name none. A change restarts no cache unless its spec.updatePolicy is Automatic.
relatedImages:
  memcached: docker.io/library/memcached:1.6.45
  exporter: quay.io/prometheus/memcached-exporter:v0.18.0

# The operator serves these namespaces, and gets rights in them only. Empty means all.
watchNamespaces: []

crd:
  # Install and upgrade the Memcached CRD. Helm never deletes it.
  install: true

# One replica leads, and all fail caches over. With one, a cache that shares its node with it takes over a minute.
replicas: 2
# More flags for the manager, such as --zap-log-level=debug.
extraArgs: []
resources:
  limits:
    memory: 512Mi
  requests:
    cpu: 100m
    memory: 64Mi

podLabels: {}
podAnnotations: {}
nodeSelector:
  kubernetes.io/os: linux
affinity: {}
# Different nodes and zones, where there are two.
topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/name: memcached-operator
        control-plane: controller-manager
    matchLabelKeys:
    - pod-template-hash
    maxSkew: 1
    nodeTaintsPolicy: Honor
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: DoNotSchedule
  - labelSelector:
      matchLabels:
        app.kubernetes.io/name: memcached-operator
        control-plane: controller-manager
    matchLabelKeys:
    - pod-template-hash
    maxSkew: 1
    nodeTaintsPolicy: Honor
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
# The caches on a lost node need the operator, so it leaves such a node before they do.
tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 10
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 10
priorityClassName: ""
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  capabilities:
    drop:
    - ALL
  readOnlyRootFilesystem: true
