apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false,ServerSideApply=true
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  creationTimestamp: null
  labels:
    app.kubernetes.io/name: workload-operator
  name: mycrds.demo.example.com
spec:
  group: demo.example.com
  names:
    kind: MyCRD
    listKind: MyCRDList
    plural: mycrds
    shortNames:
    - myc
    singular: mycrd
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.replicas
      name: Desired
      type: integer
    - jsonPath: .status.availableReplicas
      name: Available
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.image
      name: Image
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          MyCRD is an application that listens on port 80, with an optional cache.
          It runs as the Deployment NAME-deploy.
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
            description: Spec is the application that you want. Every field is optional.
            properties:
              cache:
                description: |-
                  Cache gives the pods a Memcached's addresses in MEMCACHED_SERVERS, separated
                  by commas. When the list changes, a rolling update replaces the pods.
                properties:
                  copies:
                    description: Copies is how many members of the cache to create
                      have each item. With 2 the keys survive the loss of a node.
                    format: int32
                    maximum: 2
                    minimum: 1
                    type: integer
                  name:
                    description: Name is an existing Memcached in this namespace.
                      It is never changed or deleted.
                    maxLength: 55
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be the name of a Memcached in this namespace:
                        lower-case letters, digits and ''-'''
                      rule: self.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
                  router:
                    description: |-
                      Router gives the cache to create one address, so that a change of its
                      size loses no key and replaces none of the application's pods.
                    type: boolean
                  size:
                    description: |-
                      Size is the number of members of the cache to create. Without it the cache
                      starts with one, and you can scale the Memcached itself.
                    format: int32
                    maximum: 256
                    minimum: 1
                    type: integer
                type: object
                x-kubernetes-validations:
                - fieldPath: .size
                  message: 'is for a cache that this resource creates: remove it,
                    or remove name'
                  rule: '!has(self.name) || !has(self.size)'
                - fieldPath: .router
                  message: 'is for a cache that this resource creates: remove it,
                    or remove name'
                  rule: '!has(self.name) || !has(self.router)'
                - fieldPath: .size
                  message: must be at most 64 with a router
                  rule: '!has(self.router) || !self.router || !has(self.size) || self.size
                    <= 64'
                - fieldPath: .router
                  message: 'cannot change for a cache that exists: remove spec.cache,
                    wait until the cache has gone, and add it again'
                  rule: has(self.name) || has(oldSelf.name) || (has(self.router) &&
                    self.router) == (has(oldSelf.router) && oldSelf.router)
                - fieldPath: .copies
                  message: needs router, and a size of 2 or more for two copies
                  rule: '!has(self.copies) || has(self.router) && self.router && (self.copies
                    == 1 || has(self.size) && self.size >= 2)'
              image:
                description: |-
                  Image is the application, nginx:1.25.3 by default. It runs as the user
                  that it names, and is available once it listens on port 80.
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: an image reference holds no spaces, and only ASCII
                  rule: self.matches('^[!-~]*$')
              replicas:
                default: 1
                description: Replicas is the number of pods.
                format: int32
                maximum: 1000
                minimum: 0
                type: integer
            type: object
          status:
            default:
              observedGeneration: 0
            description: Status is the application as the operator last saw it.
            properties:
              availableReplicas:
                description: AvailableReplicas is the number of pods that listen on
                  port 80.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              cacheServers:
                description: CacheServers is the server list that new pods are given.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              conditions:
                description: Conditions are Ready, Reconciling and Stalled. They cover
                  the cache too.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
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
              image:
                description: Image is spec.image, or the default in its place.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: metadata.name must have at most 63 characters, because it labels
            the pods
          rule: self.metadata.name.size() <= 63
        - message: metadata.name must start with a letter, hold no dots and have at
            most 49 characters, because the cache is named after it; or name a cache
            in spec.cache.name
          rule: '!has(self.spec.cache) || has(self.spec.cache.name) || self.metadata.name.matches(''^[a-z][-a-z0-9]{0,48}$'')'
    served: true
    storage: true
    subresources:
      scale:
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.availableReplicas
      status: {}
status:
  acceptedNames:
    kind: ""
    plural: ""
  conditions: null
  storedVersions: null
