apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: |-
      [
        {
          "apiVersion": "cache.example.com/v1alpha1",
          "kind": "Memcached",
          "metadata": {
            "name": "memcached-sample"
          },
          "spec": {
            "containerPort": 11211,
            "memory": "64Mi",
            "size": 3
          }
        },
        {
          "apiVersion": "cache.example.com/v1alpha1",
          "kind": "Memcached",
          "metadata": {
            "name": "memcached-with-autoscaling"
          },
          "spec": {
            "autoscaling": {
              "maxSize": 6,
              "retentionSeconds": 3600
            },
            "memory": "64Mi",
            "router": {
              "enabled": true
            },
            "size": 2
          }
        },
        {
          "apiVersion": "cache.example.com/v1alpha1",
          "kind": "Memcached",
          "metadata": {
            "name": "memcached-with-router"
          },
          "spec": {
            "memory": "64Mi",
            "router": {
              "enabled": true,
              "replicas": 2
            },
            "size": 3
          }
        }
      ]
    capabilities: Deep Insights
    categories: Database
    containerImage: example.com/memcached-operator:v0.3.0
    createdAt: "2026-12-25T00:00:00Z"
    description: Runs memcached caches that can keep their items through rollouts
      and resizes, and size themselves.
    features.operators.openshift.io/disconnected: "false"
    features.operators.openshift.io/fips-compliant: "false"
    features.operators.openshift.io/proxy-aware: "false"
    features.operators.openshift.io/tls-profiles: "false"
    features.operators.openshift.io/token-auth-aws: "false"
    features.operators.openshift.io/token-auth-azure: "false"
    features.operators.openshift.io/token-auth-gcp: "false"
    operatorframework.io/suggested-namespace: memcached-operator-system
    operators.operatorframework.io/builder: operator-sdk-v1.42.0
    operators.operatorframework.io/project_layout: go.kubebuilder.io/v4
    repository: https://example.com/memcached-operator
    support: The memcached-operator project
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/arch.ppc64le: supported
    operatorframework.io/arch.s390x: supported
    operatorframework.io/os.linux: supported
  name: memcached-operator.v0.3.0
  namespace: placeholder
