---
defaultChannel: stable
description: Runs small applications, gives them a Memcached cache, and serves as
  four example controllers.
icon:
  base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+PHJlY3Qgd2lkdGg9IjY0IiBoZWlnaHQ9IjY0IiByeD0iMTIiIGZpbGw9IiMxMjM0M2IiLz48ZyBmaWxsPSIjNWZjOWI4Ij48cmVjdCB4PSIxMyIgeT0iMTMiIHdpZHRoPSIxNiIgaGVpZ2h0PSIxNiIgcng9IjMiLz48cmVjdCB4PSIzNSIgeT0iMTMiIHdpZHRoPSIxNiIgaGVpZ2h0PSIxNiIgcng9IjMiLz48cmVjdCB4PSIxMyIgeT0iMzUiIHdpZHRoPSIxNiIgaGVpZ2h0PSIxNiIgcng9IjMiLz48L2c+PGNpcmNsZSBjeD0iNDMiIGN5PSI0MyIgcj0iNyIgZmlsbD0ibm9uZSIgc3Ryb2tlPSIjNWZjOWI4IiBzdHJva2Utd2lkdGg9IjMiLz48L3N2Zz4=
  mediatype: image/svg+xml
name: workload-operator
schema: olm.package
---
entries:
- name: workload-operator.v0.3.0
  replaces: workload-operator.v0.2.0
  skipRange: <0.3.0
name: candidate
package: workload-operator
schema: olm.channel
---
entries:
- name: workload-operator.v0.3.0
  replaces: workload-operator.v0.2.0
  skipRange: <0.3.0
name: stable
package: workload-operator
schema: olm.channel
---
image: example.com/memcached-operator-workload-bundle:v0.3.0
name: workload-operator.v0.3.0
package: workload-operator
properties:
- type: olm.gvk
  value:
    group: demo.example.com
    kind: MyCRD
    version: v1alpha1
- type: olm.gvk
  value:
    group: omyo.test.io
    kind: OmyoTracker
    version: v1alpha1
- type: olm.gvk
  value:
    group: operator.example.com
    kind: NginxOperator
    version: v1alpha1
- type: olm.gvk
  value:
    group: stable.example.com
    kind: CronTab
    version: v1
- type: olm.gvk.required
  value:
    group: cache.example.com
    kind: Memcached
    version: v1alpha1
- type: olm.package
  value:
    packageName: workload-operator
    version: 0.3.0
- type: olm.package.required
  value:
    packageName: memcached-operator
    versionRange: '>=0.1.0 <1.0.0'
- type: olm.csv.metadata
  value:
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
    apiServiceDefinitions: {}
    crdDescriptions:
      owned:
      - description: CronTab runs an image on a schedule, through a CronJob of the
          same name.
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
        - description: ObservedGeneration is the generation of the spec that this
            status describes.
          displayName: Observed Generation
          path: observedGeneration
        - description: Replicas is the number of pods that are pending or running
            now.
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
        - description: Copies is how many members of the cache to create have each
            item. With 2 the keys survive the loss of a node.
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
        - description: AvailableReplicas is the number of pods that listen on port
            80.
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
        - description: ObservedGeneration is the generation of the spec that this
            status describes.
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
        - description: ObservedGeneration is the generation of the spec that this
            status describes.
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
        - description: History holds the last 20 changes of host or state, oldest
            first.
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
        - description: ObservedGeneration is the generation of the spec that this
            status describes.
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
    labels:
      operatorframework.io/arch.amd64: supported
      operatorframework.io/arch.arm64: supported
      operatorframework.io/arch.ppc64le: supported
      operatorframework.io/arch.s390x: supported
      operatorframework.io/os.linux: supported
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
- image: docker.io/library/nginx:1.25.3
  name: nginx
- image: example.com/memcached-operator-workload-bundle:v0.3.0
  name: ""
- image: example.com/memcached-operator-workload:v0.3.0
  name: manager
schema: olm.bundle
