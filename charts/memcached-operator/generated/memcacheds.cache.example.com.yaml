# Generated from config/ by `make chart`. DO NOT EDIT.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false,ServerSideApply=true
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: memcached-operator
  name: memcacheds.cache.example.com
spec:
  group: cache.example.com
  names:
    kind: Memcached
    listKind: MemcachedList
    plural: memcacheds
    shortNames:
    - mc
    singular: memcached
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.size
      name: Size
      type: integer
    - jsonPath: .status.readyMembers
      name: Ready
      type: integer
    - jsonPath: .status.updatedMembers
      name: Up-to-date
      type: integer
    - jsonPath: .status.memory
      name: Memory
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.findings[0].reason
      name: Finding
      type: string
    - jsonPath: .status.conditions[?(@.type=="Protected")].status
      name: Protected
      priority: 1
      type: string
    - jsonPath: .status.availableUpdate
      name: Update
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Memcached is a cache: a set of memcached servers, called members, that each
          keep one IP address and DNS name for as long as they exist.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: Spec is the cache that you want. Every field is optional.
            properties:
              acceptEmptyCache:
                description: |-
                  AcceptEmptyCache lets one change of router.enabled empty the cache: set it to
                  status.routerChange.token. Any other value does nothing.
                maxLength: 63
                type: string
              acceptUpdate:
                description: |-
                  AcceptUpdate takes one update: set it to status.availableUpdate. Any other
                  value does nothing. Removing it during that rollout goes back.
                maxLength: 63
                type: string
              affinity:
                description: |-
                  Affinity of the pods. Unless it has a podAntiAffinity, members prefer
                  different nodes.
                properties:
                  nodeAffinity:
                    description: Describes node affinity scheduling rules for the pod.
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            preference:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchFields:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                              x-kubernetes-map-type: atomic
                            weight:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                          required:
                          - preference
                          - weight
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      requiredDuringSchedulingIgnoredDuringExecution:
                        properties:
                          nodeSelectorTerms:
                            items:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchFields:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                              x-kubernetes-map-type: atomic
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - nodeSelectorTerms
                        type: object
                        x-kubernetes-map-type: atomic
                    type: object
                  podAffinity:
                    description: Describes pod affinity scheduling rules (e.g. co-locate this pod in the same node, zone, etc. as some other pod(s)).
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            podAffinityTerm:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            weight:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                          required:
                          - podAffinityTerm
                          - weight
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      requiredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-map-type: atomic
                            matchLabelKeys:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            mismatchLabelKeys:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            namespaceSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-map-type: atomic
                            namespaces:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            topologyKey:
                              type: string
                          required:
                          - topologyKey
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  podAntiAffinity:
                    description: Describes pod anti-affinity scheduling rules (e.g. avoid putting this pod in the same node, zone, etc. as some other pod(s)).
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            podAffinityTerm:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            weight:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                          required:
                          - podAffinityTerm
                          - weight
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      requiredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-map-type: atomic
                            matchLabelKeys:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            mismatchLabelKeys:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            namespaceSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-map-type: atomic
                            namespaces:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            topologyKey:
                              type: string
                          required:
                          - topologyKey
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                type: object
              auth:
                description: Auth makes clients log in with a user name and password. {} is enough.
                properties:
                  allowAnonymous:
                    description: AllowAnonymous also admits clients that do not log in, while they move over.
                    type: boolean
                  passwordKey:
                    description: PasswordKey is the password's key in the Secret, if it is not password.
                    maxLength: 253
                    pattern: ^[.]?[-_A-Za-z0-9][-._A-Za-z0-9]*$
                    type: string
                  secretName:
                    description: |-
                      SecretName names a Secret in this namespace with username and password,
                      and optionally previous-password, which is accepted too. Without it, the
                      operator makes a login, and puts it in the binding.
                    maxLength: 253
                    minLength: 1
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  username:
                    description: Username is the user name, for a made login or a Secret that holds only the password.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: a user name holds no spaces, and only ASCII
                      rule: self.matches('^[!-~]*$')
                  usernameKey:
                    description: UsernameKey is the user name's key in the Secret, if it is not username.
                    maxLength: 253
                    pattern: ^[.]?[-_A-Za-z0-9][-._A-Za-z0-9]*$
                    type: string
                type: object
                x-kubernetes-validations:
                - fieldPath: .usernameKey
                  message: 'has no use beside username: remove one of the two'
                  rule: '!has(self.username) || !has(self.usernameKey)'
                - fieldPath: .secretName
                  message: is needed with usernameKey or passwordKey
                  rule: has(self.secretName) || !has(self.usernameKey) && !has(self.passwordKey)
              autoscaling:
                description: |-
                  Autoscaling lets the cache size itself between size and memory, as the floor, and a
                  ceiling. Adding it replaces the members, warm, as does a change of the chosen memory. Once it is
                  removed, the cache goes back to the floor when its items fit there.
                properties:
                  maxMemory:
                    anyOf:
                    - type: integer
                    - type: string
                    description: MaxMemory is the most memory for each member, for a cache with warm handover and no router.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be from 2Mi to 4Ti, with its unit, as in 512Mi or 4Gi
                      rule: 'type(self) == int ? self >= 2097152 && self <= 4398046511104 : isQuantity(self) && !quantity(self).isLessThan(quantity(''2Mi'')) && !quantity(self).isGreaterThan(quantity(''4Ti''))'
                  maxSize:
                    description: MaxSize is the most members, for a cache with a router.
                    format: int32
                    maximum: 64
                    minimum: 1
                    type: integer
                  retentionSeconds:
                    default: 3600
                    description: RetentionSeconds is how long an unused item should survive. The cache grows when it evicts younger ones.
                    format: int32
                    maximum: 604800
                    minimum: 10
                    type: integer
                  scaleDownDelaySeconds:
                    default: 900
                    description: ScaleDownDelaySeconds is how long memory must be spare, or a step up find no room, before it is given back.
                    format: int32
                    maximum: 604800
                    minimum: 10
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: 'needs exactly one ceiling: maxSize for a cache with spec.router, or maxMemory for one with spec.warmHandover'
                  rule: has(self.maxSize) != has(self.maxMemory)
              clientNamespaces:
                description: |-
                  ClientNamespaces are the namespaces, besides the cache's own, whose pods may connect. ["*"] admits
                  everybody. Without it or networkPolicy, a cache that has no login admits its own namespace only.
                  A change restarts nothing.
                items:
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                  - message: must be the name of a namespace, or '*' for all; to select namespaces by a label, use spec.networkPolicy
                    rule: self.matches('^([*]|[a-z0-9]([-a-z0-9]*[a-z0-9])?)$')
                maxItems: 256
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              commonAnnotations:
                additionalProperties:
                  type: string
                description: CommonAnnotations are added to the same objects. A change restarts nothing.
                maxProperties: 64
                type: object
                x-kubernetes-validations:
                - message: a key must be a name of up to 63 letters, digits, '-', '_' and '.', with an optional DNS prefix and '/'
                  rule: self.all(k, k.matches('^([A-Za-z0-9]([-A-Za-z0-9.]{0,251}[A-Za-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                - message: keys under cache.example.com/ are the operator's own
                  rule: '!self.exists(k, k.startsWith(''cache.example.com/''))'
                - message: set spec.service.loadBalancerSourceRanges in place of the annotation load-balancer-source-ranges, which only some of a cache's Services can have
                  optionalOldSelf: true
                  rule: oldSelf.hasValue() || !('service.beta.kubernetes.io/load-balancer-source-ranges' in self)
                - message: set spec.service.loadBalancerSourceRanges in place of the annotation load-balancer-source-ranges, which only some of a cache's Services can have
                  rule: '!(''service.beta.kubernetes.io/load-balancer-source-ranges'' in self) || ''service.beta.kubernetes.io/load-balancer-source-ranges'' in oldSelf'
                - message: 'topology-mode and topology-aware-hints differ: remove topology-aware-hints'
                  optionalOldSelf: true
                  rule: oldSelf.hasValue() || !('service.kubernetes.io/topology-mode' in self && 'service.kubernetes.io/topology-aware-hints' in self && self['service.kubernetes.io/topology-mode'] != self['service.kubernetes.io/topology-aware-hints'])
                - message: 'topology-mode and topology-aware-hints differ: remove topology-aware-hints'
                  rule: '!(''service.kubernetes.io/topology-mode'' in self && ''service.kubernetes.io/topology-aware-hints'' in self && self[''service.kubernetes.io/topology-mode''] != self[''service.kubernetes.io/topology-aware-hints'']) || ''service.kubernetes.io/topology-mode'' in oldSelf && ''service.kubernetes.io/topology-aware-hints'' in oldSelf && oldSelf[''service.kubernetes.io/topology-mode''] != oldSelf[''service.kubernetes.io/topology-aware-hints'']'
                - message: a key's prefix must be a DNS name
                  optionalOldSelf: true
                  rule: oldSelf.hasValue() || !(self.exists(k, k.matches('([.][-.]|-[.]).*/')))
                - message: a key's prefix must be a DNS name
                  rule: '!(self.exists(k, k.matches(''([.][-.]|-[.]).*/''))) || oldSelf.exists(k, k.matches(''([.][-.]|-[.]).*/''))'
              commonLabels:
                additionalProperties:
                  description: LabelValue is the value of a Kubernetes label.
                  maxLength: 63
                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                  type: string
                description: |-
                  CommonLabels are added to every object that the operator creates for the cache.
                  A change restarts nothing, so the pods do not get them: see podLabels.
                maxProperties: 64
                type: object
                x-kubernetes-validations:
                - message: a key must be a name of up to 63 letters, digits, '-', '_' and '.', with an optional DNS prefix and '/'
                  rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                - message: app.kubernetes.io/name, instance and managed-by, pod-template-hash and cache.example.com/* are set for you, and select the pods
                  rule: '!self.exists(k, k.matches(''^(app[.]kubernetes[.]io/(name|instance|managed-by)$|pod-template-hash$|cache[.]example[.]com/)''))'
              containerPort:
                default: 11211
                description: |-
                  ContainerPort is the port of every member's pod and Service. It cannot
                  change after creation, because clients hash on it.
                format: int32
                maximum: 65535
                minimum: 1024
                type: integer
                x-kubernetes-validations:
                - message: cannot change after creation, because clients hash on it; create another cache
                  rule: self == oldSelf
                - message: ports 9150 to 9152 are taken by metrics and handover
                  rule: self < 9150 || self > 9152
              disruptionBudget:
                default: {}
                description: |-
                  DisruptionBudget lets a drain evict one member at a time. A cache of fewer
                  than two members has none. A change restarts nothing.
                properties:
                  enabled:
                    default: true
                    description: Enabled can be set to false to have no budget.
                    type: boolean
                  stuckAfterSeconds:
                    default: 600
                    description: |-
                      StuckAfterSeconds is how long a member that is down may hold up a drain.
                      After that the budget leaves it out, and one more member may go.
                    format: int32
                    maximum: 86400
                    minimum: 1
                    type: integer
                type: object
              env:
                description: Env is the environment of the memcached container.
                items:
                  description: EnvVar represents an environment variable present in a Container.
                  properties:
                    name:
                      description: |-
                        Name of the environment variable.
                        May consist of any printable ASCII characters except '='.
                      type: string
                    value:
                      description: |-
                        Variable references $(VAR_NAME) are expanded
                        using the previously defined environment variables in the container and
                        any service environment variables. If a variable cannot be resolved,
                        the reference in the input string will be unchanged. Double $$ are reduced
                        to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e.
                        "$$(VAR_NAME)" will produce the string literal "$(VAR_NAME)".
                        Escaped references will never be expanded, regardless of whether the variable
                        exists or not.
                        Defaults to "".
                      type: string
                    valueFrom:
                      description: Source for the environment variable's value. Cannot be used if value is not empty.
                      properties:
                        configMapKeyRef:
                          description: Selects a key of a ConfigMap.
                          properties:
                            key:
                              description: |-
                                The key to select from the ConfigMap's Data field.
                                Keys in the BinaryData field are not currently propagated to container env vars.
                              type: string
                            name:
                              default: ""
                              description: |-
                                Name of the referent.
                                This field is effectively required, but due to backwards compatibility is
                                allowed to be empty. Instances of this type with an empty value here are
                                almost certainly wrong.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                            optional:
                              description: Specify whether the ConfigMap or its key must be defined
                              type: boolean
                          required:
                          - key
                          type: object
                          x-kubernetes-map-type: atomic
                        fieldRef:
                          description: |-
                            Selects a field of the pod: supports metadata.name, metadata.namespace, `metadata.labels['<KEY>']`, `metadata.annotations['<KEY>']`,
                            spec.nodeName, spec.serviceAccountName, status.hostIP, status.podIP, status.podIPs.
                          properties:
                            apiVersion:
                              description: Version of the schema the FieldPath is written in terms of, defaults to "v1".
                              type: string
                            fieldPath:
                              description: Path of the field to select in the specified API version.
                              type: string
                          required:
                          - fieldPath
                          type: object
                          x-kubernetes-map-type: atomic
                        fileKeyRef:
                          description: |-
                            FileKeyRef selects a key of the env file.
                            Requires the EnvFiles feature gate to be enabled.
                          properties:
                            key:
                              description: |-
                                The key within the env file. An invalid key will prevent the pod from starting.
                                The keys defined within a source may consist of any printable ASCII characters except '='.
                                During Alpha stage of the EnvFiles feature gate, the key size is limited to 128 characters.
                              type: string
                            optional:
                              default: false
                              description: |-
                                Specify whether the file or its key must be defined. If the file or key
                                does not exist, then the env var is not published.
                                If optional is set to true and the specified key does not exist,
                                the environment variable will not be set in the Pod's containers.

                                If optional is set to false and the specified key does not exist,
                                an error will be returned during Pod creation.
                              type: boolean
                            path:
                              description: |-
                                The path within the volume from which to select the file.
                                Must be relative and may not contain the '..' path or start with '..'.
                              type: string
                            volumeName:
                              description: The name of the volume mount containing the env file.
                              type: string
                          required:
                          - key
                          - path
                          - volumeName
                          type: object
                          x-kubernetes-map-type: atomic
                        resourceFieldRef:
                          description: |-
                            Selects a resource of the container: only resources limits and requests
                            (limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory and requests.ephemeral-storage) are currently supported.
                          properties:
                            containerName:
                              description: 'Container name: required for volumes, optional for env vars'
                              type: string
                            divisor:
                              anyOf:
                              - type: integer
                              - type: string
                              description: Specifies the output format of the exposed resources, defaults to "1"
                              pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                            resource:
                              description: 'Required: resource to select'
                              type: string
                          required:
                          - resource
                          type: object
                          x-kubernetes-map-type: atomic
                        secretKeyRef:
                          description: Selects a key of a secret in the pod's namespace
                          properties:
                            key:
                              description: The key of the secret to select from.  Must be a valid secret key.
                              type: string
                            name:
                              default: ""
                              description: |-
                                Name of the referent.
                                This field is effectively required, but due to backwards compatibility is
                                allowed to be empty. Instances of this type with an empty value here are
                                almost certainly wrong.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                            optional:
                              description: Specify whether the Secret or its key must be defined
                              type: boolean
                          required:
                          - key
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              extraArgs:
                description: |-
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
                items:
                  maxLength: 256
                  type: string
                  x-kubernetes-validations:
                  - message: 'the operator sets this flag: use spec.memory (-m), maxConnections (-c, read_buf_mem_limit), threads (-t), maxItemSize (-I) or containerPort (-p)'
                    rule: '!self.matches(''(^|[[:space:]])(-[mctIp]|--(memory-limit|conn-limit|threads|max-item-size|port))|read_buf_mem_limit'')'
                  - message: 'the operator sets this up: use spec.auth (-S, -Y), spec.tls (-Z, ssl_*) or spec.extstore (ext_path and its sizes)'
                    rule: '!self.matches(''(^|[[:space:]])(-[SYZ]|--(enable-sasl|auth-file|enable-ssl))|ssl_|ext_(path|page_size|wbuf_size)'')'
                  - message: 'the operator decides where memcached listens and how it runs: remove -l, -U, -s, -a, -d and -u'
                    rule: '!self.matches(''(^|[[:space:]])(-[lUsadu]|--(listen(=| |$)|udp-port|unix-|daemon|user))'')'
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: 'a flag or value is not accepted: `kubectl explain memcached.spec.extraArgs` lists the flags, options and values that are'
                  messageExpression: '''"%s" is not accepted: `kubectl explain memcached.spec.extraArgs` lists the flags, options and values that are''.format([(self.join('' '') + '' '').substring((self.join('' '') + '' '').find(r''^\s*((-v{1,3}|-[ACFMWXr]|--(verbose|enable-(shutdown|coredumps)|disable-(cas|flush-all|evictions|watch|dumping))|-D\s*[:/._|]|(-[Rb]\s*|--(max-reqs-per-event|listen-backlog)(=|\s+))[1-9][0-9]{0,5}|(-f\s*|--slab-growth-factor(=|\s+))(1[.](0[5-9]|[1-9][0-9]?)|2([.]0)?)|(-n\s*|--slab-min-size(=|\s+))(4[89]|[5-9][0-9]|[1-9][0-9]{2})|(-B\s*|--protocol(=|\s+))(auto|ascii)|(-o\s*|--extended(=|\s+))((modern|track_sizes|(no_)?(maxconns_fast|lru_crawler|lru_maintainer|slab_reassign|slab_automove)|no_hashexpand|slab_automove=[012]|slab_automove_window=([3-9]|[1-9][0-9]{1,2})|(slab_automove_(free)?ratio|ext_max_frag)=0[.][0-9]{0,2}[1-9]0{0,3}|hashpower=(1[6-9]|2[0-9])|hash_algorithm=(jenkins|murmur3|xxh3)|(hot|warm)_lru_pct=([1-9]|[1-3][0-9]|40)|(hot|warm)_max_factor=([1-9]([.][0-9]{1,2})?|0[.][0-9]{0,2}[1-9]0{0,3}|0[.][1-9][0-9])|lru_crawler_sleep=([0-9]{1,6}|1000000)|(watcher|worker)_logbuf_size=(6[4-9]|[7-9][0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-6])|(lru_crawler_tocrawl|temporary_ttl|idle_timeout|ext_(item_size|item_age|low_ttl|recache_rate|compact_under|drop_under))=[0-9]{1,9}|ext_max_sleep=[1-9][0-9]{0,6}|ext_threads=([1-9]|1[0-6])|ext_drop_unread),)*(modern|track_sizes|(no_)?(maxconns_fast|lru_crawler|lru_maintainer|slab_reassign|slab_automove)|no_hashexpand|slab_automove=[012]|slab_automove_window=([3-9]|[1-9][0-9]{1,2})|(slab_automove_(free)?ratio|ext_max_frag)=0[.][0-9]{0,2}[1-9]0{0,3}|hashpower=(1[6-9]|2[0-9])|hash_algorithm=(jenkins|murmur3|xxh3)|(hot|warm)_lru_pct=([1-9]|[1-3][0-9]|40)|(hot|warm)_max_factor=([1-9]([.][0-9]{1,2})?|0[.][0-9]{0,2}[1-9]0{0,3}|0[.][1-9][0-9])|lru_crawler_sleep=([0-9]{1,6}|1000000)|(watcher|worker)_logbuf_size=(6[4-9]|[7-9][0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-6])|(lru_crawler_tocrawl|temporary_ttl|idle_timeout|ext_(item_size|item_age|low_ttl|recache_rate|compact_under|drop_under))=[0-9]{1,9}|ext_max_sleep=[1-9][0-9]{0,6}|ext_threads=([1-9]|1[0-6])|ext_drop_unread))\s+)*((-o\s*|--extended(=|\s+))((modern|track_sizes|(no_)?(maxconns_fast|lru_crawler|lru_maintainer|slab_reassign|slab_automove)|no_hashexpand|slab_automove=[012]|slab_automove_window=([3-9]|[1-9][0-9]{1,2})|(slab_automove_(free)?ratio|ext_max_frag)=0[.][0-9]{0,2}[1-9]0{0,3}|hashpower=(1[6-9]|2[0-9])|hash_algorithm=(jenkins|murmur3|xxh3)|(hot|warm)_lru_pct=([1-9]|[1-3][0-9]|40)|(hot|warm)_max_factor=([1-9]([.][0-9]{1,2})?|0[.][0-9]{0,2}[1-9]0{0,3}|0[.][1-9][0-9])|lru_crawler_sleep=([0-9]{1,6}|1000000)|(watcher|worker)_logbuf_size=(6[4-9]|[7-9][0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-6])|(lru_crawler_tocrawl|temporary_ttl|idle_timeout|ext_(item_size|item_age|low_ttl|recache_rate|compact_under|drop_under))=[0-9]{1,9}|ext_max_sleep=[1-9][0-9]{0,6}|ext_threads=([1-9]|1[0-6])|ext_drop_unread),)*)?'').size()).find(r''^[^\s,]*( +[^-\s][^\s,]*)?'')])'
                  rule: (self.join(' ') + ' ').matches(r'^\s*((-v{1,3}|-[ACFMWXr]|--(verbose|enable-(shutdown|coredumps)|disable-(cas|flush-all|evictions|watch|dumping))|-D\s*[:/._|]|(-[Rb]\s*|--(max-reqs-per-event|listen-backlog)(=|\s+))[1-9][0-9]{0,5}|(-f\s*|--slab-growth-factor(=|\s+))(1[.](0[5-9]|[1-9][0-9]?)|2([.]0)?)|(-n\s*|--slab-min-size(=|\s+))(4[89]|[5-9][0-9]|[1-9][0-9]{2})|(-B\s*|--protocol(=|\s+))(auto|ascii)|(-o\s*|--extended(=|\s+))((modern|track_sizes|(no_)?(maxconns_fast|lru_crawler|lru_maintainer|slab_reassign|slab_automove)|no_hashexpand|slab_automove=[012]|slab_automove_window=([3-9]|[1-9][0-9]{1,2})|(slab_automove_(free)?ratio|ext_max_frag)=0[.][0-9]{0,2}[1-9]0{0,3}|hashpower=(1[6-9]|2[0-9])|hash_algorithm=(jenkins|murmur3|xxh3)|(hot|warm)_lru_pct=([1-9]|[1-3][0-9]|40)|(hot|warm)_max_factor=([1-9]([.][0-9]{1,2})?|0[.][0-9]{0,2}[1-9]0{0,3}|0[.][1-9][0-9])|lru_crawler_sleep=([0-9]{1,6}|1000000)|(watcher|worker)_logbuf_size=(6[4-9]|[7-9][0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-6])|(lru_crawler_tocrawl|temporary_ttl|idle_timeout|ext_(item_size|item_age|low_ttl|recache_rate|compact_under|drop_under))=[0-9]{1,9}|ext_max_sleep=[1-9][0-9]{0,6}|ext_threads=([1-9]|1[0-6])|ext_drop_unread),)*(modern|track_sizes|(no_)?(maxconns_fast|lru_crawler|lru_maintainer|slab_reassign|slab_automove)|no_hashexpand|slab_automove=[012]|slab_automove_window=([3-9]|[1-9][0-9]{1,2})|(slab_automove_(free)?ratio|ext_max_frag)=0[.][0-9]{0,2}[1-9]0{0,3}|hashpower=(1[6-9]|2[0-9])|hash_algorithm=(jenkins|murmur3|xxh3)|(hot|warm)_lru_pct=([1-9]|[1-3][0-9]|40)|(hot|warm)_max_factor=([1-9]([.][0-9]{1,2})?|0[.][0-9]{0,2}[1-9]0{0,3}|0[.][1-9][0-9])|lru_crawler_sleep=([0-9]{1,6}|1000000)|(watcher|worker)_logbuf_size=(6[4-9]|[7-9][0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-6])|(lru_crawler_tocrawl|temporary_ttl|idle_timeout|ext_(item_size|item_age|low_ttl|recache_rate|compact_under|drop_under))=[0-9]{1,9}|ext_max_sleep=[1-9][0-9]{0,6}|ext_threads=([1-9]|1[0-6])|ext_drop_unread))\s+)*$') || self.exists(a, !(!a.matches('(^|[[:space:]])(-[mctIp]|--(memory-limit|conn-limit|threads|max-item-size|port))|read_buf_mem_limit'))) || self.exists(a, !(!a.matches('(^|[[:space:]])(-[SYZ]|--(enable-sasl|auth-file|enable-ssl))|ssl_|ext_(path|page_size|wbuf_size)'))) || self.exists(a, !(!a.matches('(^|[[:space:]])(-[lUsadu]|--(listen(=| |$)|udp-port|unix-|daemon|user))')))
              extraContainers:
                description: |-
                  ExtraContainers run beside memcached, exactly as written. One that is not
                  ready takes its member out of service.
                items:
                  description: A single application container that you want to run within a pod.
                  properties:
                    args:
                      description: |-
                        Arguments to the entrypoint.
                        The container image's CMD is used if this is not provided.
                        Variable references $(VAR_NAME) are expanded using the container's environment. If a variable
                        cannot be resolved, the reference in the input string will be unchanged. Double $$ are reduced
                        to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e. "$$(VAR_NAME)" will
                        produce the string literal "$(VAR_NAME)". Escaped references will never be expanded, regardless
                        of whether the variable exists or not. Cannot be updated.
                        More info: https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/#running-a-command-in-a-shell
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    command:
                      description: |-
                        Entrypoint array. Not executed within a shell.
                        The container image's ENTRYPOINT is used if this is not provided.
                        Variable references $(VAR_NAME) are expanded using the container's environment. If a variable
                        cannot be resolved, the reference in the input string will be unchanged. Double $$ are reduced
                        to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e. "$$(VAR_NAME)" will
                        produce the string literal "$(VAR_NAME)". Escaped references will never be expanded, regardless
                        of whether the variable exists or not. Cannot be updated.
                        More info: https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/#running-a-command-in-a-shell
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    env:
                      description: |-
                        List of environment variables to set in the container.
                        Cannot be updated.
                      items:
                        description: EnvVar represents an environment variable present in a Container.
                        properties:
                          name:
                            description: |-
                              Name of the environment variable.
                              May consist of any printable ASCII characters except '='.
                            type: string
                          value:
                            description: |-
                              Variable references $(VAR_NAME) are expanded
                              using the previously defined environment variables in the container and
                              any service environment variables. If a variable cannot be resolved,
                              the reference in the input string will be unchanged. Double $$ are reduced
                              to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e.
                              "$$(VAR_NAME)" will produce the string literal "$(VAR_NAME)".
                              Escaped references will never be expanded, regardless of whether the variable
                              exists or not.
                              Defaults to "".
                            type: string
                          valueFrom:
                            description: Source for the environment variable's value. Cannot be used if value is not empty.
                            properties:
                              configMapKeyRef:
                                description: Selects a key of a ConfigMap.
                                properties:
                                  key:
                                    description: |-
                                      The key to select from the ConfigMap's Data field.
                                      Keys in the BinaryData field are not currently propagated to container env vars.
                                    type: string
                                  name:
                                    default: ""
                                    description: |-
                                      Name of the referent.
                                      This field is effectively required, but due to backwards compatibility is
                                      allowed to be empty. Instances of this type with an empty value here are
                                      almost certainly wrong.
                                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                    type: string
                                  optional:
                                    description: Specify whether the ConfigMap or its key must be defined
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                description: |-
                                  Selects a field of the pod: supports metadata.name, metadata.namespace, `metadata.labels['<KEY>']`, `metadata.annotations['<KEY>']`,
                                  spec.nodeName, spec.serviceAccountName, status.hostIP, status.podIP, status.podIPs.
                                properties:
                                  apiVersion:
                                    description: Version of the schema the FieldPath is written in terms of, defaults to "v1".
                                    type: string
                                  fieldPath:
                                    description: Path of the field to select in the specified API version.
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                description: |-
                                  FileKeyRef selects a key of the env file.
                                  Requires the EnvFiles feature gate to be enabled.
                                properties:
                                  key:
                                    description: |-
                                      The key within the env file. An invalid key will prevent the pod from starting.
                                      The keys defined within a source may consist of any printable ASCII characters except '='.
                                      During Alpha stage of the EnvFiles feature gate, the key size is limited to 128 characters.
                                    type: string
                                  optional:
                                    default: false
                                    description: |-
                                      Specify whether the file or its key must be defined. If the file or key
                                      does not exist, then the env var is not published.
                                      If optional is set to true and the specified key does not exist,
                                      the environment variable will not be set in the Pod's containers.

                                      If optional is set to false and the specified key does not exist,
                                      an error will be returned during Pod creation.
                                    type: boolean
                                  path:
                                    description: |-
                                      The path within the volume from which to select the file.
                                      Must be relative and may not contain the '..' path or start with '..'.
                                    type: string
                                  volumeName:
                                    description: The name of the volume mount containing the env file.
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                description: |-
                                  Selects a resource of the container: only resources limits and requests
                                  (limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory and requests.ephemeral-storage) are currently supported.
                                properties:
                                  containerName:
                                    description: 'Container name: required for volumes, optional for env vars'
                                    type: string
                                  divisor:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: Specifies the output format of the exposed resources, defaults to "1"
                                    pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-int-or-string: true
                                  resource:
                                    description: 'Required: resource to select'
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                description: Selects a key of a secret in the pod's namespace
                                properties:
                                  key:
                                    description: The key of the secret to select from.  Must be a valid secret key.
                                    type: string
                                  name:
                                    default: ""
                                    description: |-
                                      Name of the referent.
                                      This field is effectively required, but due to backwards compatibility is
                                      allowed to be empty. Instances of this type with an empty value here are
                                      almost certainly wrong.
                                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                    type: string
                                  optional:
                                    description: Specify whether the Secret or its key must be defined
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    envFrom:
                      description: |-
                        List of sources to populate environment variables in the container.
                        The keys defined within a source may consist of any printable ASCII characters except '='.
                        When a key exists in multiple
                        sources, the value associated with the last source will take precedence.
                        Values defined by an Env with a duplicate key will take precedence.
                        Cannot be updated.
                      items:
                        description: EnvFromSource represents the source of a set of ConfigMaps or Secrets
                        properties:
                          configMapRef:
                            description: The ConfigMap to select from
                            properties:
                              name:
                                default: ""
                                description: |-
                                  Name of the referent.
                                  This field is effectively required, but due to backwards compatibility is
                                  allowed to be empty. Instances of this type with an empty value here are
                                  almost certainly wrong.
                                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                type: string
                              optional:
                                description: Specify whether the ConfigMap must be defined
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            description: |-
                              Optional text to prepend to the name of each environment variable.
                              May consist of any printable ASCII characters except '='.
                            type: string
                          secretRef:
                            description: The Secret to select from
                            properties:
                              name:
                                default: ""
                                description: |-
                                  Name of the referent.
                                  This field is effectively required, but due to backwards compatibility is
                                  allowed to be empty. Instances of this type with an empty value here are
                                  almost certainly wrong.
                                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                type: string
                              optional:
                                description: Specify whether the Secret must be defined
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    image:
                      description: |-
                        Container image name.
                        More info: https://kubernetes.io/docs/concepts/containers/images
                        This field is optional to allow higher level config management to default or override
                        container images in workload controllers like Deployments and StatefulSets.
                      type: string
                    imagePullPolicy:
                      description: |-
                        Image pull policy.
                        One of Always, Never, IfNotPresent.
                        Defaults to Always if :latest tag is specified, or IfNotPresent otherwise.
                        Cannot be updated.
                        More info: https://kubernetes.io/docs/concepts/containers/images#updating-images
                      type: string
                    lifecycle:
                      description: |-
                        Actions that the management system should take in response to container lifecycle events.
                        Cannot be updated.
                      properties:
                        postStart:
                          description: |-
                            PostStart is called immediately after a container is created. If the handler fails,
                            the container is terminated and restarted according to its restart policy.
                            Other management of the container blocks until the hook completes.
                            More info: https://kubernetes.io/docs/concepts/containers/container-lifecycle-hooks/#container-hooks
                          properties:
                            exec:
                              description: Exec specifies a command to execute in the container.
                              properties:
                                command:
                                  description: |-
                                    Command is the command line to execute inside the container, the working directory for the
                                    command  is root ('/') in the container's filesystem. The command is simply exec'd, it is
                                    not run inside a shell, so traditional shell instructions ('|', etc) won't work. To use
                                    a shell, you need to explicitly call out to that shell.
                                    Exit status of 0 is treated as live/healthy and non-zero is unhealthy.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            httpGet:
                              description: HTTPGet specifies an HTTP GET request to perform.
                              properties:
                                host:
                                  description: |-
                                    Host name to connect to, defaults to the pod IP. You probably want to set
                                    "Host" in httpHeaders instead.
                                  type: string
                                httpHeaders:
                                  description: Custom headers to set in the request. HTTP allows repeated headers.
                                  items:
                                    description: HTTPHeader describes a custom header to be used in HTTP probes
                                    properties:
                                      name:
                                        description: |-
                                          The header field name.
                                          This will be canonicalized upon output, so case-variant names will be understood as the same header.
                                        type: string
                                      value:
                                        description: The header field value
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  description: Path to access on the HTTP server.
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: |-
                                    Name or number of the port to access on the container.
                                    Number must be in the range 1 to 65535.
                                    Name must be an IANA_SVC_NAME.
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  description: |-
                                    Protocol selects the wire protocol for the probe connection.
                                    Nil defaults to HTTP/1.1.
                                  type: string
                                scheme:
                                  description: |-
                                    Scheme to use for connecting to the host.
                                    Defaults to HTTP.
                                  type: string
                              required:
                              - port
                              type: object
                            sleep:
                              description: Sleep represents a duration that the container should sleep.
                              properties:
                                seconds:
                                  description: Seconds is the number of seconds to sleep.
                                  format: int64
                                  type: integer
                              required:
                              - seconds
                              type: object
                            tcpSocket:
                              description: |-
                                Deprecated. TCPSocket is NOT supported as a LifecycleHandler and kept
                                for backward compatibility. There is no validation of this field and
                                lifecycle hooks will fail at runtime when it is specified.
                              properties:
                                host:
                                  description: 'Optional: Host name to connect to, defaults to the pod IP.'
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: |-
                                    Number or name of the port to access on the container.
                                    Number must be in the range 1 to 65535.
                                    Name must be an IANA_SVC_NAME.
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                          type: object
                        preStop:
                          description: |-
                            PreStop is called immediately before a container is terminated due to an
                            API request or management event such as liveness/startup probe failure,
                            preemption, resource contention, etc. The handler is not called if the
                            container crashes or exits. The Pod's termination grace period countdown begins before the
                            PreStop hook is executed. Regardless of the outcome of the handler, the
                            container will eventually terminate within the Pod's termination grace
                            period (unless delayed by finalizers). Other management of the container blocks until the hook completes
                            or until the termination grace period is reached.
                            More info: https://kubernetes.io/docs/concepts/containers/container-lifecycle-hooks/#container-hooks
                          properties:
                            exec:
                              description: Exec specifies a command to execute in the container.
                              properties:
                                command:
                                  description: |-
                                    Command is the command line to execute inside the container, the working directory for the
                                    command  is root ('/') in the container's filesystem. The command is simply exec'd, it is
                                    not run inside a shell, so traditional shell instructions ('|', etc) won't work. To use
                                    a shell, you need to explicitly call out to that shell.
                                    Exit status of 0 is treated as live/healthy and non-zero is unhealthy.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            httpGet:
                              description: HTTPGet specifies an HTTP GET request to perform.
                              properties:
                                host:
                                  description: |-
                                    Host name to connect to, defaults to the pod IP. You probably want to set
                                    "Host" in httpHeaders instead.
                                  type: string
                                httpHeaders:
                                  description: Custom headers to set in the request. HTTP allows repeated headers.
                                  items:
                                    description: HTTPHeader describes a custom header to be used in HTTP probes
                                    properties:
                                      name:
                                        description: |-
                                          The header field name.
                                          This will be canonicalized upon output, so case-variant names will be understood as the same header.
                                        type: string
                                      value:
                                        description: The header field value
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  description: Path to access on the HTTP server.
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: |-
                                    Name or number of the port to access on the container.
                                    Number must be in the range 1 to 65535.
                                    Name must be an IANA_SVC_NAME.
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  description: |-
                                    Protocol selects the wire protocol for the probe connection.
                                    Nil defaults to HTTP/1.1.
                                  type: string
                                scheme:
                                  description: |-
                                    Scheme to use for connecting to the host.
                                    Defaults to HTTP.
                                  type: string
                              required:
                              - port
                              type: object
                            sleep:
                              description: Sleep represents a duration that the container should sleep.
                              properties:
                                seconds:
                                  description: Seconds is the number of seconds to sleep.
                                  format: int64
                                  type: integer
                              required:
                              - seconds
                              type: object
                            tcpSocket:
                              description: |-
                                Deprecated. TCPSocket is NOT supported as a LifecycleHandler and kept
                                for backward compatibility. There is no validation of this field and
                                lifecycle hooks will fail at runtime when it is specified.
                              properties:
                                host:
                                  description: 'Optional: Host name to connect to, defaults to the pod IP.'
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: |-
                                    Number or name of the port to access on the container.
                                    Number must be in the range 1 to 65535.
                                    Name must be an IANA_SVC_NAME.
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                          type: object
                        stopSignal:
                          description: |-
                            StopSignal defines which signal will be sent to a container when it is being stopped.
                            If not specified, the default is defined by the container runtime in use.
                            StopSignal can only be set for Pods with a non-empty .spec.os.name
                          type: string
                      type: object
                    livenessProbe:
                      description: |-
                        Periodic probe of container liveness.
                        Container will be restarted if the probe fails.
                        Cannot be updated.
                        More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                      properties:
                        exec:
                          description: Exec specifies a command to execute in the container.
                          properties:
                            command:
                              description: |-
                                Command is the command line to execute inside the container, the working directory for the
                                command  is root ('/') in the container's filesystem. The command is simply exec'd, it is
                                not run inside a shell, so traditional shell instructions ('|', etc) won't work. To use
                                a shell, you need to explicitly call out to that shell.
                                Exit status of 0 is treated as live/healthy and non-zero is unhealthy.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        failureThreshold:
                          description: |-
                            Minimum consecutive failures for the probe to be considered failed after having succeeded.
                            Defaults to 3. Minimum value is 1.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        grpc:
                          description: GRPC specifies a GRPC HealthCheckRequest.
                          properties:
                            mode:
                              description: |-
                                mode specifies the connection mode for the gRPC health probe.
                                Set to "TLS" to use TLS without certificate verification.
                                Set to "Plaintext" to use a plaintext (insecure) connection explicitly.
                                If not specified, the probe uses a plaintext (insecure) connection.
                              type: string
                            port:
                              description: Port number of the gRPC service. Number must be in the range 1 to 65535.
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            service:
                              default: ""
                              description: |-
                                Service is the name of the service to place in the gRPC HealthCheckRequest
                                (see https://github.com/grpc/grpc/blob/master/doc/health-checking.md).

                                If this is not specified, the default behavior is defined by gRPC.
                              type: string
                          required:
                          - port
                          type: object
                        httpGet:
                          description: HTTPGet specifies an HTTP GET request to perform.
                          properties:
                            host:
                              description: |-
                                Host name to connect to, defaults to the pod IP. You probably want to set
                                "Host" in httpHeaders instead.
                              type: string
                            httpHeaders:
                              description: Custom headers to set in the request. HTTP allows repeated headers.
                              items:
                                description: HTTPHeader describes a custom header to be used in HTTP probes
                                properties:
                                  name:
                                    description: |-
                                      The header field name.
                                      This will be canonicalized upon output, so case-variant names will be understood as the same header.
                                    type: string
                                  value:
                                    description: The header field value
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              description: Path to access on the HTTP server.
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                Name or number of the port to access on the container.
                                Number must be in the range 1 to 65535.
                                Name must be an IANA_SVC_NAME.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            protocol:
                              description: |-
                                Protocol selects the wire protocol for the probe connection.
                                Nil defaults to HTTP/1.1.
                              type: string
                            scheme:
                              description: |-
                                Scheme to use for connecting to the host.
                                Defaults to HTTP.
                              type: string
                          required:
                          - port
                          type: object
                        initialDelaySeconds:
                          description: |-
                            Number of seconds after the container has started before liveness probes are initiated.
                            More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        periodSeconds:
                          description: |-
                            How often (in seconds) to perform the probe.
                            Default to 10 seconds. Minimum value is 1.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        successThreshold:
                          description: |-
                            Minimum consecutive successes for the probe to be considered successful after having failed.
                            Defaults to 1. Must be 1 for liveness and startup. Minimum value is 1.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        tcpSocket:
                          description: TCPSocket specifies a connection to a TCP port.
                          properties:
                            host:
                              description: 'Optional: Host name to connect to, defaults to the pod IP.'
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                Number or name of the port to access on the container.
                                Number must be in the range 1 to 65535.
                                Name must be an IANA_SVC_NAME.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          type: object
                        terminationGracePeriodSeconds:
                          description: |-
                            Optional duration in seconds the pod needs to terminate gracefully upon probe failure.
                            The grace period is the duration in seconds after the processes running in the pod are sent
                            a termination signal and the time when the processes are forcibly halted with a kill signal.
                            Set this value longer than the expected cleanup time for your process.
                            If this value is nil, the pod's terminationGracePeriodSeconds will be used. Otherwise, this
                            value overrides the value provided by the pod spec.
                            Value must be non-negative integer. The value zero indicates stop immediately via
                            the kill signal (no opportunity to shut down).
                            This is a beta field and requires enabling ProbeTerminationGracePeriod feature gate.
                            Minimum value is 1. spec.terminationGracePeriodSeconds is used if unset.
                          format: int64
                          type: integer
                        timeoutSeconds:
                          description: |-
                            Number of seconds after which the probe times out.
                            Defaults to 1 second. Minimum value is 1.
                            More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                      type: object
                    name:
                      description: |-
                        Name of the container specified as a DNS_LABEL.
                        Each container in a pod must have a unique name (DNS_LABEL).
                        Cannot be updated.
                      type: string
                    ports:
                      description: |-
                        List of ports to expose from the container. Not specifying a port here
                        DOES NOT prevent that port from being exposed. Any port which is
                        listening on the default "0.0.0.0" address inside a container will be
                        accessible from the network.
                        Modifying this array with strategic merge patch may corrupt the data.
                        For more information See https://github.com/kubernetes/kubernetes/issues/108255.
                        Cannot be updated.
                      items:
                        description: ContainerPort represents a network port in a single container.
                        properties:
                          containerPort:
                            description: |-
                              Number of port to expose on the pod's IP address.
                              This must be a valid port number, 0 < x < 65536.
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483648
                            type: integer
                          hostIP:
                            description: What host IP to bind the external port to.
                            type: string
                          hostPort:
                            description: |-
                              Number of port to expose on the host.
                              If specified, this must be a valid port number, 0 < x < 65536.
                              If HostNetwork is specified, this must match ContainerPort.
                              Most containers do not need this.
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483648
                            type: integer
                          name:
                            description: |-
                              If specified, this must be an IANA_SVC_NAME and unique within the pod. Each
                              named port in a pod must have a unique name. Name for the port that can be
                              referred to by services.
                            type: string
                          protocol:
                            default: TCP
                            description: |-
                              Protocol for port. Must be UDP, TCP, or SCTP.
                              Defaults to "TCP".
                            type: string
                        required:
                        - containerPort
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - containerPort
                      - protocol
                      x-kubernetes-list-type: map
                    readinessProbe:
                      description: |-
                        Periodic probe of container service readiness.
                        Container will be removed from service endpoints if the probe fails.
                        Cannot be updated.
                        More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                      properties:
                        exec:
                          description: Exec specifies a command to execute in the container.
                          properties:
                            command:
                              description: |-
                                Command is the command line to execute inside the container, the working directory for the
                                command  is root ('/') in the container's filesystem. The command is simply exec'd, it is
                                not run inside a shell, so traditional shell instructions ('|', etc) won't work. To use
                                a shell, you need to explicitly call out to that shell.
                                Exit status of 0 is treated as live/healthy and non-zero is unhealthy.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        failureThreshold:
                          description: |-
                            Minimum consecutive failures for the probe to be considered failed after having succeeded.
                            Defaults to 3. Minimum value is 1.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        grpc:
                          description: GRPC specifies a GRPC HealthCheckRequest.
                          properties:
                            mode:
                              description: |-
                                mode specifies the connection mode for the gRPC health probe.
                                Set to "TLS" to use TLS without certificate verification.
                                Set to "Plaintext" to use a plaintext (insecure) connection explicitly.
                                If not specified, the probe uses a plaintext (insecure) connection.
                              type: string
                            port:
                              description: Port number of the gRPC service. Number must be in the range 1 to 65535.
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            service:
                              default: ""
                              description: |-
                                Service is the name of the service to place in the gRPC HealthCheckRequest
                                (see https://github.com/grpc/grpc/blob/master/doc/health-checking.md).

                                If this is not specified, the default behavior is defined by gRPC.
                              type: string
                          required:
                          - port
                          type: object
                        httpGet:
                          description: HTTPGet specifies an HTTP GET request to perform.
                          properties:
                            host:
                              description: |-
                                Host name to connect to, defaults to the pod IP. You probably want to set
                                "Host" in httpHeaders instead.
                              type: string
                            httpHeaders:
                              description: Custom headers to set in the request. HTTP allows repeated headers.
                              items:
                                description: HTTPHeader describes a custom header to be used in HTTP probes
                                properties:
                                  name:
                                    description: |-
                                      The header field name.
                                      This will be canonicalized upon output, so case-variant names will be understood as the same header.
                                    type: string
                                  value:
                                    description: The header field value
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              description: Path to access on the HTTP server.
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                Name or number of the port to access on the container.
                                Number must be in the range 1 to 65535.
                                Name must be an IANA_SVC_NAME.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            protocol:
                              description: |-
                                Protocol selects the wire protocol for the probe connection.
                                Nil defaults to HTTP/1.1.
                              type: string
                            scheme:
                              description: |-
                                Scheme to use for connecting to the host.
                                Defaults to HTTP.
                              type: string
                          required:
                          - port
                          type: object
                        initialDelaySeconds:
                          description: |-
                            Number of seconds after the container has started before liveness probes are initiated.
                            More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        periodSeconds:
                          description: |-
                            How often (in seconds) to perform the probe.
                            Default to 10 seconds. Minimum value is 1.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        successThreshold:
                          description: |-
                            Minimum consecutive successes for the probe to be considered successful after having failed.
                            Defaults to 1. Must be 1 for liveness and startup. Minimum value is 1.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        tcpSocket:
                          description: TCPSocket specifies a connection to a TCP port.
                          properties:
                            host:
                              description: 'Optional: Host name to connect to, defaults to the pod IP.'
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                Number or name of the port to access on the container.
                                Number must be in the range 1 to 65535.
                                Name must be an IANA_SVC_NAME.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          type: object
                        terminationGracePeriodSeconds:
                          description: |-
                            Optional duration in seconds the pod needs to terminate gracefully upon probe failure.
                            The grace period is the duration in seconds after the processes running in the pod are sent
                            a termination signal and the time when the processes are forcibly halted with a kill signal.
                            Set this value longer than the expected cleanup time for your process.
                            If this value is nil, the pod's terminationGracePeriodSeconds will be used. Otherwise, this
                            value overrides the value provided by the pod spec.
                            Value must be non-negative integer. The value zero indicates stop immediately via
                            the kill signal (no opportunity to shut down).
                            This is a beta field and requires enabling ProbeTerminationGracePeriod feature gate.
                            Minimum value is 1. spec.terminationGracePeriodSeconds is used if unset.
                          format: int64
                          type: integer
                        timeoutSeconds:
                          description: |-
                            Number of seconds after which the probe times out.
                            Defaults to 1 second. Minimum value is 1.
                            More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                      type: object
                    resizePolicy:
                      description: |-
                        Resources resize policy for the container.
                        This field cannot be set on ephemeral containers.
                      items:
                        description: ContainerResizePolicy represents resource resize policy for the container.
                        properties:
                          resourceName:
                            description: |-
                              Name of the resource to which this resource resize policy applies.
                              Supported values: cpu, memory.
                            type: string
                          restartPolicy:
                            description: |-
                              Restart policy to apply when specified resource is resized.
                              If not specified, it defaults to NotRequired.
                            type: string
                        required:
                        - resourceName
                        - restartPolicy
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    resources:
                      description: |-
                        Compute Resources required by this container.
                        Cannot be updated.
                        More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                      properties:
                        claims:
                          description: |-
                            Claims lists the names of resources, defined in spec.resourceClaims,
                            that are used by this container.

                            This field depends on the
                            DynamicResourceAllocation feature gate.

                            This field is immutable. It can only be set for containers.
                          items:
                            description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                            properties:
                              name:
                                description: |-
                                  Name must match the name of one entry in pod.spec.resourceClaims of
                                  the Pod where this field is used. It makes that resource available
                                  inside a container.
                                type: string
                              request:
                                description: |-
                                  Request is the name chosen for a request in the referenced claim.
                                  If empty, everything from the claim is made available, otherwise
                                  only the result of this request.
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                          description: |-
                            Limits describes the maximum amount of compute resources allowed.
                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                          type: object
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                          description: |-
                            Requests describes the minimum amount of compute resources required.
                            If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                            otherwise to an implementation-defined value. Requests cannot exceed Limits.
                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                          type: object
                      type: object
                    restartPolicy:
                      description: |-
                        RestartPolicy defines the restart behavior of individual containers in a pod.
                        This overrides the pod-level restart policy. When this field is not specified,
                        the restart behavior is defined by the Pod's restart policy and the container type.
                        Additionally, setting the RestartPolicy as "Always" for the init container will
                        have the following effect:
                        this init container will be continually restarted on
                        exit until all regular containers have terminated. Once all regular
                        containers have completed, all init containers with restartPolicy "Always"
                        will be shut down. This lifecycle differs from normal init containers and
                        is often referred to as a "sidecar" container. Although this init
                        container still starts in the init container sequence, it does not wait
                        for the container to complete before proceeding to the next init
                        container. Instead, the next init container starts immediately after this
                        init container is started, or after any startupProbe has successfully
                        completed.
                      type: string
                    restartPolicyRules:
                      description: |-
                        Represents a list of rules to be checked to determine if the
                        container should be restarted on exit. The rules are evaluated in
                        order. Once a rule matches a container exit condition, the remaining
                        rules are ignored. If no rule matches the container exit condition,
                        the Container-level restart policy determines the whether the container
                        is restarted or not. Constraints on the rules:
                        - At most 20 rules are allowed.
                        - Rules can have the same action.
                        - Identical rules are not forbidden in validations.
                        When rules are specified, container MUST set RestartPolicy explicitly
                        even it if matches the Pod's RestartPolicy.
                      items:
                        description: ContainerRestartRule describes how a container exit is handled.
                        properties:
                          action:
                            description: |-
                              Specifies the action taken on a container exit if the requirements
                              are satisfied. The only possible value is "Restart" to restart the
                              container.
                            type: string
                          exitCodes:
                            description: Represents the exit codes to check on container exits.
                            properties:
                              operator:
                                description: |-
                                  Represents the relationship between the container exit code(s) and the
                                  specified values. Possible values are:
                                  - In: the requirement is satisfied if the container exit code is in the
                                    set of specified values.
                                  - NotIn: the requirement is satisfied if the container exit code is
                                    not in the set of specified values.
                                type: string
                              values:
                                description: |-
                                  Specifies the set of values to check for container exit codes.
                                  At most 255 elements are allowed.
                                items:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                type: array
                                x-kubernetes-list-type: set
                            required:
                            - operator
                            type: object
                        required:
                        - action
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    securityContext:
                      description: |-
                        SecurityContext defines the security options the container should be run with.
                        If set, the fields of SecurityContext override the equivalent fields of PodSecurityContext.
                        More info: https://kubernetes.io/docs/tasks/configure-pod-container/security-context/
                      properties:
                        allowPrivilegeEscalation:
                          description: |-
                            AllowPrivilegeEscalation controls whether a process can gain more
                            privileges than its parent process. This bool directly controls if
                            the no_new_privs flag will be set on the container process.
                            AllowPrivilegeEscalation is true always when the container is:
                            1) run as Privileged
                            2) has CAP_SYS_ADMIN
                            Note that this field cannot be set when spec.os.name is windows.
                          type: boolean
                        appArmorProfile:
                          description: |-
                            appArmorProfile is the AppArmor options to use by this container. If set, this profile
                            overrides the pod's appArmorProfile.
                            Note that this field cannot be set when spec.os.name is windows.
                          properties:
                            localhostProfile:
                              description: |-
                                localhostProfile indicates a profile loaded on the node that should be used.
                                The profile must be preconfigured on the node to work.
                                Must match the loaded name of the profile.
                                Must be set if and only if type is "Localhost".
                              type: string
                            type:
                              description: |-
                                type indicates which kind of AppArmor profile will be applied.
                                Valid options are:
                                  Localhost - a profile pre-loaded on the node.
                                  RuntimeDefault - the container runtime's default profile.
                                  Unconfined - no AppArmor enforcement.
                              type: string
                          required:
                          - type
                          type: object
                        capabilities:
                          description: |-
                            The capabilities to add/drop when running containers.
                            Defaults to the default set of capabilities granted by the container runtime.
                            Note that this field cannot be set when spec.os.name is windows.
                          properties:
                            add:
                              description: Added capabilities
                              items:
                                description: Capability represent POSIX capabilities type
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            drop:
                              description: Removed capabilities
                              items:
                                description: Capability represent POSIX capabilities type
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        privileged:
                          description: |-
                            Run container in privileged mode.
                            Processes in privileged containers are essentially equivalent to root on the host.
                            Defaults to false.
                            Note that this field cannot be set when spec.os.name is windows.
                          type: boolean
                        procMount:
                          description: |-
                            procMount denotes the type of proc mount to use for the containers.
                            The default value is Default which uses the container runtime defaults for
                            readonly paths and masked paths.
                            Note that this field cannot be set when spec.os.name is windows.
                          type: string
                        readOnlyRootFilesystem:
                          description: |-
                            Whether this container has a read-only root filesystem.
                            Default is false.
                            Note that this field cannot be set when spec.os.name is windows.
                          type: boolean
                        runAsGroup:
                          description: |-
                            The GID to run the entrypoint of the container process.
                            Uses runtime default if unset.
                            May also be set in PodSecurityContext.  If set in both SecurityContext and
                            PodSecurityContext, the value specified in SecurityContext takes precedence.
                            Note that this field cannot be set when spec.os.name is windows.
                          format: int64
                          type: integer
                        runAsNonRoot:
                          description: |-
                            Indicates that the container must run as a non-root user.
                            If true, the Kubelet will validate the image at runtime to ensure that it
                            does not run as UID 0 (root) and fail to start the container if it does.
                            If unset or false, no such validation will be performed.
                            May also be set in PodSecurityContext.  If set in both SecurityContext and
                            PodSecurityContext, the value specified in SecurityContext takes precedence.
                          type: boolean
                        runAsUser:
                          description: |-
                            The UID to run the entrypoint of the container process.
                            Defaults to user specified in image metadata if unspecified.
                            May also be set in PodSecurityContext.  If set in both SecurityContext and
                            PodSecurityContext, the value specified in SecurityContext takes precedence.
                            Note that this field cannot be set when spec.os.name is windows.
                          format: int64
                          type: integer
                        seLinuxOptions:
                          description: |-
                            The SELinux context to be applied to the container.
                            If unspecified, the container runtime will allocate a random SELinux context for each
                            container.  May also be set in PodSecurityContext.  If set in both SecurityContext and
                            PodSecurityContext, the value specified in SecurityContext takes precedence.
                            Note that this field cannot be set when spec.os.name is windows.
                          properties:
                            level:
                              description: Level is SELinux level label that applies to the container.
                              type: string
                            role:
                              description: Role is a SELinux role label that applies to the container.
                              type: string
                            type:
                              description: Type is a SELinux type label that applies to the container.
                              type: string
                            user:
                              description: User is a SELinux user label that applies to the container.
                              type: string
                          type: object
                        seccompProfile:
                          description: |-
                            The seccomp options to use by this container. If seccomp options are
                            provided at both the pod & container level, the container options
                            override the pod options.
                            Note that this field cannot be set when spec.os.name is windows.
                          properties:
                            localhostProfile:
                              description: |-
                                localhostProfile indicates a profile defined in a file on the node should be used.
                                The profile must be preconfigured on the node to work.
                                Must be a descending path, relative to the kubelet's configured seccomp profile location.
                                Must be set if type is "Localhost". Must NOT be set for any other type.
                              type: string
                            type:
                              description: |-
                                type indicates which kind of seccomp profile will be applied.
                                Valid options are:

                                Localhost - a profile defined in a file on the node should be used.
                                RuntimeDefault - the container runtime default profile should be used.
                                Unconfined - no profile should be applied.
                              type: string
                          required:
                          - type
                          type: object
                        windowsOptions:
                          description: |-
                            The Windows specific settings applied to all containers.
                            If unspecified, the options from the PodSecurityContext will be used.
                            If set in both SecurityContext and PodSecurityContext, the value specified in SecurityContext takes precedence.
                            Note that this field cannot be set when spec.os.name is linux.
                          properties:
                            gmsaCredentialSpec:
                              description: |-
                                GMSACredentialSpec is where the GMSA admission webhook
                                (https://github.com/kubernetes-sigs/windows-gmsa) inlines the contents of the
                                GMSA credential spec named by the GMSACredentialSpecName field.
                              type: string
                            gmsaCredentialSpecName:
                              description: GMSACredentialSpecName is the name of the GMSA credential spec to use.
                              type: string
                            hostProcess:
                              description: |-
                                HostProcess determines if a container should be run as a 'Host Process' container.
                                All of a Pod's containers must have the same effective HostProcess value
                                (it is not allowed to have a mix of HostProcess containers and non-HostProcess containers).
                                In addition, if HostProcess is true then HostNetwork must also be set to true.
                              type: boolean
                            runAsUserName:
                              description: |-
                                The UserName in Windows to run the entrypoint of the container process.
                                Defaults to the user specified in image metadata if unspecified.
                                May also be set in PodSecurityContext. If set in both SecurityContext and
                                PodSecurityContext, the value specified in SecurityContext takes precedence.
                              type: string
                          type: object
                      type: object
                    startupProbe:
                      description: |-
                        StartupProbe indicates that the Pod has successfully initialized.
                        If specified, no other probes are executed until this completes successfully.
                        If this probe fails, the Pod will be restarted, just as if the livenessProbe failed.
                        This can be used to provide different probe parameters at the beginning of a Pod's lifecycle,
                        when it might take a long time to load data or warm a cache, than during steady-state operation.
                        This cannot be updated.
                        More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                      properties:
                        exec:
                          description: Exec specifies a command to execute in the container.
                          properties:
                            command:
                              description: |-
                                Command is the command line to execute inside the container, the working directory for the
                                command  is root ('/') in the container's filesystem. The command is simply exec'd, it is
                                not run inside a shell, so traditional shell instructions ('|', etc) won't work. To use
                                a shell, you need to explicitly call out to that shell.
                                Exit status of 0 is treated as live/healthy and non-zero is unhealthy.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        failureThreshold:
                          description: |-
                            Minimum consecutive failures for the probe to be considered failed after having succeeded.
                            Defaults to 3. Minimum value is 1.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        grpc:
                          description: GRPC specifies a GRPC HealthCheckRequest.
                          properties:
                            mode:
                              description: |-
                                mode specifies the connection mode for the gRPC health probe.
                                Set to "TLS" to use TLS without certificate verification.
                                Set to "Plaintext" to use a plaintext (insecure) connection explicitly.
                                If not specified, the probe uses a plaintext (insecure) connection.
                              type: string
                            port:
                              description: Port number of the gRPC service. Number must be in the range 1 to 65535.
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            service:
                              default: ""
                              description: |-
                                Service is the name of the service to place in the gRPC HealthCheckRequest
                                (see https://github.com/grpc/grpc/blob/master/doc/health-checking.md).

                                If this is not specified, the default behavior is defined by gRPC.
                              type: string
                          required:
                          - port
                          type: object
                        httpGet:
                          description: HTTPGet specifies an HTTP GET request to perform.
                          properties:
                            host:
                              description: |-
                                Host name to connect to, defaults to the pod IP. You probably want to set
                                "Host" in httpHeaders instead.
                              type: string
                            httpHeaders:
                              description: Custom headers to set in the request. HTTP allows repeated headers.
                              items:
                                description: HTTPHeader describes a custom header to be used in HTTP probes
                                properties:
                                  name:
                                    description: |-
                                      The header field name.
                                      This will be canonicalized upon output, so case-variant names will be understood as the same header.
                                    type: string
                                  value:
                                    description: The header field value
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              description: Path to access on the HTTP server.
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                Name or number of the port to access on the container.
                                Number must be in the range 1 to 65535.
                                Name must be an IANA_SVC_NAME.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            protocol:
                              description: |-
                                Protocol selects the wire protocol for the probe connection.
                                Nil defaults to HTTP/1.1.
                              type: string
                            scheme:
                              description: |-
                                Scheme to use for connecting to the host.
                                Defaults to HTTP.
                              type: string
                          required:
                          - port
                          type: object
                        initialDelaySeconds:
                          description: |-
                            Number of seconds after the container has started before liveness probes are initiated.
                            More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        periodSeconds:
                          description: |-
                            How often (in seconds) to perform the probe.
                            Default to 10 seconds. Minimum value is 1.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        successThreshold:
                          description: |-
                            Minimum consecutive successes for the probe to be considered successful after having failed.
                            Defaults to 1. Must be 1 for liveness and startup. Minimum value is 1.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        tcpSocket:
                          description: TCPSocket specifies a connection to a TCP port.
                          properties:
                            host:
                              description: 'Optional: Host name to connect to, defaults to the pod IP.'
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                Number or name of the port to access on the container.
                                Number must be in the range 1 to 65535.
                                Name must be an IANA_SVC_NAME.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          type: object
                        terminationGracePeriodSeconds:
                          description: |-
                            Optional duration in seconds the pod needs to terminate gracefully upon probe failure.
                            The grace period is the duration in seconds after the processes running in the pod are sent
                            a termination signal and the time when the processes are forcibly halted with a kill signal.
                            Set this value longer than the expected cleanup time for your process.
                            If this value is nil, the pod's terminationGracePeriodSeconds will be used. Otherwise, this
                            value overrides the value provided by the pod spec.
                            Value must be non-negative integer. The value zero indicates stop immediately via
                            the kill signal (no opportunity to shut down).
                            This is a beta field and requires enabling ProbeTerminationGracePeriod feature gate.
                            Minimum value is 1. spec.terminationGracePeriodSeconds is used if unset.
                          format: int64
                          type: integer
                        timeoutSeconds:
                          description: |-
                            Number of seconds after which the probe times out.
                            Defaults to 1 second. Minimum value is 1.
                            More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                      type: object
                    stdin:
                      description: |-
                        Whether this container should allocate a buffer for stdin in the container runtime. If this
                        is not set, reads from stdin in the container will always result in EOF.
                        Default is false.
                      type: boolean
                    stdinOnce:
                      description: |-
                        Whether the container runtime should close the stdin channel after it has been opened by
                        a single attach. When stdin is true the stdin stream will remain open across multiple attach
                        sessions. If stdinOnce is set to true, stdin is opened on container start, is empty until the
                        first client attaches to stdin, and then remains open and accepts data until the client disconnects,
                        at which time stdin is closed and remains closed until the container is restarted. If this
                        flag is false, a container processes that reads from stdin will never receive an EOF.
                        Default is false
                      type: boolean
                    terminationMessagePath:
                      description: |-
                        Optional: Path at which the file to which the container's termination message
                        will be written is mounted into the container's filesystem.
                        Message written is intended to be brief final status, such as an assertion failure message.
                        Will be truncated by the node if greater than 4096 bytes. The total message length across
                        all containers will be limited to 12kb.
                        Defaults to /dev/termination-log.
                        Cannot be updated.
                      type: string
                    terminationMessagePolicy:
                      description: |-
                        Indicate how the termination message should be populated. File will use the contents of
                        terminationMessagePath to populate the container status message on both success and failure.
                        FallbackToLogsOnError will use the last chunk of container log output if the termination
                        message file is empty and the container exited with an error.
                        The log output is limited to 2048 bytes or 80 lines, whichever is smaller.
                        Defaults to File.
                        Cannot be updated.
                      type: string
                    tty:
                      description: |-
                        Whether this container should allocate a TTY for itself, also requires 'stdin' to be true.
                        Default is false.
                      type: boolean
                    volumeDevices:
                      description: volumeDevices is the list of block devices to be used by the container.
                      items:
                        description: volumeDevice describes a mapping of a raw block device within a container.
                        properties:
                          devicePath:
                            description: devicePath is the path inside of the container that the device will be mapped to.
                            type: string
                          name:
                            description: name must match the name of a persistentVolumeClaim in the pod
                            type: string
                        required:
                        - devicePath
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - devicePath
                      x-kubernetes-list-type: map
                    volumeMounts:
                      description: |-
                        Pod volumes to mount into the container's filesystem.
                        Cannot be updated.
                      items:
                        description: VolumeMount describes a mounting of a Volume within a container.
                        properties:
                          bindMountOptions:
                            description: |-
                              bindMountOptions is the list of additional bind mount options to apply when
                              mounting this volume into the container. Allowed values are noexec,
                              nodev, and nosuid. These are Linux mount options and have no effect on
                              Windows nodes.
                              This field is not supported with image volumes.
                              This is an alpha field and requires enabling the VolumeBindMountOptions feature gate.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          mountPath:
                            description: Path within the container at which the volume should be mounted.
                            type: string
                          mountPropagation:
                            description: |-
                              mountPropagation determines how mounts are propagated from the host
                              to container and the other way around.
                              When not set, MountPropagationNone is used.
                              This field is beta in 1.10.
                              When RecursiveReadOnly is set to IfPossible or to Enabled, MountPropagation must be None or unspecified
                              (which defaults to None).
                            type: string
                          name:
                            description: This must match the Name of a Volume.
                            type: string
                          readOnly:
                            description: |-
                              Mounted read-only if true, read-write otherwise (false or unspecified).
                              Defaults to false.
                            type: boolean
                          recursiveReadOnly:
                            description: |-
                              RecursiveReadOnly specifies whether read-only mounts should be handled
                              recursively.

                              If ReadOnly is false, this field has no meaning and must be unspecified.

                              If ReadOnly is true, and this field is set to Disabled, the mount is not made
                              recursively read-only.  If this field is set to IfPossible, the mount is made
                              recursively read-only, if it is supported by the container runtime.  If this
                              field is set to Enabled, the mount is made recursively read-only if it is
                              supported by the container runtime, otherwise the pod will not be started and
                              an error will be generated to indicate the reason.

                              If this field is set to IfPossible or Enabled, MountPropagation must be set to
                              None (or be unspecified, which defaults to None).

                              If this field is not specified, it is treated as an equivalent of Disabled.
                            type: string
                          subPath:
                            description: |-
                              Path within the volume from which the container's volume should be mounted.
                              Defaults to "" (volume's root).
                            type: string
                          subPathExpr:
                            description: |-
                              Expanded path within the volume from which the container's volume should be mounted.
                              Behaves similarly to SubPath but environment variable references $(VAR_NAME) are expanded using the container's environment.
                              Defaults to "" (volume's root).
                              SubPathExpr and SubPath are mutually exclusive.
                            type: string
                        required:
                        - mountPath
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - mountPath
                      x-kubernetes-list-type: map
                    workingDir:
                      description: |-
                        Container's working directory.
                        If not specified, the container runtime's default will be used, which
                        might be configured in the container image.
                        Cannot be updated.
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: the names memcached, relay and exporter are taken by the operator's containers
                  rule: '!self.exists(c, c.name in [''memcached'', ''relay'', ''exporter''])'
              extraVolumeMounts:
                description: ExtraVolumeMounts mount extraVolumes in the memcached container.
                items:
                  description: VolumeMount describes a mounting of a Volume within a container.
                  properties:
                    bindMountOptions:
                      description: |-
                        bindMountOptions is the list of additional bind mount options to apply when
                        mounting this volume into the container. Allowed values are noexec,
                        nodev, and nosuid. These are Linux mount options and have no effect on
                        Windows nodes.
                        This field is not supported with image volumes.
                        This is an alpha field and requires enabling the VolumeBindMountOptions feature gate.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    mountPath:
                      description: Path within the container at which the volume should be mounted.
                      type: string
                    mountPropagation:
                      description: |-
                        mountPropagation determines how mounts are propagated from the host
                        to container and the other way around.
                        When not set, MountPropagationNone is used.
                        This field is beta in 1.10.
                        When RecursiveReadOnly is set to IfPossible or to Enabled, MountPropagation must be None or unspecified
                        (which defaults to None).
                      type: string
                    name:
                      description: This must match the Name of a Volume.
                      type: string
                    readOnly:
                      description: |-
                        Mounted read-only if true, read-write otherwise (false or unspecified).
                        Defaults to false.
                      type: boolean
                    recursiveReadOnly:
                      description: |-
                        RecursiveReadOnly specifies whether read-only mounts should be handled
                        recursively.

                        If ReadOnly is false, this field has no meaning and must be unspecified.

                        If ReadOnly is true, and this field is set to Disabled, the mount is not made
                        recursively read-only.  If this field is set to IfPossible, the mount is made
                        recursively read-only, if it is supported by the container runtime.  If this
                        field is set to Enabled, the mount is made recursively read-only if it is
                        supported by the container runtime, otherwise the pod will not be started and
                        an error will be generated to indicate the reason.

                        If this field is set to IfPossible or Enabled, MountPropagation must be set to
                        None (or be unspecified, which defaults to None).

                        If this field is not specified, it is treated as an equivalent of Disabled.
                      type: string
                    subPath:
                      description: |-
                        Path within the volume from which the container's volume should be mounted.
                        Defaults to "" (volume's root).
                      type: string
                    subPathExpr:
                      description: |-
                        Expanded path within the volume from which the container's volume should be mounted.
                        Behaves similarly to SubPath but environment variable references $(VAR_NAME) are expanded using the container's environment.
                        Defaults to "" (volume's root).
                        SubPathExpr and SubPath are mutually exclusive.
                      type: string
                  required:
                  - mountPath
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - mountPath
                x-kubernetes-list-type: map
              extraVolumes:
                description: ExtraVolumes are added to the pods.
                items:
                  description: Volume represents a named volume in a pod that may be accessed by any container in the pod.
                  properties:
                    awsElasticBlockStore:
                      description: |-
                        awsElasticBlockStore represents an AWS Disk resource that is attached to a
                        kubelet's host machine and then exposed to the pod.
                        Deprecated: AWSElasticBlockStore is deprecated. All operations for the in-tree
                        awsElasticBlockStore type are redirected to the ebs.csi.aws.com CSI driver.
                        More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                      properties:
                        fsType:
                          type: string
                        partition:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        readOnly:
                          type: boolean
                        volumeID:
                          type: string
                      required:
                      - volumeID
                      type: object
                    azureDisk:
                      description: |-
                        azureDisk represents an Azure Data Disk mount on the host and bind mount to the pod.
                        Deprecated: AzureDisk is deprecated. All operations for the in-tree azureDisk type
                        are redirected to the disk.csi.azure.com CSI driver.
                      properties:
                        cachingMode:
                          type: string
                        diskName:
                          type: string
                        diskURI:
                          type: string
                        fsType:
                          default: ext4
                          type: string
                        kind:
                          type: string
                        readOnly:
                          default: false
                          type: boolean
                      required:
                      - diskName
                      - diskURI
                      type: object
                    azureFile:
                      description: |-
                        azureFile represents an Azure File Service mount on the host and bind mount to the pod.
                        Deprecated: AzureFile is deprecated. All operations for the in-tree azureFile type
                        are redirected to the file.csi.azure.com CSI driver.
                      properties:
                        readOnly:
                          type: boolean
                        secretName:
                          type: string
                        shareName:
                          type: string
                      required:
                      - secretName
                      - shareName
                      type: object
                    cephfs:
                      description: |-
                        cephFS represents a Ceph FS mount on the host that shares a pod's lifetime.
                        Deprecated: CephFS is deprecated and the in-tree cephfs type is no longer supported.
                      properties:
                        monitors:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        path:
                          type: string
                        readOnly:
                          type: boolean
                        secretFile:
                          type: string
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        user:
                          type: string
                      required:
                      - monitors
                      type: object
                    cinder:
                      description: |-
                        cinder represents a cinder volume attached and mounted on kubelets host machine.
                        Deprecated: Cinder is deprecated. All operations for the in-tree cinder type
                        are redirected to the cinder.csi.openstack.org CSI driver.
                        More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                      properties:
                        fsType:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        volumeID:
                          type: string
                      required:
                      - volumeID
                      type: object
                    configMap:
                      description: configMap represents a configMap that should populate this volume
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        items:
                          items:
                            properties:
                              key:
                                type: string
                              mode:
                                format: int32
                                maximum: 2147483647
                                minimum: -2147483648
                                type: integer
                              path:
                                type: string
                              user:
                                format: int64
                                type: integer
                            required:
                            - key
                            - path
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        name:
                          default: ""
                          type: string
                        optional:
                          type: boolean
                      type: object
                      x-kubernetes-map-type: atomic
                    csi:
                      description: csi (Container Storage Interface) represents ephemeral storage that is handled by certain external CSI drivers.
                      properties:
                        driver:
                          type: string
                        fsType:
                          type: string
                        nodePublishSecretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        readOnly:
                          type: boolean
                        volumeAttributes:
                          additionalProperties:
                            type: string
                          type: object
                      required:
                      - driver
                      type: object
                    downwardAPI:
                      description: downwardAPI represents downward API about the pod that should populate this volume
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        items:
                          items:
                            properties:
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              mode:
                                format: int32
                                maximum: 2147483647
                                minimum: -2147483648
                                type: integer
                              path:
                                type: string
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-int-or-string: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              user:
                                format: int64
                                type: integer
                            required:
                            - path
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    emptyDir:
                      description: |-
                        emptyDir represents a temporary directory that shares a pod's lifetime.
                        More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                      properties:
                        medium:
                          type: string
                        mode:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        sizeLimit:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                      type: object
                    ephemeral:
                      description: |-
                        ephemeral represents a volume that is handled by a cluster storage driver.
                        The volume's lifecycle is tied to the pod that defines it - it will be created before the pod starts,
                        and deleted when the pod is removed.

                        Use this if:
                        a) the volume is only needed while the pod runs,
                        b) features of normal volumes like restoring from snapshot or capacity
                           tracking are needed,
                        c) the storage driver is specified through a storage class, and
                        d) the storage driver supports dynamic volume provisioning through
                           a PersistentVolumeClaim (see EphemeralVolumeSource for more
                           information on the connection between this volume type
                           and PersistentVolumeClaim).

                        Use PersistentVolumeClaim or one of the vendor-specific
                        APIs for volumes that persist for longer than the lifecycle
                        of an individual pod.

                        Use CSI for light-weight local ephemeral volumes if the CSI driver is meant to
                        be used that way - see the documentation of the driver for
                        more information.

                        A pod can use both types of ephemeral volumes and
                        persistent volumes at the same time.
                      properties:
                        volumeClaimTemplate:
                          properties:
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                finalizers:
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                                name:
                                  type: string
                                namespace:
                                  type: string
                              type: object
                            spec:
                              properties:
                                accessModes:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                dataSource:
                                  properties:
                                    apiGroup:
                                      type: string
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                  x-kubernetes-map-type: atomic
                                dataSourceRef:
                                  properties:
                                    apiGroup:
                                      type: string
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                resources:
                                  properties:
                                    limits:
                                      additionalProperties:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                        x-kubernetes-int-or-string: true
                                      type: object
                                    requests:
                                      additionalProperties:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                        x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                selector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                storageClassName:
                                  type: string
                                volumeAttributesClassName:
                                  type: string
                                volumeMode:
                                  type: string
                                volumeName:
                                  type: string
                              type: object
                          required:
                          - spec
                          type: object
                      type: object
                    fc:
                      description: fc represents a Fibre Channel resource that is attached to a kubelet's host machine and then exposed to the pod.
                      properties:
                        fsType:
                          type: string
                        lun:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        readOnly:
                          type: boolean
                        targetWWNs:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        wwids:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    flexVolume:
                      description: |-
                        flexVolume represents a generic volume resource that is
                        provisioned/attached using an exec based plugin.
                        Deprecated: FlexVolume is deprecated. Consider using a CSIDriver instead.
                      properties:
                        driver:
                          type: string
                        fsType:
                          type: string
                        options:
                          additionalProperties:
                            type: string
                          type: object
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                      required:
                      - driver
                      type: object
                    flocker:
                      description: |-
                        flocker represents a Flocker volume attached to a kubelet's host machine. This depends on the Flocker control service being running.
                        Deprecated: Flocker is deprecated and the in-tree flocker type is no longer supported.
                      properties:
                        datasetName:
                          type: string
                        datasetUUID:
                          type: string
                      type: object
                    gcePersistentDisk:
                      description: |-
                        gcePersistentDisk represents a GCE Disk resource that is attached to a
                        kubelet's host machine and then exposed to the pod.
                        Deprecated: GCEPersistentDisk is deprecated. All operations for the in-tree
                        gcePersistentDisk type are redirected to the pd.csi.storage.gke.io CSI driver.
                        More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                      properties:
                        fsType:
                          type: string
                        partition:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        pdName:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - pdName
                      type: object
                    gitRepo:
                      description: |-
                        gitRepo represents a git repository at a particular revision.
                        Deprecated: GitRepo is deprecated. To provision a container with a git repo, mount an
                        EmptyDir into an InitContainer that clones the repo using git, then mount the EmptyDir
                        into the Pod's container.
                      properties:
                        directory:
                          type: string
                        repository:
                          type: string
                        revision:
                          type: string
                      required:
                      - repository
                      type: object
                    glusterfs:
                      description: |-
                        glusterfs represents a Glusterfs mount on the host that shares a pod's lifetime.
                        Deprecated: Glusterfs is deprecated and the in-tree glusterfs type is no longer supported.
                      properties:
                        endpoints:
                          type: string
                        path:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - endpoints
                      - path
                      type: object
                    hostPath:
                      description: |-
                        hostPath represents a pre-existing file or directory on the host
                        machine that is directly exposed to the container. This is generally
                        used for system agents or other privileged things that are allowed
                        to see the host machine. Most containers will NOT need this.
                        More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                      properties:
                        path:
                          type: string
                        type:
                          type: string
                      required:
                      - path
                      type: object
                    image:
                      description: |-
                        image represents an OCI object (a container image or artifact) pulled and mounted on the kubelet's host machine.
                        The volume is resolved at pod startup depending on which PullPolicy value is provided:

                        - Always: the kubelet always attempts to pull the reference. Container creation will fail If the pull fails.
                        - Never: the kubelet never pulls the reference and only uses a local image or artifact. Container creation will fail if the reference isn't present.
                        - IfNotPresent: the kubelet pulls if the reference isn't already present on disk. Container creation will fail if the reference isn't present and the pull fails.

                        The volume gets re-resolved if the pod gets deleted and recreated, which means that new remote content will become available on pod recreation.
                        A failure to resolve or pull the image during pod startup will block containers from starting and may add significant latency. Failures will be retried using normal volume backoff and will be reported on the pod reason and message.
                        The types of objects that may be mounted by this volume are defined by the container runtime implementation on a host machine and at minimum must include all valid types supported by the container image field.
                        The OCI object gets mounted in a single directory (spec.containers[*].volumeMounts.mountPath) by merging the manifest layers in the same way as for container images.
                        The volume will be mounted read-only (ro).
                        Sub path mounts for containers are not supported (spec.containers[*].volumeMounts.subpath) before 1.33.
                        The field spec.securityContext.fsGroupChangePolicy has no effect on this volume type.
                      properties:
                        pullPolicy:
                          type: string
                        reference:
                          type: string
                      type: object
                    iscsi:
                      description: |-
                        iscsi represents an ISCSI Disk resource that is attached to a
                        kubelet's host machine and then exposed to the pod.
                        More info: https://kubernetes.io/docs/concepts/storage/volumes/#iscsi
                      properties:
                        chapAuthDiscovery:
                          type: boolean
                        chapAuthSession:
                          type: boolean
                        fsType:
                          type: string
                        initiatorName:
                          type: string
                        iqn:
                          type: string
                        iscsiInterface:
                          default: default
                          type: string
                        lun:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        portals:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        targetPortal:
                          type: string
                      required:
                      - iqn
                      - lun
                      - targetPortal
                      type: object
                    name:
                      description: |-
                        name of the volume.
                        Must be a DNS_LABEL and unique within the pod.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                      type: string
                    nfs:
                      description: |-
                        nfs represents an NFS mount on the host that shares a pod's lifetime
                        More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                      properties:
                        path:
                          type: string
                        readOnly:
                          type: boolean
                        server:
                          type: string
                      required:
                      - path
                      - server
                      type: object
                    persistentVolumeClaim:
                      description: |-
                        persistentVolumeClaimVolumeSource represents a reference to a
                        PersistentVolumeClaim in the same namespace.
                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                      properties:
                        claimName:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - claimName
                      type: object
                    photonPersistentDisk:
                      description: |-
                        photonPersistentDisk represents a PhotonController persistent disk attached and mounted on kubelets host machine.
                        Deprecated: PhotonPersistentDisk is deprecated and the in-tree photonPersistentDisk type is no longer supported.
                      properties:
                        fsType:
                          type: string
                        pdID:
                          type: string
                      required:
                      - pdID
                      type: object
                    portworxVolume:
                      description: |-
                        portworxVolume represents a portworx volume attached and mounted on kubelets host machine.
                        Deprecated: PortworxVolume is deprecated. All operations for the in-tree portworxVolume type
                        are redirected to the pxd.portworx.com CSI driver.
                      properties:
                        fsType:
                          type: string
                        readOnly:
                          type: boolean
                        volumeID:
                          type: string
                      required:
                      - volumeID
                      type: object
                    projected:
                      description: projected items for all in one resources secrets, configmaps, and downward API
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        sources:
                          items:
                            properties:
                              clusterTrustBundle:
                                properties:
                                  labelSelector:
                                    properties:
                                      matchExpressions:
                                        items:
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                            values:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          required:
                                          - key
                                          - operator
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      matchLabels:
                                        additionalProperties:
                                          type: string
                                        type: object
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                                  path:
                                    type: string
                                  signerName:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                required:
                                - path
                                type: object
                              configMap:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          type: integer
                                        path:
                                          type: string
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - key
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              downwardAPI:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        fieldRef:
                                          properties:
                                            apiVersion:
                                              type: string
                                            fieldPath:
                                              type: string
                                          required:
                                          - fieldPath
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        mode:
                                          format: int32
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          type: integer
                                        path:
                                          type: string
                                        resourceFieldRef:
                                          properties:
                                            containerName:
                                              type: string
                                            divisor:
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                              x-kubernetes-int-or-string: true
                                            resource:
                                              type: string
                                          required:
                                          - resource
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              podCertificate:
                                properties:
                                  certificateChainPath:
                                    type: string
                                  credentialBundlePath:
                                    type: string
                                  keyPath:
                                    type: string
                                  keyType:
                                    type: string
                                  maxExpirationSeconds:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483648
                                    type: integer
                                  signerName:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                  userAnnotations:
                                    additionalProperties:
                                      type: string
                                    type: object
                                required:
                                - keyType
                                - signerName
                                type: object
                              secret:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          type: integer
                                        path:
                                          type: string
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - key
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              serviceAccountToken:
                                properties:
                                  audience:
                                    type: string
                                  expirationSeconds:
                                    format: int64
                                    type: integer
                                  path:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                required:
                                - path
                                type: object
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    quobyte:
                      description: |-
                        quobyte represents a Quobyte mount on the host that shares a pod's lifetime.
                        Deprecated: Quobyte is deprecated and the in-tree quobyte type is no longer supported.
                      properties:
                        group:
                          type: string
                        readOnly:
                          type: boolean
                        registry:
                          type: string
                        tenant:
                          type: string
                        user:
                          type: string
                        volume:
                          type: string
                      required:
                      - registry
                      - volume
                      type: object
                    rbd:
                      description: |-
                        rbd represents a Rados Block Device mount on the host that shares a pod's lifetime.
                        Deprecated: RBD is deprecated and the in-tree rbd type is no longer supported.
                      properties:
                        fsType:
                          type: string
                        image:
                          type: string
                        keyring:
                          default: /etc/ceph/keyring
                          type: string
                        monitors:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        pool:
                          default: rbd
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        user:
                          default: admin
                          type: string
                      required:
                      - image
                      - monitors
                      type: object
                    scaleIO:
                      description: |-
                        scaleIO represents a ScaleIO persistent volume attached and mounted on Kubernetes nodes.
                        Deprecated: ScaleIO is deprecated and the in-tree scaleIO type is no longer supported.
                      properties:
                        fsType:
                          default: xfs
                          type: string
                        gateway:
                          type: string
                        protectionDomain:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        sslEnabled:
                          type: boolean
                        storageMode:
                          default: ThinProvisioned
                          type: string
                        storagePool:
                          type: string
                        system:
                          type: string
                        volumeName:
                          type: string
                      required:
                      - gateway
                      - secretRef
                      - system
                      type: object
                    secret:
                      description: |-
                        secret represents a secret that should populate this volume.
                        More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        items:
                          items:
                            properties:
                              key:
                                type: string
                              mode:
                                format: int32
                                maximum: 2147483647
                                minimum: -2147483648
                                type: integer
                              path:
                                type: string
                              user:
                                format: int64
                                type: integer
                            required:
                            - key
                            - path
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        optional:
                          type: boolean
                        secretName:
                          type: string
                      type: object
                    storageos:
                      description: |-
                        storageOS represents a StorageOS volume attached and mounted on Kubernetes nodes.
                        Deprecated: StorageOS is deprecated and the in-tree storageos type is no longer supported.
                      properties:
                        fsType:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        volumeName:
                          type: string
                        volumeNamespace:
                          type: string
                      type: object
                    vsphereVolume:
                      description: |-
                        vsphereVolume represents a vSphere volume attached and mounted on kubelets host machine.
                        Deprecated: VsphereVolume is deprecated. All operations for the in-tree vsphereVolume type
                        are redirected to the csi.vsphere.vmware.com CSI driver.
                      properties:
                        fsType:
                          type: string
                        storagePolicyID:
                          type: string
                        storagePolicyName:
                          type: string
                        volumePath:
                          type: string
                      required:
                      - volumePath
                      type: object
                  required:
                  - name
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: names that start with memcached- are taken by the operator's volumes
                  rule: '!self.exists(v, v.name.startsWith(''memcached-''))'
              extstore:
                description: Extstore adds a disk tier, which takes the values that memory has no room for.
                properties:
                  size:
                    anyOf:
                    - type: integer
                    - type: string
                    description: Size is each member's room on disk, from 1Gi to 64Ti. Keys stay in memory.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be from 1Gi to 64Ti, with its unit, as in 10Gi
                      rule: 'type(self) == int ? self >= 1073741824 && self <= 70368744177664 : isQuantity(self) && !quantity(self).isLessThan(quantity(''1Gi'')) && !quantity(self).isGreaterThan(quantity(''64Ti''))'
                  storageClassName:
                    description: |-
                      StorageClassName asks for an ephemeral volume of this class. Without it
                      the tier is an emptyDir on the node's disk, and the pod requests that much ephemeral-storage.
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                required:
                - size
                type: object
              image:
                description: |-
                  Image is memcached's image. Its entrypoint must take memcached's flags.
                  It must be 1.6.0 or later, and 1.6.18 or later to hand over warm.
                  The default is the official image that this operator was released with.
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: an image reference holds no spaces, and only ASCII
                  rule: self.matches('^[!-~]*$')
              imagePullPolicy:
                description: ImagePullPolicy applies to the containers that the operator adds.
                enum:
                - Always
                - IfNotPresent
                - Never
                type: string
              imagePullSecrets:
                description: ImagePullSecrets name the Secrets with which images are pulled.
                items:
                  description: |-
                    LocalObjectReference contains enough information to let you locate the
                    referenced object inside the same namespace.
                  properties:
                    name:
                      default: ""
                      description: |-
                        Name of the referent.
                        This field is effectively required, but due to backwards compatibility is
                        allowed to be empty. Instances of this type with an empty value here are
                        almost certainly wrong.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
                x-kubernetes-list-type: atomic
              initContainers:
                description: InitContainers run, exactly as written, before memcached starts.
                items:
                  properties:
                    args:
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    command:
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    env:
                      items:
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    default: false
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-int-or-string: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    envFrom:
                      items:
                        properties:
                          configMapRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            type: string
                          secretRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    image:
                      type: string
                    imagePullPolicy:
                      type: string
                    lifecycle:
                      properties:
                        postStart:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            sleep:
                              properties:
                                seconds:
                                  format: int64
                                  type: integer
                              required:
                              - seconds
                              type: object
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                          type: object
                        preStop:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            sleep:
                              properties:
                                seconds:
                                  format: int64
                                  type: integer
                              required:
                              - seconds
                              type: object
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                          type: object
                        stopSignal:
                          type: string
                      type: object
                    livenessProbe:
                      properties:
                        exec:
                          properties:
                            command:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        failureThreshold:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        grpc:
                          properties:
                            mode:
                              type: string
                            port:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            service:
                              default: ""
                              type: string
                          required:
                          - port
                          type: object
                        httpGet:
                          properties:
                            host:
                              type: string
                            httpHeaders:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            protocol:
                              type: string
                            scheme:
                              type: string
                          required:
                          - port
                          type: object
                        initialDelaySeconds:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        periodSeconds:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        successThreshold:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        tcpSocket:
                          properties:
                            host:
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          type: object
                        terminationGracePeriodSeconds:
                          format: int64
                          type: integer
                        timeoutSeconds:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                      type: object
                    name:
                      type: string
                    ports:
                      items:
                        properties:
                          containerPort:
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483648
                            type: integer
                          hostIP:
                            type: string
                          hostPort:
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483648
                            type: integer
                          name:
                            type: string
                          protocol:
                            default: TCP
                            type: string
                        required:
                        - containerPort
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - containerPort
                      - protocol
                      x-kubernetes-list-type: map
                    readinessProbe:
                      properties:
                        exec:
                          properties:
                            command:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        failureThreshold:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        grpc:
                          properties:
                            mode:
                              type: string
                            port:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            service:
                              default: ""
                              type: string
                          required:
                          - port
                          type: object
                        httpGet:
                          properties:
                            host:
                              type: string
                            httpHeaders:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            protocol:
                              type: string
                            scheme:
                              type: string
                          required:
                          - port
                          type: object
                        initialDelaySeconds:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        periodSeconds:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        successThreshold:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        tcpSocket:
                          properties:
                            host:
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          type: object
                        terminationGracePeriodSeconds:
                          format: int64
                          type: integer
                        timeoutSeconds:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                      type: object
                    resizePolicy:
                      items:
                        properties:
                          resourceName:
                            type: string
                          restartPolicy:
                            type: string
                        required:
                        - resourceName
                        - restartPolicy
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    resources:
                      properties:
                        claims:
                          items:
                            properties:
                              name:
                                type: string
                              request:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                          type: object
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                          type: object
                      type: object
                    restartPolicy:
                      type: string
                    restartPolicyRules:
                      items:
                        properties:
                          action:
                            type: string
                          exitCodes:
                            properties:
                              operator:
                                type: string
                              values:
                                items:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                type: array
                                x-kubernetes-list-type: set
                            required:
                            - operator
                            type: object
                        required:
                        - action
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    securityContext:
                      properties:
                        allowPrivilegeEscalation:
                          type: boolean
                        appArmorProfile:
                          properties:
                            localhostProfile:
                              type: string
                            type:
                              type: string
                          required:
                          - type
                          type: object
                        capabilities:
                          properties:
                            add:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            drop:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        privileged:
                          type: boolean
                        procMount:
                          type: string
                        readOnlyRootFilesystem:
                          type: boolean
                        runAsGroup:
                          format: int64
                          type: integer
                        runAsNonRoot:
                          type: boolean
                        runAsUser:
                          format: int64
                          type: integer
                        seLinuxOptions:
                          properties:
                            level:
                              type: string
                            role:
                              type: string
                            type:
                              type: string
                            user:
                              type: string
                          type: object
                        seccompProfile:
                          properties:
                            localhostProfile:
                              type: string
                            type:
                              type: string
                          required:
                          - type
                          type: object
                        windowsOptions:
                          properties:
                            gmsaCredentialSpec:
                              type: string
                            gmsaCredentialSpecName:
                              type: string
                            hostProcess:
                              type: boolean
                            runAsUserName:
                              type: string
                          type: object
                      type: object
                    startupProbe:
                      properties:
                        exec:
                          properties:
                            command:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        failureThreshold:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        grpc:
                          properties:
                            mode:
                              type: string
                            port:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            service:
                              default: ""
                              type: string
                          required:
                          - port
                          type: object
                        httpGet:
                          properties:
                            host:
                              type: string
                            httpHeaders:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            protocol:
                              type: string
                            scheme:
                              type: string
                          required:
                          - port
                          type: object
                        initialDelaySeconds:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        periodSeconds:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        successThreshold:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        tcpSocket:
                          properties:
                            host:
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          type: object
                        terminationGracePeriodSeconds:
                          format: int64
                          type: integer
                        timeoutSeconds:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                      type: object
                    stdin:
                      type: boolean
                    stdinOnce:
                      type: boolean
                    terminationMessagePath:
                      type: string
                    terminationMessagePolicy:
                      type: string
                    tty:
                      type: boolean
                    volumeDevices:
                      items:
                        properties:
                          devicePath:
                            type: string
                          name:
                            type: string
                        required:
                        - devicePath
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - devicePath
                      x-kubernetes-list-type: map
                    volumeMounts:
                      items:
                        properties:
                          bindMountOptions:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          mountPath:
                            type: string
                          mountPropagation:
                            type: string
                          name:
                            type: string
                          readOnly:
                            type: boolean
                          recursiveReadOnly:
                            type: string
                          subPath:
                            type: string
                          subPathExpr:
                            type: string
                        required:
                        - mountPath
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - mountPath
                      x-kubernetes-list-type: map
                    workingDir:
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: the names memcached, relay and exporter are taken by the operator's containers
                  rule: '!self.exists(c, c.name in [''memcached'', ''relay'', ''exporter''])'
              livenessProbe:
                description: |-
                  LivenessProbe restarts a memcached that hangs. It is on by default, unless image names another than the
                  official one, which may have no shell.
                properties:
                  enabled:
                    description: Enabled turns the probe on or off. It needs sh and sleep in memcached's image and, in a pod with no relay, bash or nc.
                    type: boolean
                required:
                - enabled
                type: object
              maxConnections:
                default: 1024
                description: |-
                  MaxConnections is the number of clients that each member, or each router, can hold at
                  once. The node's limit on open files must allow it.
                format: int32
                maximum: 1000000
                minimum: 1
                type: integer
              maxItemSize:
                anyOf:
                - type: integer
                - type: string
                default: 1Mi
                description: |-
                  MaxItemSize bounds one item: its value, its key and some 60 bytes more.
                  It is a multiple of 512Ki, at most 1Gi and at most half of memory.
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be a multiple of 512Ki from 512Ki to 1Gi, or memcached does not start; write mebibytes as 2Mi
                  rule: '(type(self) == int || isQuantity(self)) && [(type(self) == int ? self : int(quantity(self).asApproximateFloat() + 0.5))].all(n, n >= 524288 && n <= 1073741824 && n % 524288 == 0)'
              memory:
                anyOf:
                - type: integer
                - type: string
                default: 64Mi
                description: |-
                  Memory is each member's room for items, from 2Mi to 4Ti, rounded down to
                  whole mebibytes. The container gets more than this: see resources.
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be from 2Mi to 4Ti; write mebibytes as 64Mi and gibibytes as 1Gi, since a bare 64 is bytes, 512m is thousandths of a byte, and MB and GB are no units here
                  rule: 'type(self) == int ? self >= 2097152 && self <= 4398046511104 : isQuantity(self) && !quantity(self).isLessThan(quantity(''2Mi'')) && !quantity(self).isGreaterThan(quantity(''4Ti''))'
              minReadySeconds:
                default: 60
                description: |-
                  MinReadySeconds is the wait between two members in a rollout, in which
                  the replaced one fills up again. A change restarts nothing.
                format: int32
                maximum: 86400
                minimum: 0
                type: integer
              monitoring:
                description: Monitoring adds the Prometheus exporter to each pod.
                properties:
                  alerts:
                    default: true
                    description: Alerts can be set to false to have no PrometheusRule. A change restarts nothing.
                    type: boolean
                  enabled:
                    description: Enabled adds the exporter. Its failure takes no member out of service.
                    type: boolean
                  image:
                    description: |-
                      Image of memcached_exporter. The default is the official one that this
                      operator was released with.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: an image reference holds no spaces, and only ASCII
                      rule: self.matches('^[!-~]*$')
                  labels:
                    additionalProperties:
                      description: LabelValue is the value of a Kubernetes label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: |-
                      Labels are added to the PodMonitor and PrometheusRule, so that your
                      Prometheus selects them. A change restarts nothing.
                    maxProperties: 64
                    type: object
                  resources:
                    description: Resources of the exporter. The defaults are 10m of CPU and 48Mi of memory.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                        description: Limits are the most that the container may use. Write half a CPU as 500m, not as a bare 0.5.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                        description: Requests are what the scheduler sets aside. Write half a CPU as 500m, not as a bare 0.5.
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: a request must not be above its limit
                      rule: '!has(self.requests) || !has(self.limits) || [''cpu'', ''memory''].all(k, !(k in self.requests) || !(k in self.limits) || (type(self.requests[k]) == int ? double(self.requests[k]) : quantity(self.requests[k]).asApproximateFloat()) <= (type(self.limits[k]) == int ? double(self.limits[k]) : quantity(self.limits[k]).asApproximateFloat()) * 1.000000001)'
                    - message: the memory limit must be at least 16Mi; write mebibytes as 512Mi, since a bare 512 is bytes and 512m is thousandths of a byte
                      rule: '!has(self.limits) || !(''memory'' in self.limits) || (type(self.limits[''memory'']) == int ? self.limits[''memory''] : int(quantity(self.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216'
                    - message: the memory request must be at least 1Mi; write mebibytes as 512Mi, since a bare 512 is bytes and 512m is thousandths of a byte
                      rule: '!has(self.requests) || !(''memory'' in self.requests) || [(type(self.requests[''memory'']) == int ? self.requests[''memory''] : int(quantity(self.requests[''memory'']).asApproximateFloat() + 0.5))].all(n, n >= 1048576)'
                required:
                - enabled
                type: object
              moveIn:
                description: MoveIn has a new cache with a router take over from another memcached, with its items.
                properties:
                  address:
                    description: Address is the source's HOST:PORT. Only the cache's members connect to it.
                    maxLength: 259
                    type: string
                    x-kubernetes-validations:
                    - message: must be one HOST:PORT, such as memcached.shop.svc:11211
                      rule: self.matches('^([A-Za-z0-9][-.A-Za-z0-9]*|[[][0-9A-Fa-f:.]+[]]):[1-9][0-9]{0,4}$') && int(self.substring(self.lastIndexOf(':') + 1)) < 65536
                  authSecretName:
                    description: AuthSecretName names a Secret with the source's username and password.
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  caSecretName:
                    description: CASecretName names a Secret whose ca.crt signed the source's certificate, and turns TLS on.
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  serverName:
                    description: ServerName is the name in that certificate, if it is not the address's host.
                    maxLength: 253
                    pattern: ^[-.A-Za-z0-9]*$
                    type: string
                  switched:
                    description: Switched says that no client uses the source any more. The items then move, and there is no way back.
                    type: boolean
                required:
                - address
                type: object
              networkPolicy:
                description: |-
                  NetworkPolicy, when present, admits only the peers that it lists.
                  A change restarts nothing.
                properties:
                  clients:
                    description: Clients may reach containerPort.
                    items:
                      description: |-
                        NetworkPolicyPeer describes a peer to allow traffic to/from. Only certain combinations of
                        fields are allowed
                      properties:
                        ipBlock:
                          description: |-
                            ipBlock defines policy on a particular IPBlock. If this field is set then
                            neither of the other fields can be.
                          properties:
                            cidr:
                              description: |-
                                cidr is a string representing the IPBlock
                                Valid examples are "192.168.1.0/24" or "2001:db8::/64"
                              type: string
                            except:
                              description: |-
                                except is a slice of CIDRs that should not be included within an IPBlock
                                Valid examples are "192.168.1.0/24" or "2001:db8::/64"
                                Except values will be rejected if they are outside the cidr range
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - cidr
                          type: object
                        namespaceSelector:
                          description: |-
                            namespaceSelector selects namespaces using cluster-scoped labels. This field follows
                            standard label selector semantics; if present but empty, it selects all namespaces.

                            If podSelector is also set, then the NetworkPolicyPeer as a whole selects
                            the pods matching podSelector in the namespaces selected by namespaceSelector.
                            Otherwise it selects all pods in the namespaces selected by namespaceSelector.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector applies to.
                                    type: string
                                  operator:
                                    description: |-
                                      operator represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: |-
                                      values is an array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. This array is replaced during a strategic
                                      merge patch.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: |-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        podSelector:
                          description: |-
                            podSelector is a label selector which selects pods. This field follows standard label
                            selector semantics; if present but empty, it selects all pods.

                            If namespaceSelector is also set, then the NetworkPolicyPeer as a whole selects
                            the pods matching podSelector in the Namespaces selected by NamespaceSelector.
                            Otherwise it selects the pods matching podSelector in the policy's own namespace.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector applies to.
                                    type: string
                                  operator:
                                    description: |-
                                      operator represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: |-
                                      values is an array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. This array is replaced during a strategic
                                      merge patch.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: |-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    maxItems: 1024
                    type: array
                    x-kubernetes-list-type: atomic
                  mesh:
                    description: |-
                      Mesh also lets clients, scrapers and the cache's own pods reach the port of that
                      mesh's proxy. It leads to every other port, so only the mesh's own policies can then tell them apart.
                    enum:
                    - Linkerd
                    - IstioAmbient
                    type: string
                  scrapers:
                    description: Scrapers may reach the metrics ports.
                    items:
                      description: |-
                        NetworkPolicyPeer describes a peer to allow traffic to/from. Only certain combinations of
                        fields are allowed
                      properties:
                        ipBlock:
                          description: |-
                            ipBlock defines policy on a particular IPBlock. If this field is set then
                            neither of the other fields can be.
                          properties:
                            cidr:
                              description: |-
                                cidr is a string representing the IPBlock
                                Valid examples are "192.168.1.0/24" or "2001:db8::/64"
                              type: string
                            except:
                              description: |-
                                except is a slice of CIDRs that should not be included within an IPBlock
                                Valid examples are "192.168.1.0/24" or "2001:db8::/64"
                                Except values will be rejected if they are outside the cidr range
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - cidr
                          type: object
                        namespaceSelector:
                          description: |-
                            namespaceSelector selects namespaces using cluster-scoped labels. This field follows
                            standard label selector semantics; if present but empty, it selects all namespaces.

                            If podSelector is also set, then the NetworkPolicyPeer as a whole selects
                            the pods matching podSelector in the namespaces selected by namespaceSelector.
                            Otherwise it selects all pods in the namespaces selected by namespaceSelector.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector applies to.
                                    type: string
                                  operator:
                                    description: |-
                                      operator represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: |-
                                      values is an array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. This array is replaced during a strategic
                                      merge patch.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: |-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        podSelector:
                          description: |-
                            podSelector is a label selector which selects pods. This field follows standard label
                            selector semantics; if present but empty, it selects all pods.

                            If namespaceSelector is also set, then the NetworkPolicyPeer as a whole selects
                            the pods matching podSelector in the Namespaces selected by NamespaceSelector.
                            Otherwise it selects the pods matching podSelector in the policy's own namespace.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector applies to.
                                    type: string
                                  operator:
                                    description: |-
                                      operator represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: |-
                                      values is an array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. This array is replaced during a strategic
                                      merge patch.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: |-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              nodeSelector:
                additionalProperties:
                  description: LabelValue is the value of a Kubernetes label.
                  maxLength: 63
                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                  type: string
                description: NodeSelector keeps the pods on nodes with these labels.
                type: object
              paused:
                description: |-
                  Paused stops rollouts, scaling and repairs, but not failovers or the status. A change restarts
                  nothing.
                type: boolean
              podAnnotations:
                additionalProperties:
                  type: string
                description: PodAnnotations are added to the pods.
                maxProperties: 64
                type: object
                x-kubernetes-validations:
                - message: a key must be a name of up to 63 letters, digits, '-', '_' and '.', with an optional DNS prefix and '/'
                  rule: self.all(k, k.matches('^([A-Za-z0-9]([-A-Za-z0-9.]{0,251}[A-Za-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                - message: keys under cache.example.com/ are the operator's own
                  rule: '!self.exists(k, k.startsWith(''cache.example.com/''))'
              podLabels:
                additionalProperties:
                  description: LabelValue is the value of a Kubernetes label.
                  maxLength: 63
                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                  type: string
                description: PodLabels are added to the pods. The operator's own labels cannot be set.
                maxProperties: 64
                type: object
                x-kubernetes-validations:
                - message: a key must be a name of up to 63 letters, digits, '-', '_' and '.', with an optional DNS prefix and '/'
                  rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                - message: app.kubernetes.io/name, instance and managed-by, pod-template-hash and cache.example.com/* are set for you, and select the pods
                  rule: '!self.exists(k, k.matches(''^(app[.]kubernetes[.]io/(name|instance|managed-by)$|pod-template-hash$|cache[.]example[.]com/)''))'
              podSecurityContext:
                description: |-
                  PodSecurityContext of the pods. What you leave out is filled in to pass
                  the restricted Pod Security level. User, group and fsGroup are 11211,
                  except on OpenShift, which picks its own.
                properties:
                  appArmorProfile:
                    description: |-
                      appArmorProfile is the AppArmor options to use by the containers in this pod.
                      Note that this field cannot be set when spec.os.name is windows.
                    properties:
                      localhostProfile:
                        description: |-
                          localhostProfile indicates a profile loaded on the node that should be used.
                          The profile must be preconfigured on the node to work.
                          Must match the loaded name of the profile.
                          Must be set if and only if type is "Localhost".
                        type: string
                      type:
                        description: |-
                          type indicates which kind of AppArmor profile will be applied.
                          Valid options are:
                            Localhost - a profile pre-loaded on the node.
                            RuntimeDefault - the container runtime's default profile.
                            Unconfined - no AppArmor enforcement.
                        type: string
                    required:
                    - type
                    type: object
                  fsGroup:
                    description: |-
                      A special supplemental group that applies to all containers in a pod.
                      Some volume types allow the Kubelet to change the ownership of that volume
                      to be owned by the pod:

                      1. The owning GID will be the FSGroup
                      2. The setgid bit is set (new files created in the volume will be owned by FSGroup)
                      3. The permission bits are OR'd with rw-rw----

                      If unset, the Kubelet will not modify the ownership and permissions of any volume.
                      Note that this field cannot be set when spec.os.name is windows.
                    format: int64
                    type: integer
                  fsGroupChangePolicy:
                    description: |-
                      fsGroupChangePolicy defines behavior of changing ownership and permission of the volume
                      before being exposed inside Pod. This field will only apply to
                      volume types which support fsGroup based ownership(and permissions).
                      It will have no effect on ephemeral volume types such as: secret, configmaps
                      and emptydir.
                      Valid values are "OnRootMismatch" and "Always". If not specified, "Always" is used.
                      Note that this field cannot be set when spec.os.name is windows.
                    type: string
                  runAsGroup:
                    description: |-
                      The GID to run the entrypoint of the container process.
                      Uses runtime default if unset.
                      May also be set in SecurityContext.  If set in both SecurityContext and
                      PodSecurityContext, the value specified in SecurityContext takes precedence
                      for that container.
                      Note that this field cannot be set when spec.os.name is windows.
                    format: int64
                    type: integer
                  runAsNonRoot:
                    description: |-
                      Indicates that the container must run as a non-root user.
                      If true, the Kubelet will validate the image at runtime to ensure that it
                      does not run as UID 0 (root) and fail to start the container if it does.
                      If unset or false, no such validation will be performed.
                      May also be set in SecurityContext.  If set in both SecurityContext and
                      PodSecurityContext, the value specified in SecurityContext takes precedence.
                    type: boolean
                  runAsUser:
                    description: |-
                      The UID to run the entrypoint of the container process.
                      Defaults to user specified in image metadata if unspecified.
                      May also be set in SecurityContext.  If set in both SecurityContext and
                      PodSecurityContext, the value specified in SecurityContext takes precedence
                      for that container.
                      Note that this field cannot be set when spec.os.name is windows.
                    format: int64
                    type: integer
                  seLinuxChangePolicy:
                    description: |-
                      seLinuxChangePolicy defines how the container's SELinux label is applied to all volumes used by the Pod.
                      It has no effect on nodes that do not support SELinux or to volumes does not support SELinux.
                      Valid values are "MountOption" and "Recursive".

                      "Recursive" means relabeling of all files on all Pod volumes by the container runtime.
                      This may be slow for large volumes, but allows mixing privileged and unprivileged Pods sharing the same volume on the same node.

                      "MountOption" mounts all eligible Pod volumes with `-o context` mount option.
                      This requires all Pods that share the same volume to use the same SELinux label.
                      It is not possible to share the same volume among privileged and unprivileged Pods.
                      Eligible volumes are in-tree FibreChannel and iSCSI volumes, and all CSI volumes
                      whose CSI driver announces SELinux support by setting spec.seLinuxMount: true in their
                      CSIDriver instance. Other volumes are always re-labelled recursively.

                      If not specified, "MountOption" is used.

                      This field affects only Pods that have SELinux label set, either in PodSecurityContext or in SecurityContext of all containers.

                      All Pods that use the same volume should use the same seLinuxChangePolicy, otherwise some pods can get stuck in ContainerCreating state.
                      Note that this field cannot be set when spec.os.name is windows.
                    type: string
                  seLinuxOptions:
                    description: |-
                      The SELinux context to be applied to all containers.
                      If unspecified, the container runtime will allocate a random SELinux context for each
                      container.  May also be set in SecurityContext.  If set in
                      both SecurityContext and PodSecurityContext, the value specified in SecurityContext
                      takes precedence for that container.
                      Note that this field cannot be set when spec.os.name is windows.
                    properties:
                      level:
                        description: Level is SELinux level label that applies to the container.
                        type: string
                      role:
                        description: Role is a SELinux role label that applies to the container.
                        type: string
                      type:
                        description: Type is a SELinux type label that applies to the container.
                        type: string
                      user:
                        description: User is a SELinux user label that applies to the container.
                        type: string
                    type: object
                  seccompProfile:
                    description: |-
                      The seccomp options to use by the containers in this pod.
                      Note that this field cannot be set when spec.os.name is windows.
                    properties:
                      localhostProfile:
                        description: |-
                          localhostProfile indicates a profile defined in a file on the node should be used.
                          The profile must be preconfigured on the node to work.
                          Must be a descending path, relative to the kubelet's configured seccomp profile location.
                          Must be set if type is "Localhost". Must NOT be set for any other type.
                        type: string
                      type:
                        description: |-
                          type indicates which kind of seccomp profile will be applied.
                          Valid options are:

                          Localhost - a profile defined in a file on the node should be used.
                          RuntimeDefault - the container runtime default profile should be used.
                          Unconfined - no profile should be applied.
                        type: string
                    required:
                    - type
                    type: object
                  supplementalGroups:
                    description: |-
                      A list of groups applied to the first process run in each container, in
                      addition to the container's primary GID and fsGroup (if specified).  If
                      the SupplementalGroupsPolicy feature is enabled, the
                      supplementalGroupsPolicy field determines whether these are in addition
                      to or instead of any group memberships defined in the container image.
                      If unspecified, no additional groups are added, though group memberships
                      defined in the container image may still be used, depending on the
                      supplementalGroupsPolicy field.
                      Note that this field cannot be set when spec.os.name is windows.
                    items:
                      format: int64
                      type: integer
                    type: array
                    x-kubernetes-list-type: atomic
                  supplementalGroupsPolicy:
                    description: |-
                      Defines how supplemental groups of the first container processes are calculated.
                      Valid values are "Merge" and "Strict". If not specified, "Merge" is used.
                      (Alpha) Using the field requires the SupplementalGroupsPolicy feature gate to be enabled
                      and the container runtime must implement support for this feature.
                      Note that this field cannot be set when spec.os.name is windows.
                    type: string
                  sysctls:
                    description: |-
                      Sysctls hold a list of namespaced sysctls used for the pod. Pods with unsupported
                      sysctls (by the container runtime) might fail to launch.
                      Note that this field cannot be set when spec.os.name is windows.
                    items:
                      description: Sysctl defines a kernel parameter to be set
                      properties:
                        name:
                          description: Name of a property to set
                          type: string
                        value:
                          description: Value of a property to set
                          type: string
                      required:
                      - name
                      - value
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  windowsOptions:
                    description: |-
                      The Windows specific settings applied to all containers.
                      If unspecified, the options within a container's SecurityContext will be used.
                      If set in both SecurityContext and PodSecurityContext, the value specified in SecurityContext takes precedence.
                      Note that this field cannot be set when spec.os.name is linux.
                    properties:
                      gmsaCredentialSpec:
                        description: |-
                          GMSACredentialSpec is where the GMSA admission webhook
                          (https://github.com/kubernetes-sigs/windows-gmsa) inlines the contents of the
                          GMSA credential spec named by the GMSACredentialSpecName field.
                        type: string
                      gmsaCredentialSpecName:
                        description: GMSACredentialSpecName is the name of the GMSA credential spec to use.
                        type: string
                      hostProcess:
                        description: |-
                          HostProcess determines if a container should be run as a 'Host Process' container.
                          All of a Pod's containers must have the same effective HostProcess value
                          (it is not allowed to have a mix of HostProcess containers and non-HostProcess containers).
                          In addition, if HostProcess is true then HostNetwork must also be set to true.
                        type: boolean
                      runAsUserName:
                        description: |-
                          The UserName in Windows to run the entrypoint of the container process.
                          Defaults to the user specified in image metadata if unspecified.
                          May also be set in PodSecurityContext. If set in both SecurityContext and
                          PodSecurityContext, the value specified in SecurityContext takes precedence.
                        type: string
                    type: object
                type: object
                x-kubernetes-validations:
                - message: 'runAsUser must be above 0: memcached refuses to run as root'
                  rule: '!has(self.runAsUser) || self.runAsUser > 0'
              priorityClassName:
                description: PriorityClassName of the pods.
                maxLength: 253
                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                type: string
              relayResources:
                description: |-
                  RelayResources are the resources of the relay container, which is added by
                  warmHandover, router, tls and auth. What you leave out is derived.
                properties:
                  limits:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                    description: Limits are the most that the container may use. Write half a CPU as 500m, not as a bare 0.5.
                    type: object
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                    description: Requests are what the scheduler sets aside. Write half a CPU as 500m, not as a bare 0.5.
                    type: object
                type: object
                x-kubernetes-validations:
                - message: a request must not be above its limit
                  rule: '!has(self.requests) || !has(self.limits) || [''cpu'', ''memory''].all(k, !(k in self.requests) || !(k in self.limits) || (type(self.requests[k]) == int ? double(self.requests[k]) : quantity(self.requests[k]).asApproximateFloat()) <= (type(self.limits[k]) == int ? double(self.limits[k]) : quantity(self.limits[k]).asApproximateFloat()) * 1.000000001)'
                - message: the memory limit must be at least 16Mi; write mebibytes as 512Mi, since a bare 512 is bytes and 512m is thousandths of a byte
                  rule: '!has(self.limits) || !(''memory'' in self.limits) || (type(self.limits[''memory'']) == int ? self.limits[''memory''] : int(quantity(self.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216'
                - message: the memory request must be at least 1Mi; write mebibytes as 512Mi, since a bare 512 is bytes and 512m is thousandths of a byte
                  rule: '!has(self.requests) || !(''memory'' in self.requests) || [(type(self.requests[''memory'']) == int ? self.requests[''memory''] : int(quantity(self.requests[''memory'']).asApproximateFloat() + 0.5))].all(n, n >= 1048576)'
              resizePolicy:
                default: Flush
                description: |-
                  ResizePolicy is for a cache with no router, where a resize could bring back old copies of keys.
                  Flush first empties the members that have some. Keep is only for values that never change. A change
                  restarts nothing.
                enum:
                - Flush
                - Keep
                type: string
              resources:
                description: |-
                  Resources of the memcached container. What you leave out is derived, to hold a full cache and its
                  clients' buffers.
                properties:
                  limits:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                    description: Limits are the most that the container may use. Write half a CPU as 500m, not as a bare 0.5.
                    type: object
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                    description: Requests are what the scheduler sets aside. Write half a CPU as 500m, not as a bare 0.5.
                    type: object
                type: object
                x-kubernetes-validations:
                - message: a request must not be above its limit
                  rule: '!has(self.requests) || !has(self.limits) || [''cpu'', ''memory''].all(k, !(k in self.requests) || !(k in self.limits) || (type(self.requests[k]) == int ? double(self.requests[k]) : quantity(self.requests[k]).asApproximateFloat()) <= (type(self.limits[k]) == int ? double(self.limits[k]) : quantity(self.limits[k]).asApproximateFloat()) * 1.000000001)'
                - message: the memory limit must be at least 16Mi; write mebibytes as 512Mi, since a bare 512 is bytes and 512m is thousandths of a byte
                  rule: '!has(self.limits) || !(''memory'' in self.limits) || (type(self.limits[''memory'']) == int ? self.limits[''memory''] : int(quantity(self.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216'
                - message: the memory request must be at least 1Mi; write mebibytes as 512Mi, since a bare 512 is bytes and 512m is thousandths of a byte
                  rule: '!has(self.requests) || !(''memory'' in self.requests) || [(type(self.requests[''memory'']) == int ? self.requests[''memory''] : int(quantity(self.requests[''memory'']).asApproximateFloat() + 0.5))].all(n, n >= 1048576)'
              router:
                description: Router gives the cache one address, behind which members move keys warm when size changes.
                properties:
                  copies:
                    default: 1
                    description: |-
                      Copies is how many members have each item. With 2 the keys survive the loss of a node,
                      and the cache holds half as much. A change restarts nothing.
                    format: int32
                    maximum: 2
                    minimum: 1
                    type: integer
                  disruptionBudget:
                    default: {}
                    description: DisruptionBudget bounds how many routers a drain evicts at once. A single router has none. A change restarts nothing.
                    properties:
                      enabled:
                        default: true
                        description: Enabled can be set to false to have no budget.
                        type: boolean
                      maxUnavailable:
                        default: 1
                        description: MaxUnavailable is how many routers may be down at once.
                        format: int32
                        maximum: 64
                        minimum: 1
                        type: integer
                    type: object
                  drainSeconds:
                    default: 10
                    description: |-
                      DrainSeconds is how long a terminating router serves on before it closes its
                      clients. It should cover the time that a load balancer takes to drop the pod.
                    format: int32
                    maximum: 3600
                    minimum: 1
                    type: integer
                  enabled:
                    description: Enabled adds the routers and warm handover. A change that would empty the cache waits for acceptEmptyCache.
                    type: boolean
                  failoverAfterSeconds:
                    default: 3
                    description: |-
                      FailoverAfterSeconds is how long a member may go unheard before it is dropped. Writes
                      are back after about twice that. A change restarts nothing.
                    format: int32
                    maximum: 60
                    minimum: 3
                    type: integer
                  podAnnotations:
                    additionalProperties:
                      type: string
                    description: PodAnnotations are added to the routers' pods, and win over those of spec.podAnnotations.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: a key must be a name of up to 63 letters, digits, '-', '_' and '.', with an optional DNS prefix and '/'
                      rule: self.all(k, k.matches('^([A-Za-z0-9]([-A-Za-z0-9.]{0,251}[A-Za-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under cache.example.com/ are the operator's own
                      rule: '!self.exists(k, k.startsWith(''cache.example.com/''))'
                  podLabels:
                    additionalProperties:
                      description: LabelValue is the value of a Kubernetes label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: PodLabels are added to the routers' pods, and win over those of spec.podLabels.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: a key must be a name of up to 63 letters, digits, '-', '_' and '.', with an optional DNS prefix and '/'
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: app.kubernetes.io/name, instance and managed-by, pod-template-hash and cache.example.com/* are set for you, and select the pods
                      rule: '!self.exists(k, k.matches(''^(app[.]kubernetes[.]io/(name|instance|managed-by)$|pod-template-hash$|cache[.]example[.]com/)''))'
                  replicas:
                    default: 2
                    description: |-
                      Replicas is the number of routers, until a HorizontalPodAutoscaler or anybody else scales the Deployment
                      NAME-router. A change sets that number again, and restarts nothing.
                    format: int32
                    maximum: 64
                    minimum: 1
                    type: integer
                  resources:
                    description: Resources of each router. What you leave out is derived from maxConnections and maxItemSize.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                        description: Limits are the most that the container may use. Write half a CPU as 500m, not as a bare 0.5.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                        description: Requests are what the scheduler sets aside. Write half a CPU as 500m, not as a bare 0.5.
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: a request must not be above its limit
                      rule: '!has(self.requests) || !has(self.limits) || [''cpu'', ''memory''].all(k, !(k in self.requests) || !(k in self.limits) || (type(self.requests[k]) == int ? double(self.requests[k]) : quantity(self.requests[k]).asApproximateFloat()) <= (type(self.limits[k]) == int ? double(self.limits[k]) : quantity(self.limits[k]).asApproximateFloat()) * 1.000000001)'
                    - message: the memory limit must be at least 16Mi; write mebibytes as 512Mi, since a bare 512 is bytes and 512m is thousandths of a byte
                      rule: '!has(self.limits) || !(''memory'' in self.limits) || (type(self.limits[''memory'']) == int ? self.limits[''memory''] : int(quantity(self.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216'
                    - message: the memory request must be at least 1Mi; write mebibytes as 512Mi, since a bare 512 is bytes and 512m is thousandths of a byte
                      rule: '!has(self.requests) || !(''memory'' in self.requests) || [(type(self.requests[''memory'']) == int ? self.requests[''memory''] : int(quantity(self.requests[''memory'']).asApproximateFloat() + 0.5))].all(n, n >= 1048576)'
                  scaleInPolicy:
                    default: KeepItems
                    description: |-
                      ScaleInPolicy says what happens when the items would not fit a lower size, or a second copy.
                      KeepItems holds the change. Evict goes on and loses what has no room. A change restarts nothing.
                    enum:
                    - KeepItems
                    - Evict
                    type: string
                  topologySpreadConstraints:
                    description: |-
                      TopologySpreadConstraints replace the routers' default, a soft spread over
                      zones. One with no labelSelector counts this cache's routers.
                    items:
                      description: TopologySpreadConstraint specifies how to spread matching pods among the given topology.
                      properties:
                        labelSelector:
                          description: |-
                            LabelSelector is used to find matching pods.
                            Pods that match this label selector are counted to determine the number of pods
                            in their corresponding topology domain.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector applies to.
                                    type: string
                                  operator:
                                    description: |-
                                      operator represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: |-
                                      values is an array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. This array is replaced during a strategic
                                      merge patch.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: |-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        matchLabelKeys:
                          description: |-
                            MatchLabelKeys is a set of pod label keys to select the pods over which
                            spreading will be calculated. The keys are used to lookup values from the
                            incoming pod labels, those key-value labels are ANDed with labelSelector
                            to select the group of existing pods over which spreading will be calculated
                            for the incoming pod. The same key is forbidden to exist in both MatchLabelKeys and LabelSelector.
                            MatchLabelKeys cannot be set when LabelSelector isn't set.
                            Keys that don't exist in the incoming pod labels will
                            be ignored. A null or empty list means only match against labelSelector.

                            This is a beta field and requires the MatchLabelKeysInPodTopologySpread feature gate to be enabled (enabled by default).
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        maxSkew:
                          description: |-
                            MaxSkew describes the degree to which pods may be unevenly distributed.
                            When `whenUnsatisfiable=DoNotSchedule`, it is the maximum permitted difference
                            between the number of matching pods in the target topology and the global minimum.
                            The global minimum is the minimum number of matching pods in an eligible domain
                            or zero if the number of eligible domains is less than MinDomains.
                            For example, in a 3-zone cluster, MaxSkew is set to 1, and pods with the same
                            labelSelector spread as 2/2/1:
                            In this case, the global minimum is 1.
                            | zone1 | zone2 | zone3 |
                            |  P P  |  P P  |   P   |
                            - if MaxSkew is 1, incoming pod can only be scheduled to zone3 to become 2/2/2;
                            scheduling it onto zone1(zone2) would make the ActualSkew(3-1) on zone1(zone2)
                            violate MaxSkew(1).
                            - if MaxSkew is 2, incoming pod can be scheduled onto any zone.
                            When `whenUnsatisfiable=ScheduleAnyway`, it is used to give higher precedence
                            to topologies that satisfy it.
                            It's a required field. Default value is 1 and 0 is not allowed.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        minDomains:
                          description: |-
                            MinDomains indicates a minimum number of eligible domains.
                            When the number of eligible domains with matching topology keys is less than minDomains,
                            Pod Topology Spread treats "global minimum" as 0, and then the calculation of Skew is performed.
                            And when the number of eligible domains with matching topology keys equals or greater than minDomains,
                            this value has no effect on scheduling.
                            As a result, when the number of eligible domains is less than minDomains,
                            scheduler won't schedule more than maxSkew Pods to those domains.
                            If value is nil, the constraint behaves as if MinDomains is equal to 1.
                            Valid values are integers greater than 0.
                            When value is not nil, WhenUnsatisfiable must be DoNotSchedule.

                            For example, in a 3-zone cluster, MaxSkew is set to 2, MinDomains is set to 5 and pods with the same
                            labelSelector spread as 2/2/2:
                            | zone1 | zone2 | zone3 |
                            |  P P  |  P P  |  P P  |
                            The number of domains is less than 5(MinDomains), so "global minimum" is treated as 0.
                            In this situation, new pod with the same labelSelector cannot be scheduled,
                            because computed skew will be 3(3 - 0) if new Pod is scheduled to any of the three zones,
                            it will violate MaxSkew.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        nodeAffinityPolicy:
                          description: |-
                            NodeAffinityPolicy indicates how we will treat Pod's nodeAffinity/nodeSelector
                            when calculating pod topology spread skew. Options are:
                            - Honor: only nodes matching nodeAffinity/nodeSelector are included in the calculations.
                            - Ignore: nodeAffinity/nodeSelector are ignored. All nodes are included in the calculations.

                            If this value is nil, the behavior is equivalent to the Honor policy.
                          type: string
                        nodeTaintsPolicy:
                          description: |-
                            NodeTaintsPolicy indicates how we will treat node taints when calculating
                            pod topology spread skew. Options are:
                            - Honor: nodes without taints, along with tainted nodes for which the incoming pod
                            has a toleration, are included.
                            - Ignore: node taints are ignored. All nodes are included.

                            If this value is nil, the behavior is equivalent to the Ignore policy.
                          type: string
                        topologyKey:
                          description: |-
                            TopologyKey is the key of node labels. Nodes that have a label with this key
                            and identical values are considered to be in the same topology.
                            We consider each <key, value> as a "bucket", and try to put balanced number
                            of pods into each bucket.
                            We define a domain as a particular instance of a topology.
                            Also, we define an eligible domain as a domain whose nodes meet the requirements of
                            nodeAffinityPolicy and nodeTaintsPolicy.
                            e.g. If TopologyKey is "kubernetes.io/hostname", each Node is a domain of that topology.
                            And, if TopologyKey is "topology.kubernetes.io/zone", each zone is a domain of that topology.
                            It's a required field.
                          type: string
                        whenUnsatisfiable:
                          description: |-
                            WhenUnsatisfiable indicates how to deal with a pod if it doesn't satisfy
                            the spread constraint.
                            - DoNotSchedule (default) tells the scheduler not to schedule it.
                            - ScheduleAnyway tells the scheduler to schedule the pod in any location,
                              but giving higher precedence to topologies that would help reduce the
                              skew.
                            A constraint is considered "Unsatisfiable" for an incoming pod
                            if and only if every possible node assignment for that pod would violate
                            "MaxSkew" on some topology.
                            For example, in a 3-zone cluster, MaxSkew is set to 1, and pods with the same
                            labelSelector spread as 3/1/1:
                            | zone1 | zone2 | zone3 |
                            | P P P |   P   |   P   |
                            If WhenUnsatisfiable is set to DoNotSchedule, incoming pod can only be scheduled
                            to zone2(zone3) to become 3/2/1(3/1/2) as ActualSkew(2-1) on zone2(zone3) satisfies
                            MaxSkew(1). In other words, the cluster can still be imbalanced, but scheduler
                            won't make it *more* imbalanced.
                            It's a required field.
                          type: string
                      required:
                      - maxSkew
                      - topologyKey
                      - whenUnsatisfiable
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - topologyKey
                    - whenUnsatisfiable
                    x-kubernetes-list-type: map
                required:
                - enabled
                type: object
              securityContext:
                description: |-
                  SecurityContext of the containers that the operator adds. What you leave
                  out is filled in: no privilege escalation, no capabilities, a read-only root.
                properties:
                  allowPrivilegeEscalation:
                    description: |-
                      AllowPrivilegeEscalation controls whether a process can gain more
                      privileges than its parent process. This bool directly controls if
                      the no_new_privs flag will be set on the container process.
                      AllowPrivilegeEscalation is true always when the container is:
                      1) run as Privileged
                      2) has CAP_SYS_ADMIN
                      Note that this field cannot be set when spec.os.name is windows.
                    type: boolean
                  appArmorProfile:
                    description: |-
                      appArmorProfile is the AppArmor options to use by this container. If set, this profile
                      overrides the pod's appArmorProfile.
                      Note that this field cannot be set when spec.os.name is windows.
                    properties:
                      localhostProfile:
                        description: |-
                          localhostProfile indicates a profile loaded on the node that should be used.
                          The profile must be preconfigured on the node to work.
                          Must match the loaded name of the profile.
                          Must be set if and only if type is "Localhost".
                        type: string
                      type:
                        description: |-
                          type indicates which kind of AppArmor profile will be applied.
                          Valid options are:
                            Localhost - a profile pre-loaded on the node.
                            RuntimeDefault - the container runtime's default profile.
                            Unconfined - no AppArmor enforcement.
                        type: string
                    required:
                    - type
                    type: object
                  capabilities:
                    description: |-
                      The capabilities to add/drop when running containers.
                      Defaults to the default set of capabilities granted by the container runtime.
                      Note that this field cannot be set when spec.os.name is windows.
                    properties:
                      add:
                        description: Added capabilities
                        items:
                          description: Capability represent POSIX capabilities type
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      drop:
                        description: Removed capabilities
                        items:
                          description: Capability represent POSIX capabilities type
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  privileged:
                    description: |-
                      Run container in privileged mode.
                      Processes in privileged containers are essentially equivalent to root on the host.
                      Defaults to false.
                      Note that this field cannot be set when spec.os.name is windows.
                    type: boolean
                  procMount:
                    description: |-
                      procMount denotes the type of proc mount to use for the containers.
                      The default value is Default which uses the container runtime defaults for
                      readonly paths and masked paths.
                      Note that this field cannot be set when spec.os.name is windows.
                    type: string
                  readOnlyRootFilesystem:
                    description: |-
                      Whether this container has a read-only root filesystem.
                      Default is false.
                      Note that this field cannot be set when spec.os.name is windows.
                    type: boolean
                  runAsGroup:
                    description: |-
                      The GID to run the entrypoint of the container process.
                      Uses runtime default if unset.
                      May also be set in PodSecurityContext.  If set in both SecurityContext and
                      PodSecurityContext, the value specified in SecurityContext takes precedence.
                      Note that this field cannot be set when spec.os.name is windows.
                    format: int64
                    type: integer
                  runAsNonRoot:
                    description: |-
                      Indicates that the container must run as a non-root user.
                      If true, the Kubelet will validate the image at runtime to ensure that it
                      does not run as UID 0 (root) and fail to start the container if it does.
                      If unset or false, no such validation will be performed.
                      May also be set in PodSecurityContext.  If set in both SecurityContext and
                      PodSecurityContext, the value specified in SecurityContext takes precedence.
                    type: boolean
                  runAsUser:
                    description: |-
                      The UID to run the entrypoint of the container process.
                      Defaults to user specified in image metadata if unspecified.
                      May also be set in PodSecurityContext.  If set in both SecurityContext and
                      PodSecurityContext, the value specified in SecurityContext takes precedence.
                      Note that this field cannot be set when spec.os.name is windows.
                    format: int64
                    type: integer
                  seLinuxOptions:
                    description: |-
                      The SELinux context to be applied to the container.
                      If unspecified, the container runtime will allocate a random SELinux context for each
                      container.  May also be set in PodSecurityContext.  If set in both SecurityContext and
                      PodSecurityContext, the value specified in SecurityContext takes precedence.
                      Note that this field cannot be set when spec.os.name is windows.
                    properties:
                      level:
                        description: Level is SELinux level label that applies to the container.
                        type: string
                      role:
                        description: Role is a SELinux role label that applies to the container.
                        type: string
                      type:
                        description: Type is a SELinux type label that applies to the container.
                        type: string
                      user:
                        description: User is a SELinux user label that applies to the container.
                        type: string
                    type: object
                  seccompProfile:
                    description: |-
                      The seccomp options to use by this container. If seccomp options are
                      provided at both the pod & container level, the container options
                      override the pod options.
                      Note that this field cannot be set when spec.os.name is windows.
                    properties:
                      localhostProfile:
                        description: |-
                          localhostProfile indicates a profile defined in a file on the node should be used.
                          The profile must be preconfigured on the node to work.
                          Must be a descending path, relative to the kubelet's configured seccomp profile location.
                          Must be set if type is "Localhost". Must NOT be set for any other type.
                        type: string
                      type:
                        description: |-
                          type indicates which kind of seccomp profile will be applied.
                          Valid options are:

                          Localhost - a profile defined in a file on the node should be used.
                          RuntimeDefault - the container runtime default profile should be used.
                          Unconfined - no profile should be applied.
                        type: string
                    required:
                    - type
                    type: object
                  windowsOptions:
                    description: |-
                      The Windows specific settings applied to all containers.
                      If unspecified, the options from the PodSecurityContext will be used.
                      If set in both SecurityContext and PodSecurityContext, the value specified in SecurityContext takes precedence.
                      Note that this field cannot be set when spec.os.name is linux.
                    properties:
                      gmsaCredentialSpec:
                        description: |-
                          GMSACredentialSpec is where the GMSA admission webhook
                          (https://github.com/kubernetes-sigs/windows-gmsa) inlines the contents of the
                          GMSA credential spec named by the GMSACredentialSpecName field.
                        type: string
                      gmsaCredentialSpecName:
                        description: GMSACredentialSpecName is the name of the GMSA credential spec to use.
                        type: string
                      hostProcess:
                        description: |-
                          HostProcess determines if a container should be run as a 'Host Process' container.
                          All of a Pod's containers must have the same effective HostProcess value
                          (it is not allowed to have a mix of HostProcess containers and non-HostProcess containers).
                          In addition, if HostProcess is true then HostNetwork must also be set to true.
                        type: boolean
                      runAsUserName:
                        description: |-
                          The UserName in Windows to run the entrypoint of the container process.
                          Defaults to the user specified in image metadata if unspecified.
                          May also be set in PodSecurityContext. If set in both SecurityContext and
                          PodSecurityContext, the value specified in SecurityContext takes precedence.
                        type: string
                    type: object
                type: object
                x-kubernetes-validations:
                - message: 'runAsUser must be above 0: memcached refuses to run as root'
                  rule: '!has(self.runAsUser) || self.runAsUser > 0'
              service:
                description: 'Service shapes the Services that clients use: each member''s, or the routers''. A change restarts nothing.'
                properties:
                  allocateLoadBalancerNodePorts:
                    description: AllocateLoadBalancerNodePorts can be set to false if the load balancer reaches pods directly.
                    type: boolean
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are added to every Service that clients use.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: a key must be a name of up to 63 letters, digits, '-', '_' and '.', with an optional DNS prefix and '/'
                      rule: self.all(k, k.matches('^([A-Za-z0-9]([-A-Za-z0-9.]{0,251}[A-Za-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under cache.example.com/ are the operator's own
                      rule: '!self.exists(k, k.startsWith(''cache.example.com/''))'
                    - message: set spec.service.loadBalancerSourceRanges in place of the annotation load-balancer-source-ranges, which only some of a cache's Services can have
                      optionalOldSelf: true
                      rule: oldSelf.hasValue() || !('service.beta.kubernetes.io/load-balancer-source-ranges' in self)
                    - message: set spec.service.loadBalancerSourceRanges in place of the annotation load-balancer-source-ranges, which only some of a cache's Services can have
                      rule: '!(''service.beta.kubernetes.io/load-balancer-source-ranges'' in self) || ''service.beta.kubernetes.io/load-balancer-source-ranges'' in oldSelf'
                    - message: 'topology-mode and topology-aware-hints differ: remove topology-aware-hints'
                      optionalOldSelf: true
                      rule: oldSelf.hasValue() || !('service.kubernetes.io/topology-mode' in self && 'service.kubernetes.io/topology-aware-hints' in self && self['service.kubernetes.io/topology-mode'] != self['service.kubernetes.io/topology-aware-hints'])
                    - message: 'topology-mode and topology-aware-hints differ: remove topology-aware-hints'
                      rule: '!(''service.kubernetes.io/topology-mode'' in self && ''service.kubernetes.io/topology-aware-hints'' in self && self[''service.kubernetes.io/topology-mode''] != self[''service.kubernetes.io/topology-aware-hints'']) || ''service.kubernetes.io/topology-mode'' in oldSelf && ''service.kubernetes.io/topology-aware-hints'' in oldSelf && oldSelf[''service.kubernetes.io/topology-mode''] != oldSelf[''service.kubernetes.io/topology-aware-hints'']'
                    - message: a key's prefix must be a DNS name
                      optionalOldSelf: true
                      rule: oldSelf.hasValue() || !(self.exists(k, k.matches('([.][-.]|-[.]).*/')))
                    - message: a key's prefix must be a DNS name
                      rule: '!(self.exists(k, k.matches(''([.][-.]|-[.]).*/''))) || oldSelf.exists(k, k.matches(''([.][-.]|-[.]).*/''))'
                  externalTrafficPolicy:
                    description: ExternalTrafficPolicy can be Local, which keeps the addresses of clients outside the cluster.
                    enum:
                    - Cluster
                    - Local
                    type: string
                  internalTrafficPolicy:
                    description: InternalTrafficPolicy can be Local, with which a client reaches only the routers on its own node.
                    enum:
                    - Cluster
                    - Local
                    type: string
                  ipFamilies:
                    description: |-
                      IPFamilies of every Service, the cluster's primary one by default.
                      Kubernetes cannot change the first family of a Service that exists.
                    items:
                      description: |-
                        IPFamily represents the IP Family (IPv4 or IPv6). This type is used
                        to express the family of an IP expressed by a type (e.g. service.spec.ipFamilies).
                      enum:
                      - IPv4
                      - IPv6
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: names one family twice
                      rule: self.size() < 2 || self[0] != self[1]
                  ipFamilyPolicy:
                    description: IPFamilyPolicy of every Service. The default is SingleStack.
                    enum:
                    - SingleStack
                    - PreferDualStack
                    - RequireDualStack
                    type: string
                  loadBalancerClass:
                    description: LoadBalancerClass chooses the controller of the load balancer. It cannot change while type is LoadBalancer.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: must be a name with an optional DNS prefix, as in example.com/internal
                      rule: self.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                  loadBalancerSourceRanges:
                    description: LoadBalancerSourceRanges are the networks, as in 203.0.113.0/24, that a load balancer admits.
                    items:
                      maxLength: 43
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  nodePort:
                    description: NodePort of the routers' Service, from the cluster's range. By default Kubernetes picks one.
                    format: int32
                    maximum: 65535
                    minimum: 1
                    type: integer
                  sessionAffinity:
                    description: SessionAffinity can be ClientIP, which sends all of a client's connections to one router.
                    enum:
                    - None
                    - ClientIP
                    type: string
                  trafficDistribution:
                    description: TrafficDistribution can be PreferClose, which prefers routers in the client's zone. It needs Kubernetes 1.31.
                    enum:
                    - PreferClose
                    type: string
                  type:
                    description: |-
                      Type of each member's Service, or of the routers'. The default is ClusterIP. Any other opens the cache to clients
                      outside the cluster, and needs a login, client certificates, loadBalancerSourceRanges or a networkPolicy.
                    enum:
                    - ClusterIP
                    - NodePort
                    - LoadBalancer
                    type: string
                type: object
                x-kubernetes-validations:
                - fieldPath: .ipFamilies
                  message: two families need ipFamilyPolicy PreferDualStack or RequireDualStack
                  rule: '!has(self.ipFamilies) || self.ipFamilies.size() < 2 || (has(self.ipFamilyPolicy) && self.ipFamilyPolicy != ''SingleStack'')'
                - fieldPath: .ipFamilies
                  message: Kubernetes cannot change a Service's first family; create another cache, or remove the field if the cluster refused this family
                  rule: '!self.?ipFamilies[?0].hasValue() || !oldSelf.?ipFamilies[?0].hasValue() || self.ipFamilies[0] == oldSelf.ipFamilies[0]'
                - fieldPath: .loadBalancerSourceRanges
                  message: 'needs type: LoadBalancer'
                  rule: '!has(self.loadBalancerSourceRanges) || self.loadBalancerSourceRanges.size() == 0 || (has(self.type) && self.type == ''LoadBalancer'')'
                - fieldPath: .loadBalancerClass
                  message: 'needs type: LoadBalancer'
                  rule: self.?loadBalancerClass.orValue("") == "" || self.?type.orValue("") == 'LoadBalancer'
                - fieldPath: .loadBalancerClass
                  message: Kubernetes cannot change the class of a load balancer; set type to ClusterIP first, which gives up its address
                  rule: 'self.?type.orValue("") != ''LoadBalancer'' || oldSelf.?type.orValue("") != ''LoadBalancer'' || (has(self.loadBalancerClass) ? self.loadBalancerClass : "") == (has(oldSelf.loadBalancerClass) ? oldSelf.loadBalancerClass : "")'
                - fieldPath: .allocateLoadBalancerNodePorts
                  message: 'needs type: LoadBalancer'
                  rule: self.?allocateLoadBalancerNodePorts.orValue(true) || self.?type.orValue("") == 'LoadBalancer'
                - fieldPath: .externalTrafficPolicy
                  message: 'needs type: NodePort or LoadBalancer'
                  rule: self.?externalTrafficPolicy.orValue("") != 'Local' || self.?type.orValue('ClusterIP') != 'ClusterIP'
                - fieldPath: .nodePort
                  message: 'needs type: NodePort or LoadBalancer'
                  rule: '!has(self.nodePort) || self.?type.orValue(''ClusterIP'') != ''ClusterIP'''
                - fieldPath: .loadBalancerSourceRanges
                  message: each must be a network with its prefix length, such as 203.0.113.0/24, 203.0.113.7/32 or 2001:db8::/32
                  optionalOldSelf: true
                  rule: oldSelf.hasValue() || !(has(self.loadBalancerSourceRanges) && self.loadBalancerSourceRanges.exists(r, !r.matches('^ *(?i:((25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])[.]){3}(25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])/(3[0-2]|[12]?[0-9])|(([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,6})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,0})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,5})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,1})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,4})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,2})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,3})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,3})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,2})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,4})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,1})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,5})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,0})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,6})?::)/(12[0-8]|(1[01]|[1-9])?[0-9])) *$')))
                - fieldPath: .loadBalancerSourceRanges
                  message: each must be a network with its prefix length, such as 203.0.113.0/24, 203.0.113.7/32 or 2001:db8::/32
                  rule: '!(has(self.loadBalancerSourceRanges) && self.loadBalancerSourceRanges.exists(r, !r.matches(''^ *(?i:((25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])[.]){3}(25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])/(3[0-2]|[12]?[0-9])|(([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,6})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,0})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,5})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,1})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,4})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,2})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,3})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,3})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,2})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,4})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,1})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,5})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,0})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,6})?::)/(12[0-8]|(1[01]|[1-9])?[0-9])) *$''))) || has(oldSelf.loadBalancerSourceRanges) && oldSelf.loadBalancerSourceRanges.exists(r, !r.matches(''^ *(?i:((25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])[.]){3}(25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])/(3[0-2]|[12]?[0-9])|(([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,6})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,0})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,5})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,1})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,4})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,2})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,3})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,3})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,2})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,4})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,1})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,5})?::([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,0})?|([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0,6})?::)/(12[0-8]|(1[01]|[1-9])?[0-9])) *$''))'
              serviceAccountName:
                description: ServiceAccountName of the pods. Its token is never mounted.
                maxLength: 253
                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                type: string
              size:
                default: 1
                description: |-
                  Size is the number of members. With a router the members move the keys, warm. Without one
                  the clients do, and resizePolicy applies. Scaling in removes the highest members.
                format: int32
                maximum: 256
                minimum: 0
                type: integer
              threads:
                default: 4
                description: Threads is the number of memcached's worker threads, and the most event loops that its relay runs.
                format: int32
                maximum: 256
                minimum: 1
                type: integer
              tls:
                description: TLS encrypts clients' connections, on containerPort. {} is enough.
                properties:
                  allowPlaintext:
                    description: |-
                      AllowPlaintext also admits clients without TLS, and so without a
                      certificate, on the same port, while they move over.
                    type: boolean
                  certificateKey:
                    description: CertificateKey is the certificate's key in secretName, if it is not tls.crt.
                    maxLength: 253
                    pattern: ^[.]?[-_A-Za-z0-9][-._A-Za-z0-9]*$
                    type: string
                  clientCAKey:
                    description: ClientCAKey is the authority's key in clientCASecretName, if it is not ca.crt.
                    maxLength: 253
                    pattern: ^[.]?[-_A-Za-z0-9][-._A-Za-z0-9]*$
                    type: string
                  clientCASecretName:
                    description: |-
                      ClientCASecretName names a Secret with ca.crt, and may equal secretName.
                      When set, TLS clients must show a certificate that it signed.
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  privateKeyKey:
                    description: PrivateKeyKey is the private key's key in secretName, if it is not tls.key.
                    maxLength: 253
                    pattern: ^[.]?[-_A-Za-z0-9][-._A-Za-z0-9]*$
                    type: string
                  secretName:
                    description: |-
                      SecretName names a Secret in this namespace with tls.crt and tls.key. Without
                      it, the operator makes and renews a CA and a certificate.
                    maxLength: 253
                    minLength: 1
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                type: object
                x-kubernetes-validations:
                - fieldPath: .secretName
                  message: is needed with certificateKey or privateKeyKey
                  rule: has(self.secretName) || !has(self.certificateKey) && !has(self.privateKeyKey)
              tolerations:
                description: |-
                  Tolerations of the pods. Unless they say otherwise, a pod is replaced 30 s
                  after its node is marked not-ready or unreachable.
                items:
                  description: |-
                    The pod this Toleration is attached to tolerates any taint that matches
                    the triple <key,value,effect> using the matching operator <operator>.
                  properties:
                    effect:
                      description: |-
                        Effect indicates the taint effect to match. Empty means match all taint effects.
                        When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                      type: string
                    key:
                      description: |-
                        Key is the taint key that the toleration applies to. Empty means match all taint keys.
                        If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                      type: string
                    operator:
                      description: |-
                        Operator represents a key's relationship to the value.
                        Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                        Exists is equivalent to wildcard for value, so that a pod can
                        tolerate all taints of a particular category.
                        Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                      type: string
                    tolerationSeconds:
                      description: |-
                        TolerationSeconds represents the period of time the toleration (which must be
                        of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                        it is not set, which means tolerate the taint forever (do not evict). Zero and
                        negative values will be treated as 0 (evict immediately) by the system.
                      format: int64
                      type: integer
                    value:
                      description: |-
                        Value is the taint value the toleration matches to.
                        If the operator is Exists, the value should be empty, otherwise just a regular string.
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              topologySpreadConstraints:
                description: |-
                  TopologySpreadConstraints replace the default, a soft spread over zones.
                  One with no labelSelector counts this cache's pods.
                items:
                  description: TopologySpreadConstraint specifies how to spread matching pods among the given topology.
                  properties:
                    labelSelector:
                      description: |-
                        LabelSelector is used to find matching pods.
                        Pods that match this label selector are counted to determine the number of pods
                        in their corresponding topology domain.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                      type: object
                      x-kubernetes-map-type: atomic
                    matchLabelKeys:
                      description: |-
                        MatchLabelKeys is a set of pod label keys to select the pods over which
                        spreading will be calculated. The keys are used to lookup values from the
                        incoming pod labels, those key-value labels are ANDed with labelSelector
                        to select the group of existing pods over which spreading will be calculated
                        for the incoming pod. The same key is forbidden to exist in both MatchLabelKeys and LabelSelector.
                        MatchLabelKeys cannot be set when LabelSelector isn't set.
                        Keys that don't exist in the incoming pod labels will
                        be ignored. A null or empty list means only match against labelSelector.

                        This is a beta field and requires the MatchLabelKeysInPodTopologySpread feature gate to be enabled (enabled by default).
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    maxSkew:
                      description: |-
                        MaxSkew describes the degree to which pods may be unevenly distributed.
                        When `whenUnsatisfiable=DoNotSchedule`, it is the maximum permitted difference
                        between the number of matching pods in the target topology and the global minimum.
                        The global minimum is the minimum number of matching pods in an eligible domain
                        or zero if the number of eligible domains is less than MinDomains.
                        For example, in a 3-zone cluster, MaxSkew is set to 1, and pods with the same
                        labelSelector spread as 2/2/1:
                        In this case, the global minimum is 1.
                        | zone1 | zone2 | zone3 |
                        |  P P  |  P P  |   P   |
                        - if MaxSkew is 1, incoming pod can only be scheduled to zone3 to become 2/2/2;
                        scheduling it onto zone1(zone2) would make the ActualSkew(3-1) on zone1(zone2)
                        violate MaxSkew(1).
                        - if MaxSkew is 2, incoming pod can be scheduled onto any zone.
                        When `whenUnsatisfiable=ScheduleAnyway`, it is used to give higher precedence
                        to topologies that satisfy it.
                        It's a required field. Default value is 1 and 0 is not allowed.
                      format: int32
                      maximum: 2147483647
                      minimum: -2147483648
                      type: integer
                    minDomains:
                      description: |-
                        MinDomains indicates a minimum number of eligible domains.
                        When the number of eligible domains with matching topology keys is less than minDomains,
                        Pod Topology Spread treats "global minimum" as 0, and then the calculation of Skew is performed.
                        And when the number of eligible domains with matching topology keys equals or greater than minDomains,
                        this value has no effect on scheduling.
                        As a result, when the number of eligible domains is less than minDomains,
                        scheduler won't schedule more than maxSkew Pods to those domains.
                        If value is nil, the constraint behaves as if MinDomains is equal to 1.
                        Valid values are integers greater than 0.
                        When value is not nil, WhenUnsatisfiable must be DoNotSchedule.

                        For example, in a 3-zone cluster, MaxSkew is set to 2, MinDomains is set to 5 and pods with the same
                        labelSelector spread as 2/2/2:
                        | zone1 | zone2 | zone3 |
                        |  P P  |  P P  |  P P  |
                        The number of domains is less than 5(MinDomains), so "global minimum" is treated as 0.
                        In this situation, new pod with the same labelSelector cannot be scheduled,
                        because computed skew will be 3(3 - 0) if new Pod is scheduled to any of the three zones,
                        it will violate MaxSkew.
                      format: int32
                      maximum: 2147483647
                      minimum: -2147483648
                      type: integer
                    nodeAffinityPolicy:
                      description: |-
                        NodeAffinityPolicy indicates how we will treat Pod's nodeAffinity/nodeSelector
                        when calculating pod topology spread skew. Options are:
                        - Honor: only nodes matching nodeAffinity/nodeSelector are included in the calculations.
                        - Ignore: nodeAffinity/nodeSelector are ignored. All nodes are included in the calculations.

                        If this value is nil, the behavior is equivalent to the Honor policy.
                      type: string
                    nodeTaintsPolicy:
                      description: |-
                        NodeTaintsPolicy indicates how we will treat node taints when calculating
                        pod topology spread skew. Options are:
                        - Honor: nodes without taints, along with tainted nodes for which the incoming pod
                        has a toleration, are included.
                        - Ignore: node taints are ignored. All nodes are included.

                        If this value is nil, the behavior is equivalent to the Ignore policy.
                      type: string
                    topologyKey:
                      description: |-
                        TopologyKey is the key of node labels. Nodes that have a label with this key
                        and identical values are considered to be in the same topology.
                        We consider each <key, value> as a "bucket", and try to put balanced number
                        of pods into each bucket.
                        We define a domain as a particular instance of a topology.
                        Also, we define an eligible domain as a domain whose nodes meet the requirements of
                        nodeAffinityPolicy and nodeTaintsPolicy.
                        e.g. If TopologyKey is "kubernetes.io/hostname", each Node is a domain of that topology.
                        And, if TopologyKey is "topology.kubernetes.io/zone", each zone is a domain of that topology.
                        It's a required field.
                      type: string
                    whenUnsatisfiable:
                      description: |-
                        WhenUnsatisfiable indicates how to deal with a pod if it doesn't satisfy
                        the spread constraint.
                        - DoNotSchedule (default) tells the scheduler not to schedule it.
                        - ScheduleAnyway tells the scheduler to schedule the pod in any location,
                          but giving higher precedence to topologies that would help reduce the
                          skew.
                        A constraint is considered "Unsatisfiable" for an incoming pod
                        if and only if every possible node assignment for that pod would violate
                        "MaxSkew" on some topology.
                        For example, in a 3-zone cluster, MaxSkew is set to 1, and pods with the same
                        labelSelector spread as 3/1/1:
                        | zone1 | zone2 | zone3 |
                        | P P P |   P   |   P   |
                        If WhenUnsatisfiable is set to DoNotSchedule, incoming pod can only be scheduled
                        to zone2(zone3) to become 3/2/1(3/1/2) as ActualSkew(2-1) on zone2(zone3) satisfies
                        MaxSkew(1). In other words, the cluster can still be imbalanced, but scheduler
                        won't make it *more* imbalanced.
                        It's a required field.
                      type: string
                  required:
                  - maxSkew
                  - topologyKey
                  - whenUnsatisfiable
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - topologyKey
                - whenUnsatisfiable
                x-kubernetes-list-type: map
              updatePolicy:
                default: Manual
                description: |-
                  UpdatePolicy is for an upgraded operator's newer pod template. Manual waits for acceptUpdate, or a
                  change that replaces the pods. Automatic rolls it out. Warm and routed caches take a required update
                  under either.
                enum:
                - Manual
                - Automatic
                type: string
              warmHandover:
                description: WarmHandover copies a member's items to its replacement pod.
                properties:
                  enabled:
                    description: Enabled turns the handover on. Turning it on or off replaces the pods cold.
                    type: boolean
                  lingerSeconds:
                    default: 100
                    description: |-
                      LingerSeconds is how long a replaced pod keeps forwarding to its
                      successor. For clients that use SRV names, it should cover their refresh
                      period and 35 s more.
                    format: int32
                    maximum: 3600
                    minimum: 1
                    type: integer
                required:
                - enabled
                type: object
            type: object
            x-kubernetes-validations:
            - fieldPath: .maxItemSize
              message: must be at most half of spec.memory, or memcached does not start
              rule: '!has(self.maxItemSize) || !has(self.memory) || !(type(self.memory) == int || isQuantity(self.memory)) || !(type(self.maxItemSize) == int || isQuantity(self.maxItemSize)) || (type(self.memory) == int ? self.memory : int(quantity(self.memory).asApproximateFloat() + 0.5)) < 2097152 || (type(self.maxItemSize) == int ? self.maxItemSize : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) > 1073741824 || (type(self.maxItemSize) == int ? self.maxItemSize : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) <= (type(self.memory) == int ? self.memory : int(quantity(self.memory).asApproximateFloat() + 0.5)) / 2'
            - fieldPath: .maxItemSize
              message: must be at most 32Mi with spec.extstore, whose write buffers hold whole items
              rule: '!has(self.extstore) || !(type(self.maxItemSize) == int || isQuantity(self.maxItemSize)) || (type(self.maxItemSize) == int ? self.maxItemSize : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) <= 33554432'
            - fieldPath: .extstore
              message: cannot be combined with spec.warmHandover, which does not copy a disk tier
              rule: '!has(self.extstore) || !has(self.warmHandover) || !self.warmHandover.enabled'
            - fieldPath: .extraArgs
              message: ext_ options need spec.extstore
              rule: has(self.extstore) || !has(self.extraArgs) || !self.extraArgs.exists(a, a.contains('ext_'))
            - fieldPath: .extraArgs
              message: 'spec.warmHandover needs both protocols, flush_all, key dumps and idle connections: remove -B, -F, -X, no_lru_crawler and idle_timeout'
              rule: '!has(self.extraArgs) || !has(self.warmHandover) || !self.warmHandover.enabled || !self.extraArgs.exists(a, a.matches(''(^|[[:space:]])(-[BFX]|--protocol|--disable-(flush-all|dumping))|no_lru_crawler|idle_timeout=0*[1-9]''))'
            - fieldPath: .size
              message: must be at most 64 with spec.router, which spreads 1,024 slots over the members
              rule: '!(has(self.router) && self.router.enabled) || self.size <= 64'
            - fieldPath: .size
              message: must be 2 or more with spec.router.copies 2, since each copy needs a member
              rule: '!(has(self.router) && self.router.enabled) || self.router.copies <= self.size || self.size == 0'
            - fieldPath: .warmHandover
              message: cannot be off with spec.router, which moves items by warm handover; leave it out
              rule: '!(has(self.router) && self.router.enabled) || !has(self.warmHandover) || self.warmHandover.enabled'
            - fieldPath: .extstore
              message: cannot be combined with spec.router, which does not move a disk tier
              rule: '!(has(self.router) && self.router.enabled) || !has(self.extstore) || (has(self.warmHandover) && self.warmHandover.enabled)'
            - fieldPath: .extraArgs
              message: 'spec.router needs both protocols, flush_all, key dumps and idle connections: remove -B, -F, -X, no_lru_crawler and idle_timeout'
              rule: '!(has(self.router) && self.router.enabled) || !has(self.extraArgs) || (has(self.warmHandover) && self.warmHandover.enabled) || !self.extraArgs.exists(a, a.matches(''(^|[[:space:]])(-[BFX]|--protocol|--disable-(flush-all|dumping))|no_lru_crawler|idle_timeout=0*[1-9]''))'
            - fieldPath: .autoscaling.maxSize
              message: needs spec.router, without which each change of size would move clients' keys; with spec.warmHandover, use maxMemory
              rule: '!(has(self.autoscaling) && has(self.autoscaling.maxSize) && !has(self.autoscaling.maxMemory)) || (has(self.router) && self.router.enabled)'
            - fieldPath: .autoscaling.maxSize
              message: must be at least spec.size, which is the floor
              rule: '!(has(self.autoscaling) && has(self.autoscaling.maxSize) && !has(self.autoscaling.maxMemory)) || !(has(self.router) && self.router.enabled) || self.autoscaling.maxSize >= self.size'
            - fieldPath: .autoscaling.maxMemory
              message: is for a cache that clients shard; with spec.router, use maxSize
              rule: '!(has(self.autoscaling) && has(self.autoscaling.maxMemory) && !has(self.autoscaling.maxSize)) || !(has(self.router) && self.router.enabled)'
            - fieldPath: .autoscaling.maxMemory
              message: needs spec.warmHandover, without which each step would empty the cache
              rule: '!(has(self.autoscaling) && has(self.autoscaling.maxMemory) && !has(self.autoscaling.maxSize)) || (has(self.router) && self.router.enabled) || (has(self.warmHandover) && self.warmHandover.enabled)'
            - fieldPath: .autoscaling.maxMemory
              message: must be at least spec.memory, which is the floor
              rule: '!(has(self.autoscaling) && has(self.autoscaling.maxMemory) && !has(self.autoscaling.maxSize)) || !(type(self.autoscaling.maxMemory) == int || isQuantity(self.autoscaling.maxMemory)) || !(type(self.memory) == int || isQuantity(self.memory)) || (type(self.autoscaling.maxMemory) == int ? double(self.autoscaling.maxMemory) : quantity(self.autoscaling.maxMemory).asApproximateFloat()) < 2097152.0 || (type(self.autoscaling.maxMemory) == int ? double(self.autoscaling.maxMemory) : quantity(self.autoscaling.maxMemory).asApproximateFloat()) >= (type(self.memory) == int ? double(self.memory) : quantity(self.memory).asApproximateFloat())'
            - fieldPath: .autoscaling.maxMemory
              message: cannot be combined with a memory request or limit in spec.resources, which are derived from the chosen memory; remove them
              rule: '!(has(self.autoscaling) && has(self.autoscaling.maxMemory) && !has(self.autoscaling.maxSize)) || !has(self.resources) || !(has(self.resources.limits) && ''memory'' in self.resources.limits || has(self.resources.requests) && ''memory'' in self.resources.requests)'
            - fieldPath: .service.internalTrafficPolicy
              message: Local needs spec.router, without which each client must reach every member
              rule: self.?service.?internalTrafficPolicy.orValue("") != 'Local' || (has(self.router) && self.router.enabled)
            - fieldPath: .service.nodePort
              message: needs spec.router, without which each member has a Service, and a node port, of its own
              rule: '!self.?service.?nodePort.hasValue() || (has(self.router) && self.router.enabled)'
            - fieldPath: .clientNamespaces
              message: 'cannot be combined with spec.networkPolicy: add the namespaces to its clients, with a namespaceSelector'
              rule: '!has(self.clientNamespaces) || !has(self.networkPolicy)'
            - fieldPath: .moveIn
              message: needs spec.router
              rule: '!has(self.moveIn) || (has(self.router) && self.router.enabled)'
            - fieldPath: .moveIn
              message: is for a new cache, since this one's items may be newer than the source's; create another cache
              rule: '!has(self.moveIn) || has(oldSelf.moveIn)'
            - fieldPath: .resources.limits
              message: the memory limit must be at least what is needed for this spec's memory, maxConnections, extstore and hashpower, or a full cache is OOM-killed; leave it out to have it derived
              messageExpression: '"the memory limit must be at least %dMi for this spec''s memory, maxConnections, extstore and hashpower, or a full cache is OOM-killed; leave it out to have it derived".format([((type(self.memory) == int ? int(self.memory) : int(quantity(self.memory).asApproximateFloat() + 0.5)) / 16 * 17 + 50331648 + (self.?router.?enabled.orValue(false) || self.maxConnections < 1024 ? 0 : (self.maxConnections - 1024) * 8192) + (has(self.extraArgs) && self.extraArgs.exists(a, a.matches(''hashpower=2[0-9]'')) ? [1,2,4,8,16,32,64,128,256,512][int(self.extraArgs.join('' '').find(''hashpower=2[0-9]'').substring(11))] * 8388608 : 0) + (has(self.extstore) ? 4 * [(type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)), 4194304].max() : 0) + 1048575) / 1048576])'
              optionalOldSelf: true
              rule: 'oldSelf.hasValue() || !(self.?resources.?limits[?''memory''].hasValue() && ((type(self.memory) == int || isQuantity(self.memory)) && (type(self.maxItemSize) == int || isQuantity(self.maxItemSize))) && (type(self.memory) == int ? int(self.memory) : int(quantity(self.memory).asApproximateFloat() + 0.5)) / 16 * 17 + 50331648 + (self.?router.?enabled.orValue(false) || self.maxConnections < 1024 ? 0 : (self.maxConnections - 1024) * 8192) + (has(self.extraArgs) && self.extraArgs.exists(a, a.matches(''hashpower=2[0-9]'')) ? [1,2,4,8,16,32,64,128,256,512][int(self.extraArgs.join('' '').find(''hashpower=2[0-9]'').substring(11))] * 8388608 : 0) + (has(self.extstore) ? 4 * [(type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)), 4194304].max() : 0) - (type(self.resources.limits[''memory'']) == int ? int(self.resources.limits[''memory'']) : int(quantity(self.resources.limits[''memory'']).asApproximateFloat() + 0.5)) > 0 && (type(self.resources.limits[''memory'']) == int ? int(self.resources.limits[''memory'']) : int(quantity(self.resources.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216)'
            - fieldPath: .resources.limits
              message: the memory limit must be at least what is needed for this spec's memory, maxConnections, extstore and hashpower, or a full cache is OOM-killed; leave it out to have it derived
              messageExpression: '"the memory limit must be at least %dMi for this spec''s memory, maxConnections, extstore and hashpower, or a full cache is OOM-killed; leave it out to have it derived".format([((type(self.memory) == int ? int(self.memory) : int(quantity(self.memory).asApproximateFloat() + 0.5)) / 16 * 17 + 50331648 + (self.?router.?enabled.orValue(false) || self.maxConnections < 1024 ? 0 : (self.maxConnections - 1024) * 8192) + (has(self.extraArgs) && self.extraArgs.exists(a, a.matches(''hashpower=2[0-9]'')) ? [1,2,4,8,16,32,64,128,256,512][int(self.extraArgs.join('' '').find(''hashpower=2[0-9]'').substring(11))] * 8388608 : 0) + (has(self.extstore) ? 4 * [(type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)), 4194304].max() : 0) + 1048575) / 1048576])'
              rule: '!(self.?resources.?limits[?''memory''].hasValue() && ((type(self.memory) == int || isQuantity(self.memory)) && (type(self.maxItemSize) == int || isQuantity(self.maxItemSize))) && (type(self.memory) == int ? int(self.memory) : int(quantity(self.memory).asApproximateFloat() + 0.5)) / 16 * 17 + 50331648 + (self.?router.?enabled.orValue(false) || self.maxConnections < 1024 ? 0 : (self.maxConnections - 1024) * 8192) + (has(self.extraArgs) && self.extraArgs.exists(a, a.matches(''hashpower=2[0-9]'')) ? [1,2,4,8,16,32,64,128,256,512][int(self.extraArgs.join('' '').find(''hashpower=2[0-9]'').substring(11))] * 8388608 : 0) + (has(self.extstore) ? 4 * [(type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)), 4194304].max() : 0) - (type(self.resources.limits[''memory'']) == int ? int(self.resources.limits[''memory'']) : int(quantity(self.resources.limits[''memory'']).asApproximateFloat() + 0.5)) > 0 && (type(self.resources.limits[''memory'']) == int ? int(self.resources.limits[''memory'']) : int(quantity(self.resources.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216) || oldSelf.?resources.?limits[?''memory''].hasValue() && ((type(oldSelf.memory) == int || isQuantity(oldSelf.memory)) && (type(oldSelf.maxItemSize) == int || isQuantity(oldSelf.maxItemSize))) && (type(self.memory) == int ? int(self.memory) : int(quantity(self.memory).asApproximateFloat() + 0.5)) / 16 * 17 + 50331648 + (self.?router.?enabled.orValue(false) || self.maxConnections < 1024 ? 0 : (self.maxConnections - 1024) * 8192) + (has(self.extraArgs) && self.extraArgs.exists(a, a.matches(''hashpower=2[0-9]'')) ? [1,2,4,8,16,32,64,128,256,512][int(self.extraArgs.join('' '').find(''hashpower=2[0-9]'').substring(11))] * 8388608 : 0) + (has(self.extstore) ? 4 * [(type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)), 4194304].max() : 0) - (type(self.resources.limits[''memory'']) == int ? int(self.resources.limits[''memory'']) : int(quantity(self.resources.limits[''memory'']).asApproximateFloat() + 0.5)) <= (type(oldSelf.memory) == int ? int(oldSelf.memory) : int(quantity(oldSelf.memory).asApproximateFloat() + 0.5)) / 16 * 17 + 50331648 + (oldSelf.?router.?enabled.orValue(false) || oldSelf.maxConnections < 1024 ? 0 : (oldSelf.maxConnections - 1024) * 8192) + (has(oldSelf.extraArgs) && oldSelf.extraArgs.exists(a, a.matches(''hashpower=2[0-9]'')) ? [1,2,4,8,16,32,64,128,256,512][int(oldSelf.extraArgs.join('' '').find(''hashpower=2[0-9]'').substring(11))] * 8388608 : 0) + (has(oldSelf.extstore) ? 4 * [(type(oldSelf.maxItemSize) == int ? int(oldSelf.maxItemSize) : int(quantity(oldSelf.maxItemSize).asApproximateFloat() + 0.5)), 4194304].max() : 0) - (type(oldSelf.resources.limits[''memory'']) == int ? int(oldSelf.resources.limits[''memory'']) : int(quantity(oldSelf.resources.limits[''memory'']).asApproximateFloat() + 0.5))'
            - fieldPath: .resources.limits
              message: the ephemeral-storage limit must be at least what is needed for this spec.extstore.size, or the pod is evicted as its disk tier fills; leave it out
              messageExpression: '"the ephemeral-storage limit must be at least %dMi for this spec.extstore.size, or the pod is evicted as its disk tier fills; leave it out".format([((type(self.extstore.size) == int ? int(self.extstore.size) : int(quantity(self.extstore.size).asApproximateFloat() + 0.5)) + 1048575) / 1048576])'
              optionalOldSelf: true
              rule: 'oldSelf.hasValue() || !(self.?resources.?limits[?''ephemeral-storage''].hasValue() && (has(self.extstore) && self.extstore.?storageClassName.orValue('''') == '''' && (type(self.extstore.size) == int || isQuantity(self.extstore.size))) && (type(self.extstore.size) == int ? int(self.extstore.size) : int(quantity(self.extstore.size).asApproximateFloat() + 0.5)) - (type(self.resources.limits[''ephemeral-storage'']) == int ? int(self.resources.limits[''ephemeral-storage'']) : int(quantity(self.resources.limits[''ephemeral-storage'']).asApproximateFloat() + 0.5)) > 0)'
            - fieldPath: .resources.limits
              message: the ephemeral-storage limit must be at least what is needed for this spec.extstore.size, or the pod is evicted as its disk tier fills; leave it out
              messageExpression: '"the ephemeral-storage limit must be at least %dMi for this spec.extstore.size, or the pod is evicted as its disk tier fills; leave it out".format([((type(self.extstore.size) == int ? int(self.extstore.size) : int(quantity(self.extstore.size).asApproximateFloat() + 0.5)) + 1048575) / 1048576])'
              rule: '!(self.?resources.?limits[?''ephemeral-storage''].hasValue() && (has(self.extstore) && self.extstore.?storageClassName.orValue('''') == '''' && (type(self.extstore.size) == int || isQuantity(self.extstore.size))) && (type(self.extstore.size) == int ? int(self.extstore.size) : int(quantity(self.extstore.size).asApproximateFloat() + 0.5)) - (type(self.resources.limits[''ephemeral-storage'']) == int ? int(self.resources.limits[''ephemeral-storage'']) : int(quantity(self.resources.limits[''ephemeral-storage'']).asApproximateFloat() + 0.5)) > 0) || oldSelf.?resources.?limits[?''ephemeral-storage''].hasValue() && (has(oldSelf.extstore) && oldSelf.extstore.?storageClassName.orValue('''') == '''' && (type(oldSelf.extstore.size) == int || isQuantity(oldSelf.extstore.size))) && (type(self.extstore.size) == int ? int(self.extstore.size) : int(quantity(self.extstore.size).asApproximateFloat() + 0.5)) - (type(self.resources.limits[''ephemeral-storage'']) == int ? int(self.resources.limits[''ephemeral-storage'']) : int(quantity(self.resources.limits[''ephemeral-storage'']).asApproximateFloat() + 0.5)) <= (type(oldSelf.extstore.size) == int ? int(oldSelf.extstore.size) : int(quantity(oldSelf.extstore.size).asApproximateFloat() + 0.5)) - (type(oldSelf.resources.limits[''ephemeral-storage'']) == int ? int(oldSelf.resources.limits[''ephemeral-storage'']) : int(quantity(oldSelf.resources.limits[''ephemeral-storage'']).asApproximateFloat() + 0.5))'
            - fieldPath: .relayResources.limits
              message: the memory limit must be at least what is needed for this spec's maxConnections and tls, or a relay that is full of clients is OOM-killed; leave it out to have it derived
              messageExpression: '"the memory limit must be at least %dMi for this spec''s maxConnections and tls, or a relay that is full of clients is OOM-killed; leave it out to have it derived".format([(16777216 + (self.?router.?enabled.orValue(false) ? 1024 * 32768 : self.maxConnections * (has(self.tls) ? 98304 : 32768)) + 1048575) / 1048576])'
              optionalOldSelf: true
              rule: 'oldSelf.hasValue() || !(self.?relayResources.?limits[?''memory''].hasValue() && (self.?router.?enabled.orValue(false) || self.?warmHandover.?enabled.orValue(false) || has(self.tls) || has(self.auth)) && 16777216 + (self.?router.?enabled.orValue(false) ? 1024 * 32768 : self.maxConnections * (has(self.tls) ? 98304 : 32768)) - (type(self.relayResources.limits[''memory'']) == int ? int(self.relayResources.limits[''memory'']) : int(quantity(self.relayResources.limits[''memory'']).asApproximateFloat() + 0.5)) > 0 && (type(self.relayResources.limits[''memory'']) == int ? int(self.relayResources.limits[''memory'']) : int(quantity(self.relayResources.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216)'
            - fieldPath: .relayResources.limits
              message: the memory limit must be at least what is needed for this spec's maxConnections and tls, or a relay that is full of clients is OOM-killed; leave it out to have it derived
              messageExpression: '"the memory limit must be at least %dMi for this spec''s maxConnections and tls, or a relay that is full of clients is OOM-killed; leave it out to have it derived".format([(16777216 + (self.?router.?enabled.orValue(false) ? 1024 * 32768 : self.maxConnections * (has(self.tls) ? 98304 : 32768)) + 1048575) / 1048576])'
              rule: '!(self.?relayResources.?limits[?''memory''].hasValue() && (self.?router.?enabled.orValue(false) || self.?warmHandover.?enabled.orValue(false) || has(self.tls) || has(self.auth)) && 16777216 + (self.?router.?enabled.orValue(false) ? 1024 * 32768 : self.maxConnections * (has(self.tls) ? 98304 : 32768)) - (type(self.relayResources.limits[''memory'']) == int ? int(self.relayResources.limits[''memory'']) : int(quantity(self.relayResources.limits[''memory'']).asApproximateFloat() + 0.5)) > 0 && (type(self.relayResources.limits[''memory'']) == int ? int(self.relayResources.limits[''memory'']) : int(quantity(self.relayResources.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216) || oldSelf.?relayResources.?limits[?''memory''].hasValue() && (oldSelf.?router.?enabled.orValue(false) || oldSelf.?warmHandover.?enabled.orValue(false) || has(oldSelf.tls) || has(oldSelf.auth)) && 16777216 + (self.?router.?enabled.orValue(false) ? 1024 * 32768 : self.maxConnections * (has(self.tls) ? 98304 : 32768)) - (type(self.relayResources.limits[''memory'']) == int ? int(self.relayResources.limits[''memory'']) : int(quantity(self.relayResources.limits[''memory'']).asApproximateFloat() + 0.5)) <= 16777216 + (oldSelf.?router.?enabled.orValue(false) ? 1024 * 32768 : oldSelf.maxConnections * (has(oldSelf.tls) ? 98304 : 32768)) - (type(oldSelf.relayResources.limits[''memory'']) == int ? int(oldSelf.relayResources.limits[''memory'']) : int(quantity(oldSelf.relayResources.limits[''memory'']).asApproximateFloat() + 0.5))'
            - fieldPath: .router.resources.limits
              message: the memory limit must be at least what is needed for this spec's maxItemSize, maxConnections, tls and routers' CPU request, or large values get a router OOM-killed; leave it out to have it derived
              messageExpression: '"the memory limit must be at least %dMi for this spec''s maxItemSize, maxConnections, tls and routers'' CPU request, or large values get a router OOM-killed; leave it out to have it derived".format([(58720256 + self.maxConnections * (has(self.tls) ? 65536 : 16384) + (self.router.resources.?requests[?''cpu''].hasValue() ? [[type(self.router.resources.requests[''cpu'']) == int ? int(self.router.resources.requests[''cpu'']) : int(quantity(self.router.resources.requests[''cpu'']).asApproximateFloat()), 1].max(), 4].min() : 1) * (14 + 10 * [((type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) + 1048575) / 1048576].map(n, n <= 1 ? 1 : n <= 2 ? 2 : n <= 4 ? 4 : n <= 8 ? 8 : n <= 16 ? 16 : n <= 32 ? 32 : n <= 64 ? 64 : n <= 128 ? 128 : n <= 256 ? 256 : n <= 512 ? 512 : 1024)[0]) * 1048576 + 1048575) / 1048576])'
              optionalOldSelf: true
              rule: 'oldSelf.hasValue() || !(self.?router.?resources.?limits[?''memory''].hasValue() && (self.?router.?enabled.orValue(false) && (type(self.maxItemSize) == int || isQuantity(self.maxItemSize))) && 58720256 + self.maxConnections * (has(self.tls) ? 65536 : 16384) + (self.router.resources.?requests[?''cpu''].hasValue() ? [[type(self.router.resources.requests[''cpu'']) == int ? int(self.router.resources.requests[''cpu'']) : int(quantity(self.router.resources.requests[''cpu'']).asApproximateFloat()), 1].max(), 4].min() : 1) * (14 + 10 * [((type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) + 1048575) / 1048576].map(n, n <= 1 ? 1 : n <= 2 ? 2 : n <= 4 ? 4 : n <= 8 ? 8 : n <= 16 ? 16 : n <= 32 ? 32 : n <= 64 ? 64 : n <= 128 ? 128 : n <= 256 ? 256 : n <= 512 ? 512 : 1024)[0]) * 1048576 - (type(self.router.resources.limits[''memory'']) == int ? int(self.router.resources.limits[''memory'']) : int(quantity(self.router.resources.limits[''memory'']).asApproximateFloat() + 0.5)) > 0 && (type(self.router.resources.limits[''memory'']) == int ? int(self.router.resources.limits[''memory'']) : int(quantity(self.router.resources.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216)'
            - fieldPath: .router.resources.limits
              message: the memory limit must be at least what is needed for this spec's maxItemSize, maxConnections, tls and routers' CPU request, or large values get a router OOM-killed; leave it out to have it derived
              messageExpression: '"the memory limit must be at least %dMi for this spec''s maxItemSize, maxConnections, tls and routers'' CPU request, or large values get a router OOM-killed; leave it out to have it derived".format([(58720256 + self.maxConnections * (has(self.tls) ? 65536 : 16384) + (self.router.resources.?requests[?''cpu''].hasValue() ? [[type(self.router.resources.requests[''cpu'']) == int ? int(self.router.resources.requests[''cpu'']) : int(quantity(self.router.resources.requests[''cpu'']).asApproximateFloat()), 1].max(), 4].min() : 1) * (14 + 10 * [((type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) + 1048575) / 1048576].map(n, n <= 1 ? 1 : n <= 2 ? 2 : n <= 4 ? 4 : n <= 8 ? 8 : n <= 16 ? 16 : n <= 32 ? 32 : n <= 64 ? 64 : n <= 128 ? 128 : n <= 256 ? 256 : n <= 512 ? 512 : 1024)[0]) * 1048576 + 1048575) / 1048576])'
              rule: '!(self.?router.?resources.?limits[?''memory''].hasValue() && (self.?router.?enabled.orValue(false) && (type(self.maxItemSize) == int || isQuantity(self.maxItemSize))) && 58720256 + self.maxConnections * (has(self.tls) ? 65536 : 16384) + (self.router.resources.?requests[?''cpu''].hasValue() ? [[type(self.router.resources.requests[''cpu'']) == int ? int(self.router.resources.requests[''cpu'']) : int(quantity(self.router.resources.requests[''cpu'']).asApproximateFloat()), 1].max(), 4].min() : 1) * (14 + 10 * [((type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) + 1048575) / 1048576].map(n, n <= 1 ? 1 : n <= 2 ? 2 : n <= 4 ? 4 : n <= 8 ? 8 : n <= 16 ? 16 : n <= 32 ? 32 : n <= 64 ? 64 : n <= 128 ? 128 : n <= 256 ? 256 : n <= 512 ? 512 : 1024)[0]) * 1048576 - (type(self.router.resources.limits[''memory'']) == int ? int(self.router.resources.limits[''memory'']) : int(quantity(self.router.resources.limits[''memory'']).asApproximateFloat() + 0.5)) > 0 && (type(self.router.resources.limits[''memory'']) == int ? int(self.router.resources.limits[''memory'']) : int(quantity(self.router.resources.limits[''memory'']).asApproximateFloat() + 0.5)) >= 16777216) || oldSelf.?router.?resources.?limits[?''memory''].hasValue() && (oldSelf.?router.?enabled.orValue(false) && (type(oldSelf.maxItemSize) == int || isQuantity(oldSelf.maxItemSize))) && 58720256 + self.maxConnections * (has(self.tls) ? 65536 : 16384) + (self.router.resources.?requests[?''cpu''].hasValue() ? [[type(self.router.resources.requests[''cpu'']) == int ? int(self.router.resources.requests[''cpu'']) : int(quantity(self.router.resources.requests[''cpu'']).asApproximateFloat()), 1].max(), 4].min() : 1) * (14 + 10 * [((type(self.maxItemSize) == int ? int(self.maxItemSize) : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) + 1048575) / 1048576].map(n, n <= 1 ? 1 : n <= 2 ? 2 : n <= 4 ? 4 : n <= 8 ? 8 : n <= 16 ? 16 : n <= 32 ? 32 : n <= 64 ? 64 : n <= 128 ? 128 : n <= 256 ? 256 : n <= 512 ? 512 : 1024)[0]) * 1048576 - (type(self.router.resources.limits[''memory'']) == int ? int(self.router.resources.limits[''memory'']) : int(quantity(self.router.resources.limits[''memory'']).asApproximateFloat() + 0.5)) <= 58720256 + oldSelf.maxConnections * (has(oldSelf.tls) ? 65536 : 16384) + (oldSelf.router.resources.?requests[?''cpu''].hasValue() ? [[type(oldSelf.router.resources.requests[''cpu'']) == int ? int(oldSelf.router.resources.requests[''cpu'']) : int(quantity(oldSelf.router.resources.requests[''cpu'']).asApproximateFloat()), 1].max(), 4].min() : 1) * (14 + 10 * [((type(oldSelf.maxItemSize) == int ? int(oldSelf.maxItemSize) : int(quantity(oldSelf.maxItemSize).asApproximateFloat() + 0.5)) + 1048575) / 1048576].map(n, n <= 1 ? 1 : n <= 2 ? 2 : n <= 4 ? 4 : n <= 8 ? 8 : n <= 16 ? 16 : n <= 32 ? 32 : n <= 64 ? 64 : n <= 128 ? 128 : n <= 256 ? 256 : n <= 512 ? 512 : 1024)[0]) * 1048576 - (type(oldSelf.router.resources.limits[''memory'']) == int ? int(oldSelf.router.resources.limits[''memory'']) : int(quantity(oldSelf.router.resources.limits[''memory'']).asApproximateFloat() + 0.5))'
            - fieldPath: .extraArgs
              message: 'spec.autoscaling needs evictions, its own LRU settings and memory that moves between slab classes: remove -M, hot_lru_pct, warm_lru_pct, warm_max_factor, temporary_ttl, no_lru_maintainer, no_slab_reassign, no_slab_automove and slab_automove=0'
              optionalOldSelf: true
              rule: oldSelf.hasValue() || !(has(self.autoscaling) && has(self.extraArgs) && self.extraArgs.exists(a, a.matches('(^|[[:space:]])-M|disable-evictions|_lru_pct|warm_max_factor|temporary_ttl|no_(lru_maintainer|slab_)|slab_automove=0')))
            - fieldPath: .extraArgs
              message: 'spec.autoscaling needs evictions, its own LRU settings and memory that moves between slab classes: remove -M, hot_lru_pct, warm_lru_pct, warm_max_factor, temporary_ttl, no_lru_maintainer, no_slab_reassign, no_slab_automove and slab_automove=0'
              rule: '!(has(self.autoscaling) && has(self.extraArgs) && self.extraArgs.exists(a, a.matches(''(^|[[:space:]])-M|disable-evictions|_lru_pct|warm_max_factor|temporary_ttl|no_(lru_maintainer|slab_)|slab_automove=0''))) || has(oldSelf.autoscaling) && has(oldSelf.extraArgs) && oldSelf.extraArgs.exists(a, a.matches(''(^|[[:space:]])-M|disable-evictions|_lru_pct|warm_max_factor|temporary_ttl|no_(lru_maintainer|slab_)|slab_automove=0''))'
            - fieldPath: .extraArgs
              message: 'memcached does not start with both temporary_ttl and no_lru_maintainer: remove one'
              optionalOldSelf: true
              rule: oldSelf.hasValue() || !(!has(self.autoscaling) && has(self.extraArgs) && self.extraArgs.exists(a, a.matches('temporary_ttl')) && self.extraArgs.exists(a, a.matches('no_lru_maintainer')))
            - fieldPath: .extraArgs
              message: 'memcached does not start with both temporary_ttl and no_lru_maintainer: remove one'
              rule: '!(!has(self.autoscaling) && has(self.extraArgs) && self.extraArgs.exists(a, a.matches(''temporary_ttl'')) && self.extraArgs.exists(a, a.matches(''no_lru_maintainer''))) || !has(oldSelf.autoscaling) && has(oldSelf.extraArgs) && oldSelf.extraArgs.exists(a, a.matches(''temporary_ttl'')) && oldSelf.extraArgs.exists(a, a.matches(''no_lru_maintainer''))'
            - fieldPath: .service.type
              message: 'would let anybody who reaches the Service read, change and flush the cache. Restrict it with one of: spec.auth, without allowAnonymous; spec.tls.clientCASecretName, without allowPlaintext; spec.service.loadBalancerSourceRanges of a LoadBalancer, none wider than /7; spec.networkPolicy.clients, with no ipBlock of /0'
              optionalOldSelf: true
              rule: oldSelf.hasValue() || !(self.?service.?type.orValue('ClusterIP') != 'ClusterIP' && !(has(self.auth) && !self.auth.?allowAnonymous.orValue(false) || self.?tls.?clientCASecretName.orValue('') != '' && !self.tls.?allowPlaintext.orValue(false) || has(self.service.loadBalancerSourceRanges) && self.service.loadBalancerSourceRanges.size() > 0 && !self.service.loadBalancerSourceRanges.exists(r, r.matches('/[0-6] *$')) || has(self.networkPolicy) && !(has(self.networkPolicy.clients) && self.networkPolicy.clients.exists(c, has(c.ipBlock) && c.ipBlock.cidr.endsWith('/0')))))
            - fieldPath: .service.type
              message: 'would let anybody who reaches the Service read, change and flush the cache. Restrict it with one of: spec.auth, without allowAnonymous; spec.tls.clientCASecretName, without allowPlaintext; spec.service.loadBalancerSourceRanges of a LoadBalancer, none wider than /7; spec.networkPolicy.clients, with no ipBlock of /0'
              rule: '!(self.?service.?type.orValue(''ClusterIP'') != ''ClusterIP'' && !(has(self.auth) && !self.auth.?allowAnonymous.orValue(false) || self.?tls.?clientCASecretName.orValue('''') != '''' && !self.tls.?allowPlaintext.orValue(false) || has(self.service.loadBalancerSourceRanges) && self.service.loadBalancerSourceRanges.size() > 0 && !self.service.loadBalancerSourceRanges.exists(r, r.matches(''/[0-6] *$'')) || has(self.networkPolicy) && !(has(self.networkPolicy.clients) && self.networkPolicy.clients.exists(c, has(c.ipBlock) && c.ipBlock.cidr.endsWith(''/0''))))) || oldSelf.?service.?type.orValue(''ClusterIP'') != ''ClusterIP'' && !(has(oldSelf.auth) && !oldSelf.auth.?allowAnonymous.orValue(false) || oldSelf.?tls.?clientCASecretName.orValue('''') != '''' && !oldSelf.tls.?allowPlaintext.orValue(false) || has(oldSelf.service.loadBalancerSourceRanges) && oldSelf.service.loadBalancerSourceRanges.size() > 0 && !oldSelf.service.loadBalancerSourceRanges.exists(r, r.matches(''/[0-6] *$'')) || has(oldSelf.networkPolicy) && !(has(oldSelf.networkPolicy.clients) && oldSelf.networkPolicy.clients.exists(c, has(c.ipBlock) && c.ipBlock.cidr.endsWith(''/0'')))) && (self.service.type == ''NodePort'' || oldSelf.service.type == ''LoadBalancer'')'
          status:
            default:
              observedGeneration: 0
            description: Status is the cache as the operator last saw it.
            properties:
              autoscaling:
                description: Autoscaling is the size or memory that the autoscaler has chosen.
                properties:
                  floor:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      Floor is the size or memory that the spec had at the time. If spec.autoscaling
                      is removed, the choice holds until the items fit the floor, or the floor is changed.
                    pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                  lastStepTime:
                    description: LastStepTime is when the choice last changed.
                    format: date-time
                    type: string
                  memory:
                    anyOf:
                    - type: integer
                    - type: string
                    description: Memory is the chosen memory of each member, with maxMemory.
                    pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                  previous:
                    anyOf:
                    - type: integer
                    - type: string
                    description: Previous is the size or memory before a step that is still under way.
                    pattern: ^[+-]?([0-9]{1,24}(\.[0-9]{0,24})?|\.[0-9]{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                  retryTime:
                    description: RetryTime is when the cache may grow again, after a step that found no room.
                    format: date-time
                    type: string
                  size:
                    description: Size is the chosen number of members, with maxSize.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                type: object
              availableUpdate:
                description: |-
                  AvailableUpdate identifies a newer pod template, or the default NetworkPolicy
                  for a cache that is older than it. Copy it to spec.acceptUpdate to take that.
                type: string
              binding:
                description: Binding names the Secret that has what applications need, as servicebinding.io defines.
                properties:
                  name:
                    default: ""
                    description: |-
                      Name of the referent.
                      This field is effectively required, but due to backwards compatibility is
                      allowed to be empty. Instances of this type with an empty value here are
                      almost certainly wrong.
                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              conditions:
                description: |-
                  Conditions are Ready, Reconciling, Stalled, UpdateAvailable and AccessRestricted, and
                  Protected, MovedIn, Autoscaling, Monitoring and CertificateValid where those features are on.
                items:
                  description: Condition contains details for one aspect of the current state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              crashes:
                description: Crashes are the last eight in the cache's present pods, newest first.
                items:
                  description: Crash is the last time that a container stopped without being told to.
                  properties:
                    container:
                      description: Container is memcached, relay, exporter or router.
                      type: string
                    message:
                      description: Message says what happened, and what to do.
                      type: string
                    pod:
                      description: Pod is the container's pod.
                      type: string
                    reason:
                      description: Reason is OutOfMemory or ContainerExited, as in the Event.
                      type: string
                    time:
                      description: Time is when it stopped.
                      format: date-time
                      type: string
                  required:
                  - container
                  - message
                  - pod
                  - reason
                  - time
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              endpoints:
                description: |-
                  Endpoints are the members' addresses as host:port, ready or not. Give
                  clients all of them, in this order. A member is listed once it has a Service.
                  A cache with a router has one address.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              findings:
                description: Findings are what is wrong with the cache, worst first.
                items:
                  description: Finding is one thing that is wrong with a cache, or worth knowing.
                  properties:
                    message:
                      description: Message has the figure, and what to do.
                      type: string
                    reason:
                      description: Reason is one word.
                      type: string
                  required:
                  - message
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              formerMembers:
                description: FormerMembers is how many members' addresses lead to the routers.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              handovers:
                description: Handovers say how each member's current pod started, when warmHandover is on.
                items:
                  description: Handover says how a member's pod came by its items.
                  properties:
                    member:
                      description: Member is the member's name.
                      type: string
                    message:
                      description: Message says how many items the copy left in the pod and how fast, or why none were.
                      type: string
                    outcome:
                      description: Outcome is Warm, Cold, or First for a member's first pod.
                      type: string
                    pod:
                      description: Pod is the pod that took over.
                      type: string
                  required:
                  - member
                  - outcome
                  - pod
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - member
                x-kubernetes-list-type: map
              lastFailover:
                description: LastFailover is there once a member of a cache with a router has failed.
                properties:
                  cause:
                    description: Cause is Unreachable, Unresponsive, NoRouter, Restarted or Ended.
                    type: string
                  duration:
                    description: Duration is how long writes were away. It is absent while they still are.
                    type: string
                  emptiedSlots:
                    description: EmptiedSlots is how many of those had no second copy, and lost their items.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  members:
                    description: Members are those that failed.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  message:
                    description: Message says all this in words.
                    type: string
                  number:
                    description: Number counts the cache's failovers.
                    format: int64
                    type: integer
                  slots:
                    description: Slots is how many of the 1024 were affected.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  startTime:
                    description: StartTime is about when their slots stopped taking writes.
                    format: date-time
                    type: string
                required:
                - cause
                - members
                - message
                - number
                - slots
                - startTime
                type: object
              members:
                description: Members is the number of members that exist.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              membersWithLeftovers:
                description: |-
                  MembersWithLeftovers may hold old copies of keys that a resize has moved away from them.
                  With resizePolicy Flush, they are emptied before the next resize.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              memory:
                description: 'Memory is each member''s: spec.memory, or the autoscaler''s choice.'
                type: string
              moveInPhase:
                description: MoveInPhase is Forwarding, Switched, Copying or Moved while the cache has spec.moveIn.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that this status describes.
                format: int64
                type: integer
              readyMembers:
                description: ReadyMembers is the number of members that take writes.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              resize:
                description: Resize is there while a cache with a router changes its size.
                properties:
                  failingSince:
                    description: FailingSince is when every move that is left began to fail. Two minutes later, their slots go on without their items.
                    format: date-time
                    type: string
                  from:
                    description: From is the number of members before.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  movedSlots:
                    description: MovedSlots is the number that have arrived, with their items.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  slots:
                    description: Slots is the number of slots that must move. It is 0 until they begin to.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  startTime:
                    description: StartTime is when the resize became due.
                    format: date-time
                    type: string
                  to:
                    description: To is the number of members after. If size changes meanwhile, another resize follows.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                required:
                - from
                - startTime
                - to
                type: object
              restartedAt:
                description: RestartedAt is the value of the annotation cache.example.com/restarted-at that last asked for a restart.
                type: string
              router:
                description: Router is there when the cache has a router.
                properties:
                  capacity:
                    description: Capacity is the room for distinct items in the whole cache.
                    type: string
                  copies:
                    description: Copies is the number in effect.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  protectedSlots:
                    description: ProtectedSlots is how many of the 1,024 have their second copy.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  readyReplicas:
                    description: ReadyReplicas is the number of routers that take clients.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  replicaLagSeconds:
                    description: ReplicaLagSeconds is the age of the oldest value that a replica lacks, rounded down to a power of two.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  replicas:
                    description: 'Replicas is the number of routers that there should be: spec.router.replicas, or what their Deployment has been scaled to.'
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  size:
                    description: Size is the number of members that the keys were last spread over. It is 0 until they first are.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                type: object
              routerChange:
                description: RouterChange is there while the router is being turned on or off, or its cache stopped.
                properties:
                  enabled:
                    description: Enabled says whether it ends with a router.
                    type: boolean
                  phase:
                    description: Phase is Waiting, Stopping, HandingOver, Forwarding or Draining.
                    type: string
                  since:
                    description: Since is when the phase began.
                    format: date-time
                    type: string
                  token:
                    description: Token is the value of spec.acceptEmptyCache for this change alone.
                    type: string
                required:
                - enabled
                - phase
                - since
                - token
                type: object
              selector:
                description: Selector is the label selector of the members' pods.
                type: string
              size:
                description: 'Size is the number of members that the cache should have: spec.size, or the autoscaler''s choice.'
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              traffic:
                description: |-
                  Traffic is absent until the cache is used. It is renewed every five minutes, or sooner
                  when it changes much, and not while the cache is idle.
                properties:
                  figures:
                    description: Figures are those of the whole cache, then of each member, then of each router.
                    items:
                      description: Figures count what happened during a sample.
                      properties:
                        connections:
                          description: Connections are those that clients have open.
                          format: int64
                          type: integer
                        error:
                          description: Error says why there are no figures.
                          type: string
                        errors:
                          additionalProperties:
                            format: int64
                            type: integer
                          description: Errors counts failed requests and refused clients, by cause.
                          type: object
                        evictedAgeSeconds:
                          description: EvictedAgeSeconds is how long they had gone unused.
                          format: int64
                          type: integer
                        evictedUnreadPercent:
                          description: EvictedUnreadPercent of them were never read.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        evictions:
                          description: Evictions counts the items that were removed for room.
                          format: int64
                          type: integer
                        hits:
                          description: Hits counts those that were found.
                          format: int64
                          type: integer
                        items:
                          description: Items are those in memory.
                          format: int64
                          type: integer
                        kind:
                          description: Kind is Cache, Member or Router.
                          type: string
                        limitBytes:
                          description: LimitBytes is the room for them.
                          format: int64
                          type: integer
                        name:
                          description: Name is that of the cache, the member, or the router's pod.
                          type: string
                        p50Microseconds:
                          description: P50Microseconds is the median latency, which only routers measure.
                          format: int64
                          type: integer
                        p99Microseconds:
                          description: P99Microseconds is the latency that 1% of the requests exceeded.
                          format: int64
                          type: integer
                        reads:
                          description: Reads counts the keys that were asked for.
                          format: int64
                          type: integer
                        throttledPercent:
                          description: ThrottledPercent is how often the relay or router ran into its CPU limit.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        uptimeSeconds:
                          description: UptimeSeconds is for how long the process had run. The cache has the least of its members'.
                          format: int64
                          type: integer
                        usedBytes:
                          description: UsedBytes is the memory that they take.
                          format: int64
                          type: integer
                        writes:
                          description: Writes counts the requests that change an item.
                          format: int64
                          type: integer
                      required:
                      - kind
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  incidents:
                    description: Incidents are the latest flush, and the latest run of each kind of error.
                    items:
                      description: Incident is a run of flushes, or of errors of one cause, with no pause of five minutes.
                      properties:
                        cause:
                          description: Cause is Flush, or one of the causes of errors.
                          type: string
                        client:
                          description: Client sent the latest flush, if that is known.
                          type: string
                        count:
                          description: Count is how many there were.
                          format: int64
                          type: integer
                        last:
                          description: Last is when the latest was.
                          format: date-time
                          type: string
                        pod:
                          description: Pod saw the latest.
                          type: string
                        since:
                          description: Since is when the first was seen.
                          format: date-time
                          type: string
                      required:
                      - cause
                      - count
                      - last
                      - pod
                      - since
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  milliseconds:
                    description: Milliseconds is how long it took.
                    format: int64
                    type: integer
                  time:
                    description: Time is when the sample ended.
                    format: date-time
                    type: string
                  usualHitPercent:
                    description: UsualHitPercent is the hit rate of the last half hour or so.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                required:
                - milliseconds
                - time
                type: object
              updatedMembers:
                description: UpdatedMembers is the number of members that have been given the current spec.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: metadata.name must start with a letter, hold no dots and have at most 55 characters, because Services are named after it
          rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,53}[a-z0-9])?$')
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.size
        statusReplicasPath: .status.members
      status: {}
