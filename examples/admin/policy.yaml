# Holds each cache to the annotations of its namespace. docs/tenants.md says how to use it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: memcached-limits
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [cache.example.com]
      apiVersions: ["*"]
      operations: [CREATE, UPDATE]
      resources: [memcacheds, memcacheds/scale]
    - apiGroups: [demo.example.com]
      apiVersions: ["*"]
      operations: [CREATE, UPDATE]
      resources: [mycrds]
  matchConditions:
  - name: spec-changes
    expression: oldObject == null || dyn(object).spec != dyn(oldObject).spec
  - name: makes-a-cache
    expression: request.kind.kind != 'MyCRD' || (has(dyn(object).spec.cache) && !has(dyn(object).spec.cache.name))
  variables:
  - name: limits
    expression: "has(namespaceObject.metadata.annotations) ? namespaceObject.metadata.annotations : {}"
  - name: maxSize
    expression: variables.limits[?'cache.example.com/max-size'].orValue('')
  - name: maxMemory
    expression: variables.limits[?'cache.example.com/max-memory'].orValue('')
  - name: requireLogin
    expression: variables.limits[?'cache.example.com/require-login'].orValue('false')
  # The new spec, and then the old one if there is one. Each list below has that order, so that a
  # cache which is already over a limit can be changed in every way that does not take it further.
  - name: specs
    expression: >-
      [dyn(object), dyn(oldObject)]
      .filter(o, o != null && (o.kind != 'MyCRD' || (has(o.spec.cache) && !has(o.spec.cache.name))))
      .map(o,
        o.kind == 'Scale' ? dyn({'size': o.?spec.?replicas.orValue(0)}) :
        o.kind == 'MyCRD' ? dyn({'size': dyn(o.spec.cache.?size.orValue(1)), 'memory': dyn('64Mi')}) :
        o.spec)
  - name: sizes
    expression: variables.specs.map(s, [int(s.size), int(s.?autoscaling.?maxSize.orValue(0))].max())
  - name: routers
    expression: "variables.specs.map(s, s.?router.?enabled.orValue(false) ? int(s.router.replicas) : 0)"
  - name: memories
    expression: >-
      variables.specs.map(s, [s.?memory.orValue(0), s.?autoscaling.?maxMemory.orValue(0)]
        .map(m, quantity(string(m)).asApproximateFloat()).max())
  # By how much the containers' own memory requests and limits pass twice the limit, in all.
  - name: excesses
    expression: >-
      variables.specs.map(s,
        ([s.?resources.orValue({}), s.?relayResources.orValue({}), s.?router.?resources.orValue({}), s.?monitoring.?resources.orValue({})]
          + (s.?extraContainers.orValue([]) + s.?initContainers.orValue([])).map(c, c.?resources.orValue({})))
        .map(r, [r.?requests.?memory.orValue(0), r.?limits.?memory.orValue(0)]
          .map(m, [0.0, quantity(string(m)).asApproximateFloat() - 2.0 * quantity(variables.maxMemory).asApproximateFloat()].max())
          .sum())
        .sum())
  - name: open
    expression: >-
      variables.specs.map(s,
        !(has(s.auth) && !s.auth.?allowAnonymous.orValue(false)) &&
        !(s.?tls.?clientCASecretName.hasValue() && !s.tls.?allowPlaintext.orValue(false)))
  - name: old
    expression: size(variables.specs) > 1
  validations:
  - expression: >-
      variables.maxSize.matches('^[0-9]{0,9}$') && (variables.maxMemory == '' || isQuantity(variables.maxMemory)) &&
      variables.requireLogin in ['true', 'false']
    message: >-
      ask your admin to mend this namespace's annotations: cache.example.com/max-size must be a number,
      max-memory a quantity such as 4Gi, and require-login true or false
  - expression: >-
      variables.maxSize == '' || variables.sizes[0] <= int(variables.maxSize) ||
      (variables.old && variables.sizes[0] <= variables.sizes[1])
    messageExpression: "'size and autoscaling.maxSize may be at most ' + variables.maxSize + ' in this namespace'"
    reason: Forbidden
  - expression: >-
      variables.maxSize == '' || variables.routers[0] <= [2, int(variables.maxSize)].max() ||
      (variables.old && variables.routers[0] <= variables.routers[1])
    messageExpression: "'router.replicas may be at most ' + string([2, int(variables.maxSize)].max()) + ' in this namespace'"
    reason: Forbidden
  - expression: >-
      variables.maxMemory == '' || variables.memories[0] <= quantity(variables.maxMemory).asApproximateFloat() ||
      (variables.old && variables.memories[0] <= variables.memories[1])
    messageExpression: "'memory and autoscaling.maxMemory may be at most ' + variables.maxMemory + ' in this namespace'"
    reason: Forbidden
  - expression: >-
      variables.maxMemory == '' || variables.excesses[0] == 0.0 ||
      (variables.old && variables.excesses[0] <= variables.excesses[1])
    messageExpression: "'the memory in the resources of a container may be at most twice ' + variables.maxMemory + ' in this namespace'"
    reason: Forbidden
  - expression: variables.requireLogin != 'true' || !variables.open[0] || (variables.old && variables.open[1])
    message: >-
      a cache in this namespace must require a login: set auth, without allowAnonymous.
      A MyCRD must name such a cache in cache.name
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: memcached-limits
spec:
  policyName: memcached-limits
  validationActions: [Deny]
