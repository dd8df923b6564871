# An application whose client has no TLS, for the routed cache named "cache". The client connects to
# 127.0.0.1:11211 and logs in by itself. socat encrypts each connection, and checks the certificate and its name.
# It reads ca.crt for each connection, so it follows a new CA with no restart.
apiVersion: v1
kind: Pod
metadata:
  name: app
spec:
  initContainers:
  - name: memcached-tls
    image: docker.io/alpine/socat:1.8.0.3
    restartPolicy: Always   # It starts before the application, and stops after it.
    command:
    - socat
    - TCP-LISTEN:11211,bind=127.0.0.1,reuseaddr,fork,backlog=128,nodelay
    - OPENSSL:$(SERVER),cafile=/bindings/cache/ca.crt,nodelay,connect-timeout=5
    env:
    - name: SERVER
      valueFrom:
        secretKeyRef: {name: cache-binding, key: servers}
    volumeMounts:
    - {name: cache, mountPath: /bindings/cache, readOnly: true}
    resources:
      requests: {cpu: 10m, memory: 64Mi}   # Each connection is a process.
    securityContext:
      runAsNonRoot: true
      runAsUser: 65534
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
      seccompProfile: {type: RuntimeDefault}
  containers:
  - name: app
    image: example.com/your-application
    env:
    - {name: MEMCACHED_BINDING, value: /bindings/cache}
    - {name: MEMCACHED_SIDECAR, value: "127.0.0.1:11211"}
    volumeMounts:
    - {name: cache, mountPath: /bindings/cache, readOnly: true}
  volumes:
  - name: cache
    secret: {secretName: cache-binding}