spec:
  apiservicedefinitions: {}
  cleanup:
    enabled: false
  customresourcedefinitions:
    owned:
    - description: |-
        Memcached is a cache: a set of memcached servers, called members, that each
        keep one IP address and DNS name for as long as they exist.
      displayName: Memcached
      kind: Memcached
      name: memcacheds.cache.example.com
      resources:
      - kind: ConfigMap
        name: ""
        version: v1
      - kind: ControllerRevision
        name: ""
        version: v1
      - kind: Deployment
        name: ""
        version: v1
      - kind: EndpointSlice
        name: ""
        version: v1
      - kind: Event
        name: ""
        version: v1
      - kind: NetworkPolicy
        name: ""
        version: v1
      - kind: Pod
        name: ""
        version: v1
      - kind: PodDisruptionBudget
        name: ""
        version: v1
      - kind: Secret
        name: ""
        version: v1
      - kind: Service
        name: ""
        version: v1
      specDescriptors:
      - description: |-
          Size is the number of members. With a router the members move the keys, warm. Without one
          the clients do, and resizePolicy applies. Scaling in removes the highest members.
        displayName: Size
        path: size
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:podCount
      - description: |-
          Memory is each member's room for items, from 2Mi to 4Ti, rounded down to
          whole mebibytes. The container gets more than this: see resources.
        displayName: Memory
        path: memory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: WarmHandover copies a member's items to its replacement pod.
        displayName: Warm Handover
        path: warmHandover
      - description: Enabled turns the handover on. Turning it on or off replaces
          the pods cold.
        displayName: Enabled
        path: warmHandover.enabled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: |-
          LingerSeconds is how long a replaced pod keeps forwarding to its
          successor. For clients that use SRV names, it should cover their refresh
          period and 35 s more.
        displayName: Linger Seconds
        path: warmHandover.lingerSeconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Router gives the cache one address, behind which members move
          keys warm when size changes.
        displayName: Router
        path: router
      - description: Enabled adds the routers and warm handover. A change that would
          empty the cache waits for acceptEmptyCache.
        displayName: Enabled
        path: router.enabled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: |-
          Replicas is the number of routers, until a HorizontalPodAutoscaler or anybody else scales the Deployment
          NAME-router. A change sets that number again, and restarts nothing.
        displayName: Replicas
        path: router.replicas
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: |-
          ScaleInPolicy says what happens when the items would not fit a lower size, or a second copy.
          KeepItems holds the change. Evict goes on and loses what has no room. A change restarts nothing.
        displayName: Scale In Policy
        path: router.scaleInPolicy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:KeepItems
        - urn:alm:descriptor:com.tectonic.ui:select:Evict
      - description: Resources of each router. What you leave out is derived from
          maxConnections and maxItemSize.
        displayName: Resources
        path: router.resources
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:resourceRequirements
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          TopologySpreadConstraints replace the routers' default, a soft spread over
          zones. One with no labelSelector counts this cache's routers.
        displayName: Topology Spread Constraints
        path: router.topologySpreadConstraints
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: DisruptionBudget bounds how many routers a drain evicts at once.
          A single router has none. A change restarts nothing.
        displayName: Disruption Budget
        path: router.disruptionBudget
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          DrainSeconds is how long a terminating router serves on before it closes its
          clients. It should cover the time that a load balancer takes to drop the pod.
        displayName: Drain Seconds
        path: router.drainSeconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: PodAnnotations are added to the routers' pods, and win over those
          of spec.podAnnotations.
        displayName: Pod Annotations
        path: router.podAnnotations
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: PodLabels are added to the routers' pods, and win over those
          of spec.podLabels.
        displayName: Pod Labels
        path: router.podLabels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          Autoscaling lets the cache size itself between size and memory, as the floor, and a
          ceiling. Adding it replaces the members, warm, as does a change of the chosen memory. Once it is
          removed, the cache goes back to the floor when its items fit there.
        displayName: Autoscaling
        path: autoscaling
      - description: MaxSize is the most members, for a cache with a router.
        displayName: Max Size
        path: autoscaling.maxSize
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: MaxMemory is the most memory for each member, for a cache with
          warm handover and no router.
        displayName: Max Memory
        path: autoscaling.maxMemory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: RetentionSeconds is how long an unused item should survive. The
          cache grows when it evicts younger ones.
        displayName: Retention Seconds
        path: autoscaling.retentionSeconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: ScaleDownDelaySeconds is how long memory must be spare, or a
          step up find no room, before it is given back.
        displayName: Scale Down Delay Seconds
        path: autoscaling.scaleDownDelaySeconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: TLS encrypts clients' connections, on containerPort. {} is enough.
        displayName: TLS
        path: tls
      - description: |-
          SecretName names a Secret in this namespace with tls.crt and tls.key. Without
          it, the operator makes and renews a CA and a certificate.
        displayName: Certificate Secret
        path: tls.secretName
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes:Secret
      - description: |-
          ClientCASecretName names a Secret with ca.crt, and may equal secretName.
          When set, TLS clients must show a certificate that it signed.
        displayName: Client CA Secret
        path: tls.clientCASecretName
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes:Secret
      - description: |-
          AllowPlaintext also admits clients without TLS, and so without a
          certificate, on the same port, while they move over.
        displayName: Allow Plaintext
        path: tls.allowPlaintext
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: CertificateKey is the certificate's key in secretName, if it
          is not tls.crt.
        displayName: Certificate Key
        path: tls.certificateKey
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: PrivateKeyKey is the private key's key in secretName, if it is
          not tls.key.
        displayName: Private Key Key
        path: tls.privateKeyKey
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: ClientCAKey is the authority's key in clientCASecretName, if
          it is not ca.crt.
        displayName: Client CA Key
        path: tls.clientCAKey
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Auth makes clients log in with a user name and password. {} is
          enough.
        displayName: Authentication
        path: auth
      - description: |-
          SecretName names a Secret in this namespace with username and password,
          and optionally previous-password, which is accepted too. Without it, the
          operator makes a login, and puts it in the binding.
        displayName: Login Secret
        path: auth.secretName
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes:Secret
      - description: AllowAnonymous also admits clients that do not log in, while
          they move over.
        displayName: Allow Anonymous
        path: auth.allowAnonymous
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Username is the user name, for a made login or a Secret that
          holds only the password.
        displayName: Username
        path: auth.username
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: UsernameKey is the user name's key in the Secret, if it is not
          username.
        displayName: Username Key
        path: auth.usernameKey
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: PasswordKey is the password's key in the Secret, if it is not
          password.
        displayName: Password Key
        path: auth.passwordKey
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Monitoring adds the Prometheus exporter to each pod.
        displayName: Monitoring
        path: monitoring
      - description: Enabled adds the exporter. Its failure takes no member out of
          service.
        displayName: Enabled
        path: monitoring.enabled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Alerts can be set to false to have no PrometheusRule. A change
          restarts nothing.
        displayName: Alerts
        path: monitoring.alerts
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: |-
          Labels are added to the PodMonitor and PrometheusRule, so that your
          Prometheus selects them. A change restarts nothing.
        displayName: Labels
        path: monitoring.labels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          Image of memcached_exporter. The default is the official one that this
          operator was released with.
        displayName: Image
        path: monitoring.image
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Resources of the exporter. The defaults are 10m of CPU and 48Mi
          of memory.
        displayName: Resources
        path: monitoring.resources
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          ClientNamespaces are the namespaces, besides the cache's own, whose pods may connect. ["*"] admits
          everybody. Without it or networkPolicy, a cache that has no login admits its own namespace only.
          A change restarts nothing.
        displayName: Client Namespaces
        path: clientNamespaces
      - description: |-
          NetworkPolicy, when present, admits only the peers that it lists.
          A change restarts nothing.
        displayName: Network Policy
        path: networkPolicy
      - description: Extstore adds a disk tier, which takes the values that memory
          has no room for.
        displayName: Disk Tier (extstore)
        path: extstore
      - description: Size is each member's room on disk, from 1Gi to 64Ti. Keys stay
          in memory.
        displayName: Size
        path: extstore.size
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: |-
          StorageClassName asks for an ephemeral volume of this class. Without it
          the tier is an emptyDir on the node's disk, and the pod requests that much ephemeral-storage.
        displayName: Storage Class
        path: extstore.storageClassName
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes:StorageClass
      - description: |-
          MaxConnections is the number of clients that each member, or each router, can hold at
          once. The node's limit on open files must allow it.
        displayName: Max Connections
        path: maxConnections
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: |-
          MaxItemSize bounds one item: its value, its key and some 60 bytes more.
          It is a multiple of 512Ki, at most 1Gi and at most half of memory.
        displayName: Max Item Size
        path: maxItemSize
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Threads is the number of memcached's worker threads, and the
          most event loops that its relay runs.
        displayName: Threads
        path: threads
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: |-
          Resources of the memcached container. What you leave out is derived, to hold a full cache and its
          clients' buffers.
        displayName: Resources
        path: resources
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:resourceRequirements
      - description: |-
          ContainerPort is the port of every member's pod and Service. It cannot
          change after creation, because clients hash on it.
        displayName: Port
        path: containerPort
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: 'Service shapes the Services that clients use: each member''s,
          or the routers''. A change restarts nothing.'
        displayName: Service
        path: service
      - description: |-
          DisruptionBudget lets a drain evict one member at a time. A cache of fewer
          than two members has none. A change restarts nothing.
        displayName: Disruption Budget
        path: disruptionBudget
      - description: Enabled can be set to false to have no budget.
        displayName: Enabled
        path: disruptionBudget.enabled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: |-
          StuckAfterSeconds is how long a member that is down may hold up a drain.
          After that the budget leaves it out, and one more member may go.
        displayName: Stuck After Seconds
        path: disruptionBudget.stuckAfterSeconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: |-
          MinReadySeconds is the wait between two members in a rollout, in which
          the replaced one fills up again. A change restarts nothing.
        displayName: Min Ready Seconds
        path: minReadySeconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: |-
          UpdatePolicy is for an upgraded operator's newer pod template. Manual waits for acceptUpdate, or a
          change that replaces the pods. Automatic rolls it out. Warm and routed caches take a required update
          under either.
        displayName: Update Policy
        path: updatePolicy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Manual
        - urn:alm:descriptor:com.tectonic.ui:select:Automatic
      - description: |-
          AcceptUpdate takes one update: set it to status.availableUpdate. Any other
          value does nothing. Removing it during that rollout goes back.
        displayName: Accept Update
        path: acceptUpdate
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: |-
          AcceptEmptyCache lets one change of router.enabled empty the cache: set it to
          status.routerChange.token. Any other value does nothing.
        displayName: Accept Empty Cache
        path: acceptEmptyCache
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: |-
          Paused stops rollouts, scaling and repairs, but not failovers or the status. A change restarts
          nothing.
        displayName: Paused
        path: paused
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: |-
          ResizePolicy is for a cache with no router, where a resize could bring back old copies of keys.
          Flush first empties the members that have some. Keep is only for values that never change. A change
          restarts nothing.
        displayName: Resize Policy
        path: resizePolicy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Flush
        - urn:alm:descriptor:com.tectonic.ui:select:Keep
      - description: |-
          Copies is how many members have each item. With 2 the keys survive the loss of a node,
          and the cache holds half as much. A change restarts nothing.
        displayName: Copies
        path: router.copies
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: |-
          FailoverAfterSeconds is how long a member may go unheard before it is dropped. Writes
          are back after about twice that. A change restarts nothing.
        displayName: Failover After Seconds
        path: router.failoverAfterSeconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MoveIn has a new cache with a router take over from another memcached,
          with its items.
        displayName: Move In
        path: moveIn
      - description: Address is the source's HOST:PORT. Only the cache's members connect
          to it.
        displayName: Address
        path: moveIn.address
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Switched says that no client uses the source any more. The items
          then move, and there is no way back.
        displayName: Switched
        path: moveIn.switched
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: AuthSecretName names a Secret with the source's username and
          password.
        displayName: Auth Secret Name
        path: moveIn.authSecretName
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes:Secret
      - description: CASecretName names a Secret whose ca.crt signed the source's
          certificate, and turns TLS on.
        displayName: CA Secret
        path: moveIn.caSecretName
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes:Secret
      - description: ServerName is the name in that certificate, if it is not the
          address's host.
        displayName: Server Name
        path: moveIn.serverName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: |-
          Affinity of the pods. Unless it has a podAntiAffinity, members prefer
          different nodes.
        displayName: Affinity
        path: affinity
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: CommonAnnotations are added to the same objects. A change restarts
          nothing.
        displayName: Common Annotations
        path: commonAnnotations
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          CommonLabels are added to every object that the operator creates for the cache.
          A change restarts nothing, so the pods do not get them: see podLabels.
        displayName: Common Labels
        path: commonLabels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Env is the environment of the memcached container.
        displayName: Env
        path: env
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          ExtraArgs are tuning flags for memcached, such as ["-R", "50"] or
          ["-o track_sizes"]. Only flags with which it is sure to start are accepted,
          in their short or long form: -v, -vv, -vvv, -A, -C, -F, -M, -W, -X, -r, -D,
          -R, -b, -f (1.05 to 2), -n (48 to 999), -B (auto or ascii), and -o with
          modern, track_sizes, no_hashexpand; maxconns_fast, lru_crawler,
          lru_maintainer, slab_reassign and slab_automove, or their no_ forms;
          slab_automove_window (3 to 999), slab_automove_ratio, slab_automove_freeratio
          and ext_max_frag (between 0 and 1), lru_crawler_sleep, lru_crawler_tocrawl,
          hashpower (16 to 29), hash_algorithm, hot_lru_pct and warm_lru_pct (1 to 40),
          hot_max_factor, warm_max_factor, temporary_ttl, idle_timeout,
          watcher_logbuf_size and worker_logbuf_size (64 to 256), ext_item_size,
          ext_item_age, ext_low_ttl, ext_recache_rate, ext_compact_under,
          ext_drop_under, ext_max_sleep, ext_threads (1 to 16) or ext_drop_unread.
        displayName: Extra Args
        path: extraArgs
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          ExtraContainers run beside memcached, exactly as written. One that is not
          ready takes its member out of service.
        displayName: Extra Containers
        path: extraContainers
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: ExtraVolumeMounts mount extraVolumes in the memcached container.
        displayName: Extra Volume Mounts
        path: extraVolumeMounts
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: ExtraVolumes are added to the pods.
        displayName: Extra Volumes
        path: extraVolumes
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          Image is memcached's image. Its entrypoint must take memcached's flags.
          It must be 1.6.0 or later, and 1.6.18 or later to hand over warm.
          The default is the official image that this operator was released with.
        displayName: Image
        path: image
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: ImagePullPolicy applies to the containers that the operator adds.
        displayName: Image Pull Policy
        path: imagePullPolicy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:imagePullPolicy
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: ImagePullSecrets name the Secrets with which images are pulled.
        displayName: Image Pull Secrets
        path: imagePullSecrets
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: InitContainers run, exactly as written, before memcached starts.
        displayName: Init Containers
        path: initContainers
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          LivenessProbe restarts a memcached that hangs. It is on by default, unless image names another than the
          official one, which may have no shell.
        displayName: Liveness Probe
        path: livenessProbe
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: NodeSelector keeps the pods on nodes with these labels.
        displayName: Node Selector
        path: nodeSelector
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: PodAnnotations are added to the pods.
        displayName: Pod Annotations
        path: podAnnotations
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: PodLabels are added to the pods. The operator's own labels cannot
          be set.
        displayName: Pod Labels
        path: podLabels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          PodSecurityContext of the pods. What you leave out is filled in to pass
          the restricted Pod Security level. User, group and fsGroup are 11211,
          except on OpenShift, which picks its own.
        displayName: Pod Security Context
        path: podSecurityContext
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: PriorityClassName of the pods.
        displayName: Priority Class Name
        path: priorityClassName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          RelayResources are the resources of the relay container, which is added by
          warmHandover, router, tls and auth. What you leave out is derived.
        displayName: Relay Resources
        path: relayResources
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          SecurityContext of the containers that the operator adds. What you leave
          out is filled in: no privilege escalation, no capabilities, a read-only root.
        displayName: Security Context
        path: securityContext
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: ServiceAccountName of the pods. Its token is never mounted.
        displayName: Service Account Name
        path: serviceAccountName
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes:ServiceAccount
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          Tolerations of the pods. Unless they say otherwise, a pod is replaced 30 s
          after its node is marked not-ready or unreachable.
        displayName: Tolerations
        path: tolerations
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: |-
          TopologySpreadConstraints replace the default, a soft spread over zones.
          One with no labelSelector counts this cache's pods.
        displayName: Topology Spread Constraints
        path: topologySpreadConstraints
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      statusDescriptors:
      - description: Members is the number of members that exist.
        displayName: Members
        path: members
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:podCount
      - description: ReadyMembers is the number of members that take writes.
        displayName: Ready Members
        path: readyMembers
        x-descriptors:
        - urn:alm:descriptor:text
      - description: UpdatedMembers is the number of members that have been given
          the current spec.
        displayName: Updated Members
        path: updatedMembers
        x-descriptors:
        - urn:alm:descriptor:text
      - description: |-
          Endpoints are the members' addresses as host:port, ready or not. Give
          clients all of them, in this order. A member is listed once it has a Service.
          A cache with a router has one address.
        displayName: Endpoints
        path: endpoints
      - description: Binding names the Secret that has what applications need, as
          servicebinding.io defines.
        displayName: Binding
        path: binding
      - description: |-
          AvailableUpdate identifies a newer pod template, or the default NetworkPolicy
          for a cache that is older than it. Copy it to spec.acceptUpdate to take that.
        displayName: Available Update
        path: availableUpdate
        x-descriptors:
        - urn:alm:descriptor:text
      - description: Resize is there while a cache with a router changes its size.
        displayName: Resize
        path: resize
      - description: Size is the chosen number of members, with maxSize.
        displayName: Chosen Size
        path: autoscaling.size
        x-descriptors:
        - urn:alm:descriptor:text
      - description: Memory is the chosen memory of each member, with maxMemory.
        displayName: Chosen Memory
        path: autoscaling.memory
        x-descriptors:
        - urn:alm:descriptor:text
      - description: Autoscaling is the size or memory that the autoscaler has chosen.
        displayName: Autoscaling
        path: autoscaling
      - description: |-
          Conditions are Ready, Reconciling, Stalled, UpdateAvailable and AccessRestricted, and
          Protected, MovedIn, Autoscaling, Monitoring and CertificateValid where those features are on.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      version: v1alpha1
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
  displayName: Memcached Operator
  icon:
  - base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+PHJlY3Qgd2lkdGg9IjY0IiBoZWlnaHQ9IjY0IiByeD0iMTIiIGZpbGw9IiMxMjM0M2IiLz48Y2lyY2xlIGN4PSIzMiIgY3k9IjM0IiByPSIxOCIgZmlsbD0ibm9uZSIgc3Ryb2tlPSIjNWZjOWI4IiBzdHJva2Utd2lkdGg9IjMiLz48ZyBmaWxsPSIjNWZjOWI4IiBzdHJva2U9IiMxMjM0M2IiIHN0cm9rZS13aWR0aD0iMiI+PHJlY3QgeD0iMjQiIHk9IjgiIHdpZHRoPSIxNiIgaGVpZ2h0PSIxNiIgcng9IjQiLz48cmVjdCB4PSI4IiB5PSIzNSIgd2lkdGg9IjE2IiBoZWlnaHQ9IjE2IiByeD0iNCIvPjxyZWN0IHg9IjQwIiB5PSIzNSIgd2lkdGg9IjE2IiBoZWlnaHQ9IjE2IiByeD0iNCIvPjwvZz48cGF0aCBkPSJNMzQgMjZsLTggMTFoNWwtMSA4IDgtMTFoLTV6IiBmaWxsPSIjZmZjODU3Ii8+PC9zdmc+Cg==
    mediatype: image/svg+xml
  install:
    spec:
      clusterPermissions:
      - rules:
        - apiGroups:
          - authentication.k8s.io
          resources:
          - tokenreviews
          verbs:
          - create
        - apiGroups:
          - authorization.k8s.io
          resources:
          - subjectaccessreviews
          verbs:
          - create
        serviceAccountName: memcached-operator-controller-manager
      deployments:
      - label:
          app.kubernetes.io/name: memcached-operator
          control-plane: controller-manager
        name: memcached-operator-controller-manager
        spec:
          replicas: 2
          selector:
            matchLabels:
              app.kubernetes.io/name: memcached-operator
              control-plane: controller-manager
          strategy:
            rollingUpdate:
              maxUnavailable: 50%
            type: RollingUpdate
          template:
            metadata:
              annotations:
                kubectl.kubernetes.io/default-container: manager
              labels:
                app.kubernetes.io/name: memcached-operator
                control-plane: controller-manager
            spec:
              containers:
              - args:
                - --leader-elect
                - --health-probe-bind-address=:8081
                - --metrics-bind-address=:8443
                command:
                - /manager
                env:
                - name: WATCH_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['olm.targetNamespaces']
                - name: RELATED_IMAGE_MEMCACHED
                  value: docker.io/library/memcached:1.6.45
                - name: RELATED_IMAGE_EXPORTER
                  value: quay.io/prometheus/memcached-exporter:v0.18.0
                - name: RELATED_IMAGE_RELAY
                  value: example.com/memcached-operator:v0.3.0
                image: example.com/memcached-operator:v0.3.0
                imagePullPolicy: IfNotPresent
                livenessProbe:
                  httpGet:
                    path: /healthz
                    port: probes
                  initialDelaySeconds: 15
                  periodSeconds: 20
                  timeoutSeconds: 5
                name: manager
                ports:
                - containerPort: 8443
                  name: https
                  protocol: TCP
                - containerPort: 8081
                  name: probes
                  protocol: TCP
                readinessProbe:
                  httpGet:
                    path: /readyz
                    port: probes
                  periodSeconds: 5
                  timeoutSeconds: 5
                resources:
                  limits:
                    memory: 512Mi
                  requests:
                    cpu: 100m
                    memory: 64Mi
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                    - ALL
                  readOnlyRootFilesystem: true
                terminationMessagePolicy: FallbackToLogsOnError
              enableServiceLinks: false
              nodeSelector:
                kubernetes.io/os: linux
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              serviceAccountName: memcached-operator-controller-manager
              terminationGracePeriodSeconds: 30
              tolerations:
              - effect: NoExecute
                key: node.kubernetes.io/not-ready
                operator: Exists
                tolerationSeconds: 10
              - effect: NoExecute
                key: node.kubernetes.io/unreachable
                operator: Exists
                tolerationSeconds: 10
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
      permissions:
      - rules:
        - apiGroups:
          - coordination.k8s.io
          resources:
          - leases
          verbs:
          - create
        - apiGroups:
          - coordination.k8s.io
          resourceNames:
          - memcached-operator
          resources:
          - leases
          verbs:
          - get
          - update
        - apiGroups:
          - ""
          resources:
          - events
          verbs:
          - create
          - patch
        - apiGroups:
          - ""
          resources:
          - configmaps
          - secrets
          - services
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - ""
          resources:
          - pods
          verbs:
          - delete
          - list
          - patch
          - watch
        - apiGroups:
          - ""
          resources:
          - resourcequotas
          verbs:
          - list
        - apiGroups:
          - apps
          resources:
          - controllerrevisions
          - deployments
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - cache.example.com
          resources:
          - memcacheds
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - cache.example.com
          resources:
          - memcacheds/finalizers
          verbs:
          - update
        - apiGroups:
          - cache.example.com
          resources:
          - memcacheds/status
          verbs:
          - patch
        - apiGroups:
          - discovery.k8s.io
          resources:
          - endpointslices
          verbs:
          - list
          - watch
        - apiGroups:
          - events.k8s.io
          resources:
          - events
          verbs:
          - create
          - patch
        - apiGroups:
          - monitoring.coreos.com
          resources:
          - podmonitors
          - prometheusrules
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - networking.k8s.io
          resources:
          - networkpolicies
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - policy
          resources:
          - poddisruptionbudgets
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        serviceAccountName: memcached-operator-controller-manager
    strategy: deployment
  installModes:
  - supported: true
    type: OwnNamespace
  - supported: true
    type: SingleNamespace
  - supported: true
    type: MultiNamespace
  - supported: true
    type: AllNamespaces
  keywords:
  - memcached
  - cache
  - key-value
  - in-memory
  links:
  - name: Source and manual
    url: https://example.com/memcached-operator
  - name: Memcached
    url: https://memcached.org
  maintainers:
  - email: memcached-operator@example.com
    name: The memcached-operator project
  maturity: alpha
  minKubeVersion: 1.30.0
  provider:
    name: The memcached-operator project
    url: https://example.com/memcached-operator
  relatedImages:
  - image: example.com/memcached-operator:v0.3.0
    name: manager
  - image: docker.io/library/memcached:1.6.45
    name: memcached
  - image: quay.io/prometheus/memcached-exporter:v0.18.0
    name: exporter
  version: 0.3.0
