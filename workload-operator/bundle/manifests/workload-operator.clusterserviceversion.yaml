apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: |-
      [
        {
          "apiVersion": "demo.example.com/v1alpha1",
          "kind": "MyCRD",
          "metadata": {
            "name": "shop"
          },
          "spec": {
            "cache": {
              "size": 2
            },
            "replicas": 2
          }
        },
        {
          "apiVersion": "omyo.test.io/v1alpha1",
          "kind": "OmyoTracker",
          "metadata": {
            "name": "billing-db"
          },
          "spec": {
            "hostNode": "worker-1",
            "vmName": "billing-db",
            "vmState": "Running"
          }
        },
        {
          "apiVersion": "operator.example.com/v1alpha1",
          "kind": "NginxOperator",
          "metadata": {
            "name": "web"
          },
          "spec": {
            "port": 8082,
            "replicas": 3
          }
        },
        {
          "apiVersion": "stable.example.com/v1",
          "kind": "CronTab",
          "metadata": {
            "name": "tick"
          },
          "spec": {
            "cronSpec": "*/5 * * * *",
            "image": "docker.io/library/busybox:1.37",
            "replicas": 2
          }
        }
      ]
    capabilities: Basic Install
    categories: Application Runtime
    containerImage: example.com/memcached-operator-workload:v0.3.0
    createdAt: "2026-12-25T00:00:00Z"
    description: Runs small applications, gives them a Memcached cache, and serves
      as four example controllers.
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
  name: workload-operator.v0.3.0
  namespace: placeholder
