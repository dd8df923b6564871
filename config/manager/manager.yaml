apiVersion: apps/v1
kind: Deployment
metadata:
  name: controller-manager
  namespace: system
  labels:
    control-plane: controller-manager
spec:
  # One leads, and both fail caches over. There is no disruption budget, since it would block the drain of a sole node.
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate:
      # So an upgrade ends even if only one node has room. With one replica, it rounds down to none.
      maxUnavailable: 50%
  # A selector is immutable: changing this one would break every upgrade.
  selector:
    matchLabels:
      app.kubernetes.io/name: memcached-operator
      control-plane: controller-manager
  template:
    metadata:
      annotations:
        kubectl.kubernetes.io/default-container: manager
      labels:
        app.kubernetes.io/name: memcached-operator
        control-plane: controller-manager
    spec:
      serviceAccountName: controller-manager
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      nodeSelector:
        kubernetes.io/os: linux
      # The pods of each version take different nodes, if two are ready, uncordoned and tolerated.
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        maxSkew: 1
        nodeTaintsPolicy: Honor
        matchLabelKeys: [pod-template-hash]
        labelSelector:
          matchLabels: {app.kubernetes.io/name: memcached-operator, control-plane: controller-manager}
      - topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        maxSkew: 1
        nodeTaintsPolicy: Honor
        matchLabelKeys: [pod-template-hash]
        labelSelector:
          matchLabels: {app.kubernetes.io/name: memcached-operator, control-plane: controller-manager}
      # The caches on a lost node need the operator, so it leaves such a node before they do.
      tolerations:
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
      # No runAsUser, so that OpenShift can assign one.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: manager
        image: controller:latest
        imagePullPolicy: IfNotPresent
        command:
        - /manager
        args:
        - --leader-elect
        - --health-probe-bind-address=:8081
        - --metrics-bind-address=:8443
        env:
        - name: WATCH_NAMESPACE
          value: ""
        - name: RELATED_IMAGE_MEMCACHED
          value: docker.io/library/memcached:1.6.45
        - name: RELATED_IMAGE_EXPORTER
          value: quay.io/prometheus/memcached-exporter:v0.18.0
        - name: RELATED_IMAGE_RELAY
          value: controller:latest
        ports:
        - name: https
          containerPort: 8443
          protocol: TCP
        - name: probes
          containerPort: 8081
          protocol: TCP
        livenessProbe:
          httpGet:
            path: /healthz
            port: probes
          initialDelaySeconds: 15
          periodSeconds: 20
          timeoutSeconds: 5
        readinessProbe:
          httpGet:
            path: /readyz
            port: probes
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 100m
            memory: 64Mi
          limits:
            memory: 512Mi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
