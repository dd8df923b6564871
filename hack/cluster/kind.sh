# shellcheck shell=bash disable=SC2154
# The cluster as kind runs it, in Docker or Podman. Its nodes pull the real public images.

control_plane=$CLUSTER_NAME-control-plane
registry=$CLUSTER_NAME-registry
# kind's default.
service_range=10.96.0.0/16
# Last, so that the machine's own kubectl comes before the node's.
export PATH=$PATH:$state/bin

engine() {
  if [ -f "$state/engine" ]; then cat "$state/engine"; else find_engine; fi
}

kind() {
  make -s -C "$root" bin/kind >&2
  KIND_EXPERIMENTAL_PROVIDER=$(basename "$(engine)") "$root/bin/kind" "$@" --name "$CLUSTER_NAME"
}

provider_check() {
  [ -n "$(engine)" ] || die "kind needs Docker or Podman. $(engine_errors)"
}

provider_prepare() { make -s -C "$root" bin/kind; }

provider_running() {
  [ -f "$state/up" ] && [ "$("$(engine)" inspect --format '{{.State.Running}}' "$control_plane" 2>/dev/null)" = true ]
}

# provider_up [--minimal]. The minimal cluster is kind's default: one node, and IPv4.
provider_up() {
  local create=(create cluster --image "docker.io/kindest/node:v$KUBERNETES_VERSION@$KIND_NODE_DIGEST" --wait 5m)
  if "$(engine)" inspect "$control_plane" >/dev/null 2>&1; then
    die "a kind cluster named $CLUSTER_NAME exists, and this script did not make it: set another CLUSTER_NAME"
  fi
  find_engine >"$state/engine"
  mkdir "$state/bin"
  printf '#!/bin/sh\nexec "%s" exec --interactive %s kubectl --kubeconfig /etc/kubernetes/admin.conf "$@"\n' \
    "$(engine)" "$control_plane" >"$state/bin/kubectl"
  chmod +x "$state/bin/kubectl"
  if [ $# -gt 0 ]; then
    kind "${create[@]}"
    return
  fi

  write_test_config
  kind "${create[@]}" --config "$state/kind.yaml" ||
    die "the tests' cluster needs IPv6, and inotify limits for $((nodes + 1)) nodes: see https://kind.sigs.k8s.io/docs/user/known-issues/"
  provider_registry >/dev/null
  kubectl wait nodes --all --for condition=Ready --timeout 5m
}

write_test_config() {
  local n
  cp "$here/audit-policy.yaml" "$state"
  cat >"$state/kind.yaml" <<END
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
networking: {ipFamily: dual}
kubeadmConfigPatches:
  - |
    kind: KubeletConfiguration
    syncFrequency: 10s
nodes:
  - role: control-plane
    extraMounts: [{hostPath: "$state/audit-policy.yaml", containerPath: /etc/kubernetes/audit/policy.yaml, readOnly: true}]
    kubeadmConfigPatches:
      - |
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
            enable-admission-plugins: NodeRestriction,OwnerReferencesPermissionEnforcement
            audit-policy-file: /etc/kubernetes/audit/policy.yaml
            audit-log-path: /var/log/kubernetes/audit.log
          extraVolumes:
            - {name: audit-policy, hostPath: /etc/kubernetes/audit, mountPath: /etc/kubernetes/audit, readOnly: true}
            - {name: audit-log, hostPath: /var/log/kubernetes, mountPath: /var/log/kubernetes, pathType: DirectoryOrCreate}
END
  for n in $(seq "$nodes"); do
    echo "  - {role: worker, labels: {topology.kubernetes.io/zone: zone$n}}" >>"$state/kind.yaml"
  done
}

# OLM always pulls bundle and catalog images, so loading them into the nodes is not enough.
provider_registry() {
  local port nodes node
  if [ ! -f "$state/registry" ]; then
    # Docker Desktop cannot push to a port that it chose itself. This one follows from the name, so that clusters differ.
    port=${CLUSTER_REGISTRY_PORT:-$((15000 + $(cksum <<<"$CLUSTER_NAME" | cut -d ' ' -f 1) % 1000))}
    remove_registry
    "$(engine)" run --detach --name "$registry" --network kind --publish "127.0.0.1:$port:5000" docker.io/library/registry:2 >/dev/null ||
      die "the registry did not start. If port $port is taken, set CLUSTER_REGISTRY_PORT."
    nodes=$(kind get nodes)
    for node in $nodes; do
      # shellcheck disable=SC2016
      echo "[host.\"http://$registry:5000\"]" |
        "$(engine)" exec --interactive "$node" sh -ec 'mkdir -p "$0"; cat >"$0/hosts.toml"' "/etc/containerd/certs.d/localhost:$port"
    done
    echo "localhost:$port" >"$state/registry"
  fi
  cat "$state/registry"
}

remove_registry() { "$(engine)" rm --force --volumes "$registry" >/dev/null 2>&1 || true; }

# The control plane's node passes on what this machine sends to a Service.
provider_route() {
  local node
  [ ! -f "$state/route" ] || return 0
  node=$("$(engine)" inspect --format '{{.NetworkSettings.Networks.kind.IPAddress}}' "$control_plane")
  ip route add "$service_range" via "$node" ||
    die "a route to the Services needs root on the Linux machine that runs the nodes, and no other route to $service_range"
  echo "$node" >"$state/route"
}

# Without our state, a kind cluster of this name is somebody else's.
provider_down() {
  [ -f "$state/engine" ] || return 0
  [ ! -f "$state/route" ] || ip route delete "$service_range" via "$(<"$state/route")" || true
  remove_registry
  kind delete cluster
}

provider_exec() {
  CONTAINER_TOOL=$(engine)
  export CONTAINER_TOOL
  [ ! -f "$state/route" ] || export CLUSTER_ROUTED=true
  if [ -f "$state/registry" ]; then
    CLUSTER_REGISTRY=$(<"$state/registry")
    export CLUSTER_REGISTRY
    # Docker uses HTTP for localhost by itself. Podman needs flags, since on macOS it reads no file of this machine.
    [ "${CONTAINER_TOOL##*/}" != podman ] || export PUSH_FLAGS=--tls-verify=false MANIFEST_PUSH_FLAGS=--tls-verify=false
  fi
  exec "$@"
}

# fault_node nodeN freeze|thaw. kind gives its first worker no number.
fault_node() {
  local worker=$CLUSTER_NAME-worker${1#node} action=pause
  [ "$2" = freeze ] || action=unpause
  "$(engine)" "$action" "${worker%1}" >/dev/null
}

provider_load_archive() { kind load image-archive "$2"; }

# Through an archive, because `kind load docker-image` does not work with Podman.
provider_build() {
  "$(engine)" build --tag "$@"
  "$(engine)" save --output "$scratch/image.tar" "$1"
  provider_load_archive "$1" "$scratch/image.tar"
}

provider_load_example() { provider_build "$2" "$root/examples/$1"; }

provider_audit_log() { "$(engine)" exec "$control_plane" cat /var/log/kubernetes/audit.log; }