spec:
  apiservicedefinitions: {}
  cleanup:
    enabled: false
  customresourcedefinitions:
    owned:
    - description: CronTab runs an image on a schedule, through a CronJob of the same
        name.
      displayName: CronTab
      kind: CronTab
      name: crontabs.stable.example.com
      resources:
      - kind: CronJob
        name: ""
        version: v1
      - kind: Event
        name: ""
        version: v1
      - kind: Job
        name: ""
        version: v1
      - kind: Pod
        name: ""
        version: v1
      specDescriptors:
      - description: |-
          CronSpec is the schedule, in the time zone of kube-controller-manager: minute,
          hour, day of month, month and day of week, or a word such as @hourly.
          A run is put off while the one before it goes on.
        displayName: Schedule
        path: cronSpec
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Image is what to run, with its own command and user.
        displayName: Image
        path: image
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: |-
          Replicas is the number of pods in each run. They start together, find their
          number in JOB_COMPLETION_INDEX, and are not retried.
        displayName: Replicas
        path: replicas
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled. They say whether runs can
          start; lastRun says how one ended.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: LastRun is the run that started last.
        displayName: Last Run
        path: lastRun
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Replicas is the number of pods that are pending or running now.
        displayName: Replicas
        path: replicas
        x-descriptors:
        - urn:alm:descriptor:text
      version: v1
    - description: |-
        MyCRD is an application that listens on port 80, with an optional cache.
        It runs as the Deployment NAME-deploy.
      displayName: Application
      kind: MyCRD
      name: mycrds.demo.example.com
      resources:
      - kind: Deployment
        name: ""
        version: v1
      - kind: Event
        name: ""
        version: v1
      - kind: Memcached
        name: ""
        version: v1alpha1
      - kind: Pod
        name: ""
        version: v1
      specDescriptors:
      - description: |-
          Cache gives the pods a Memcached's addresses in MEMCACHED_SERVERS, separated
          by commas. When the list changes, a rolling update replaces the pods.
        displayName: Cache
        path: cache
      - description: Copies is how many members of the cache to create have each item.
          With 2 the keys survive the loss of a node.
        displayName: Copies
        path: cache.copies
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Name is an existing Memcached in this namespace. It is never
          changed or deleted.
        displayName: Name
        path: cache.name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: |-
          Router gives the cache to create one address, so that a change of its
          size loses no key and replaces none of the application's pods.
        displayName: Router
        path: cache.router
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: |-
          Size is the number of members of the cache to create. Without it the cache
          starts with one, and you can scale the Memcached itself.
        displayName: Size
        path: cache.size
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: |-
          Image is the application, nginx:1.25.3 by default. It runs as the user
          that it names, and is available once it listens on port 80.
        displayName: Image
        path: image
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Replicas is the number of pods.
        displayName: Replicas
        path: replicas
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:podCount
      statusDescriptors:
      - description: AvailableReplicas is the number of pods that listen on port 80.
        displayName: Available Replicas
        path: availableReplicas
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:podCount
      - description: CacheServers is the server list that new pods are given.
        displayName: Cache Servers
        path: cacheServers
      - description: Conditions are Ready, Reconciling and Stalled. They cover the
          cache too.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: Image is spec.image, or the default in its place.
        displayName: Image
        path: image
        x-descriptors:
        - urn:alm:descriptor:text
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      version: v1alpha1
    - description: NginxOperator is a set of nginx servers behind a Service of the
        same name.
      displayName: Nginx
      kind: NginxOperator
      name: nginxoperators.operator.example.com
      resources:
      - kind: Deployment
        name: ""
        version: v1
      - kind: Event
        name: ""
        version: v1
      - kind: Pod
        name: ""
        version: v1
      - kind: Service
        name: ""
        version: v1
      specDescriptors:
      - description: ForceRedeploy is any text. A change replaces the pods.
        displayName: Force Redeploy
        path: forceRedeploy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Port is where the pods and the Service answer. A change replaces
          the pods.
        displayName: Port
        path: port
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Replicas is the number of pods.
        displayName: Replicas
        path: replicas
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:podCount
      statusDescriptors:
      - description: AvailableReplicas is the number of pods that answer HTTP requests.
        displayName: Available Replicas
        path: availableReplicas
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:podCount
      - description: Conditions are Ready, Reconciling, Stalled and OperatorDegraded.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      version: v1alpha1
    - description: |-
        OmyoTracker records where a virtual machine is said to run. It neither starts
        nor inspects the machine.
      displayName: VM Tracker
      kind: OmyoTracker
      name: omyotrackers.omyo.test.io
      resources:
      - kind: Event
        name: ""
        version: v1
      specDescriptors:
      - description: HostNode is the name of the Node that hosts it. Leave it out
          while there is none.
        displayName: Host Node
        path: hostNode
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes:Node
      - description: VMName is the machine's name.
        displayName: VM Name
        path: vmName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: VMState is its state in your hypervisor's words, such as Running
          or "shut off".
        displayName: VM State
        path: vmState
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled. A host that is missing or
          not ready makes Ready false.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: History holds the last 20 changes of host or state, oldest first.
        displayName: History
        path: history
      - description: NodeExists says whether the cluster has a Node named spec.hostNode.
        displayName: Node Exists
        path: nodeExists
        x-descriptors:
        - urn:alm:descriptor:text
      - description: NodeReady says whether that Node is ready.
        displayName: Node Ready
        path: nodeReady
        x-descriptors:
        - urn:alm:descriptor:text
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      version: v1alpha1
    required:
    - description: The cache that a MyCRD creates or names.
      displayName: Memcached
      kind: Memcached
      name: memcacheds.cache.example.com
      version: v1alpha1
  description: |
    The companion of the Memcached Operator, which OLM installs with it. It serves four small kinds that you may know
    from the Kubernetes and Operator SDK tutorials.

    * **MyCRD** runs an application on port 80. With `spec.cache` it creates a Memcached or names one, and keeps the
      server list in the pods' `MEMCACHED_SERVERS` current.
    * **NginxOperator** runs nginx on the port that you choose, behind a Service.
    * **CronTab** runs an image on a schedule, and reports the last run.
    * **OmyoTracker** records where a virtual machine is said to run, and whether that Node is ready.

    Each repairs what it owns, leaves other objects alone, and names the cause of a stuck pod in its `Ready` condition.
  displayName: Workload Operator
  icon:
  - base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+PHJlY3Qgd2lkdGg9IjY0IiBoZWlnaHQ9IjY0IiByeD0iMTIiIGZpbGw9IiMxMjM0M2IiLz48ZyBmaWxsPSIjNWZjOWI4Ij48cmVjdCB4PSIxMyIgeT0iMTMiIHdpZHRoPSIxNiIgaGVpZ2h0PSIxNiIgcng9IjMiLz48cmVjdCB4PSIzNSIgeT0iMTMiIHdpZHRoPSIxNiIgaGVpZ2h0PSIxNiIgcng9IjMiLz48cmVjdCB4PSIxMyIgeT0iMzUiIHdpZHRoPSIxNiIgaGVpZ2h0PSIxNiIgcng9IjMiLz48L2c+PGNpcmNsZSBjeD0iNDMiIGN5PSI0MyIgcj0iNyIgZmlsbD0ibm9uZSIgc3Ryb2tlPSIjNWZjOWI4IiBzdHJva2Utd2lkdGg9IjMiLz48L3N2Zz4=
    mediatype: image/svg+xml
  install:
    spec:
      clusterPermissions:
      - rules:
        - apiGroups:
          - ""
          resources:
          - nodes
          - pods
          verbs:
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - services
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - apps
          resources:
          - deployments
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - batch
          resources:
          - cronjobs
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - batch
          resources:
          - jobs
          verbs:
          - delete
          - list
          - watch
        - apiGroups:
          - cache.example.com
          resources:
          - memcacheds
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - demo.example.com
          resources:
          - mycrds
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - demo.example.com
          resources:
          - mycrds/finalizers
          - mycrds/status
          verbs:
          - update
        - apiGroups:
          - events.k8s.io
          resources:
          - events
          verbs:
          - create
          - list
          - patch
        - apiGroups:
          - omyo.test.io
          resources:
          - omyotrackers
          verbs:
          - list
          - watch
        - apiGroups:
          - omyo.test.io
          resources:
          - omyotrackers/status
          verbs:
          - update
        - apiGroups:
          - operator.example.com
          resources:
          - nginxoperators
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - operator.example.com
          resources:
          - nginxoperators/finalizers
          - nginxoperators/status
          verbs:
          - update
        - apiGroups:
          - stable.example.com
          resources:
          - crontabs
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - stable.example.com
          resources:
          - crontabs/finalizers
          - crontabs/status
          verbs:
          - update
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
        serviceAccountName: workload-operator-controller-manager
      deployments:
      - label:
          app.kubernetes.io/name: workload-operator
          control-plane: controller-manager
        name: workload-operator-controller-manager
        spec:
          replicas: 1
          selector:
            matchLabels:
              app.kubernetes.io/name: workload-operator
              control-plane: controller-manager
          strategy: {}
          template:
            metadata:
              annotations:
                kubectl.kubernetes.io/default-container: manager
              labels:
                app.kubernetes.io/name: workload-operator
                control-plane: controller-manager
            spec:
              containers:
              - args:
                - --leader-elect
                - --health-probe-bind-address=:8081
                - --metrics-bind-address=:8443
                command:
                - /workload-operator
                env:
                - name: RELATED_IMAGE_NGINX
                  value: docker.io/library/nginx:1.25.3
                image: example.com/memcached-operator-workload:v0.3.0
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
                    cpu: 10m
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
              serviceAccountName: workload-operator-controller-manager
              terminationGracePeriodSeconds: 30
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
          - workload-operator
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
        serviceAccountName: workload-operator-controller-manager
    strategy: deployment
  installModes:
  - supported: false
    type: OwnNamespace
  - supported: false
    type: SingleNamespace
  - supported: false
    type: MultiNamespace
  - supported: true
    type: AllNamespaces
  keywords:
  - memcached
  - nginx
  - cron
  - example
  links:
  - name: Source and manual
    url: https://example.com/memcached-operator
  maintainers:
  - email: memcached-operator@example.com
    name: The memcached-operator project
  maturity: alpha
  minKubeVersion: 1.30.0
  provider:
    name: The memcached-operator project
    url: https://example.com/memcached-operator
  relatedImages:
  - image: example.com/memcached-operator-workload:v0.3.0
    name: manager
  - image: docker.io/library/nginx:1.25.3
    name: nginx
  version: 0.3.0
