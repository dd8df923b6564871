{{- /* Generated from config/ by `make chart`. DO NOT EDIT. */ -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: memcached-operator
    control-plane: controller-manager
  name: memcached-operator-controller-manager
  namespace: {{ quote .Release.Namespace }}
spec:
  replicas: {{ .Values.replicas | toJson }}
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
      annotations: {{ merge (fromJson `{"kubectl.kubernetes.io/default-container":"manager"}`) .Values.podAnnotations | toJson }}
      labels: {{ merge (fromJson `{"app.kubernetes.io/name":"memcached-operator","control-plane":"controller-manager"}`) .Values.podLabels | toJson }}
    spec:
      containers:
      - args: {{ concat (fromJsonArray `["--leader-elect","--health-probe-bind-address=:8081","--metrics-bind-address=:8443"]`) .Values.extraArgs | toJson }}
        command:
        - /manager
        env:
        - name: WATCH_NAMESPACE
          value: {{ join "," .Values.watchNamespaces | toJson }}
        - name: RELATED_IMAGE_MEMCACHED
          value: {{ .Values.relatedImages.memcached | toJson }}
        - name: RELATED_IMAGE_EXPORTER
          value: {{ .Values.relatedImages.exporter | toJson }}
        - name: RELATED_IMAGE_RELAY
          value: {{ include "memcached-operator.image" . | toJson }}
        image: {{ include "memcached-operator.image" . | toJson }}
        imagePullPolicy: {{ .Values.image.pullPolicy | toJson }}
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
        resources: {{ .Values.resources | toJson }}
        securityContext: {{ .Values.securityContext | toJson }}
        terminationMessagePolicy: FallbackToLogsOnError
      enableServiceLinks: false
      nodeSelector: {{ .Values.nodeSelector | toJson }}
      securityContext: {{ .Values.podSecurityContext | toJson }}
      serviceAccountName: memcached-operator-controller-manager
      terminationGracePeriodSeconds: 30
      tolerations: {{ .Values.tolerations | toJson }}
      topologySpreadConstraints: {{ .Values.topologySpreadConstraints | toJson }}
      imagePullSecrets: {{ .Values.imagePullSecrets | toJson }}
      affinity: {{ .Values.affinity | toJson }}
      priorityClassName: {{ .Values.priorityClassName | toJson }}
