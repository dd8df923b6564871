# shellcheck shell=bash disable=SC2154
# The network, certificates and programs of the netns cluster.

# start HOST NAME COMMAND... runs a program that outlives this script.
start() {
  setsid nsenter --net="/run/netns/$prefix$1" "${@:3}" >"$state/log/$2.log" 2>&1 </dev/null &
  echo $! >"$state/pids/$2"
}

wait_for() {
  local deadline=$((SECONDS + 300))
  until "$@" >/dev/null 2>&1; do
    [ $SECONDS -lt $deadline ] || die "timed out: $* (logs are in $state/log)"
    sleep 0.5
  done
}

create_host() {
  ip netns add "$prefix$1"
  inside "$1" sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1 net.ipv6.conf.{all,default}.accept_dad=0
  inside "$1" ip link set lo up
}

# add_routes HOST N routes to the pods of node N.
add_routes() {
  inside "$1" ip route add "10.244.$2.0/24" via "10.200.0.1$2"
  inside "$1" ip route add "fd00:244:$2::/64" via "fd00:200::1$2"
}

create_network() {
  local n other
  create_host control
  inside control ip -batch - <<END
link add br0 address 02:00:00:00:00:01 type bridge mcast_snooping 0
addr add $control_ip/24 dev br0
addr add fd00:200::1/64 dev br0
link set br0 up
END
  for n in $(seq "$nodes"); do
    create_host "node$n"
    inside control ip link add "node$n" up master br0 type veth peer name eth0 netns "${prefix}node$n"
    inside "node$n" ip -batch - <<END
addr add 10.200.0.1$n/24 dev eth0
addr add fd00:200::1$n/64 dev eth0
link set eth0 up
route add default via $control_ip
route add ::/0 via fd00:200::1
END
    add_routes control "$n"
    for other in $(seq "$nodes"); do [ "$other" = "$n" ] || add_routes "node$n" "$other"; done
  done
  inside control ip route add 10.96.0.0/16 via 10.200.0.11
  inside control ip route add fd00:96::/112 via fd00:200::11
}

# certificate NAME SUBJECT [OPENSSL_ARG...] is self-signed unless the arguments name a CA.
certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 \
    -keyout "$pki/$1.key" -out "$pki/$1.crt" -subj "$2" "${@:3}" 2>>"$state/log/openssl.log"
}

# signed_by CA NAME SUBJECT [OPENSSL_ARG...]
signed_by() {
  certificate "${@:2}" -CA "$pki/$1.crt" -CAkey "$pki/$1.key" -addext basicConstraints=CA:FALSE
}

# write_kubeconfig FILE NAME SUBJECT
write_kubeconfig() {
  signed_by ca "$2" "$3"
  cat >"$1" <<END
apiVersion: v1
kind: Config
current-context: $CLUSTER_NAME
clusters: [{name: $CLUSTER_NAME, cluster: {server: "https://$control_ip:6443", certificate-authority: "$CLUSTER_CA"}}]
users: [{name: $2, user: {client-certificate: "$pki/$2.crt", client-key: "$pki/$2.key"}}]
contexts: [{name: $CLUSTER_NAME, context: {cluster: $CLUSTER_NAME, user: $2}}]
END
  chmod 600 "$1"
}

create_certificates() {
  certificate ca "/CN=$CLUSTER_NAME"
  certificate front-proxy-ca /CN=front-proxy-ca
  certificate service-accounts /CN=service-accounts
  signed_by front-proxy-ca front-proxy /CN=front-proxy
  signed_by ca server /CN=kube-apiserver -addext \
    "subjectAltName=IP:$control_ip,IP:10.96.0.1,DNS:kubernetes.default.svc,DNS:kubernetes.default.svc.cluster.local"
  write_kubeconfig "$KUBECONFIG" admin /CN=admin/O=system:masters
}

start_registry() {
  local name
  cat >"$state/registry.yaml" <<END
version: 0.1
log: {level: warn, accesslog: {disabled: true}}
storage: {filesystem: {rootdirectory: "$state/registry"}}
http: {addr: "$CLUSTER_REGISTRY"}
END
  start control registry docker-registry serve "$state/registry.yaml"
  # The same images over HTTPS, for tools that cannot be told to use HTTP.
  start control registry-tls env REGISTRY_HTTP_ADDR="$CLUSTER_TLS_REGISTRY" REGISTRY_HTTP_TLS_CERTIFICATE="$pki/server.crt" \
    REGISTRY_HTTP_TLS_KEY="$pki/server.key" docker-registry serve "$state/registry.yaml"

  # For buildah and skopeo under `ctl run`.
  for name in docker.io quay.io gcr.io ghcr.io example.com "$CLUSTER_REGISTRY"; do
    printf '[[registry]]\nprefix = "%s"\nlocation = "%s"\ninsecure = true\n' "$name" "$CLUSTER_REGISTRY"
  done >"$state/registries.conf"
  printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/buildah"\nrunroot = "%s/buildah-run"\n' "$state" "$state" >"$state/storage.conf"
  wait_for inside control curl -sf "http://$CLUSTER_REGISTRY/v2/"
}

start_api_server() {
  start control apiserver kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$control_ip" \
    --service-cluster-ip-range 10.96.0.0/16,fd00:96::/112 --authorization-mode Node,RBAC --allow-privileged \
    --enable-admission-plugins NodeRestriction,OwnerReferencesPermissionEnforcement \
    --client-ca-file "$CLUSTER_CA" --tls-cert-file "$pki/server.crt" --tls-private-key-file "$pki/server.key" \
    --service-account-key-file "$pki/service-accounts.crt" --service-account-signing-key-file "$pki/service-accounts.key" \
    --service-account-issuer https://kubernetes.default.svc --kubelet-preferred-address-types InternalIP \
    --kubelet-client-certificate "$pki/admin.crt" --kubelet-client-key "$pki/admin.key" \
    --requestheader-client-ca-file "$pki/front-proxy-ca.crt" --requestheader-allowed-names front-proxy \
    --requestheader-username-headers X-Remote-User --requestheader-group-headers X-Remote-Group \
    --requestheader-extra-headers-prefix X-Remote-Extra- --enable-aggregator-routing \
    --proxy-client-cert-file "$pki/front-proxy.crt" --proxy-client-key-file "$pki/front-proxy.key" \
    --audit-policy-file "$here/audit-policy.yaml" --audit-log-path "$state/log/audit.log"
}

# start_dns [PORT]
start_dns() {
  cat >"$state/Corefile" <<END
.:${1:-53} {
  bind $control_ip
  kubernetes cluster.local in-addr.arpa ip6.arpa {
    kubeconfig $KUBECONFIG $CLUSTER_NAME
    pods insecure
  }
}
END
  start control coredns coredns -conf "$state/Corefile"
}

start_controllers() {
  start control controller-manager kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 \
    --service-account-private-key-file "$pki/service-accounts.key" --root-ca-file "$CLUSTER_CA" \
    --kube-api-qps 100 --kube-api-burst 200
  start control scheduler kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0
  start_dns
}

start_node() {
  local n=$1 name=node$1 dir=$state/node$1 controller file
  mkdir -p "$dir/cni"
  # With cgroup v1 the kubelet wants its root to exist in every controller, and cpuset to be filled.
  for controller in /sys/fs/cgroup/*/; do mkdir -p "$controller$prefix$name"; done
  for file in cpuset.cpus cpuset.mems; do cat "/sys/fs/cgroup/cpuset/$file" >"/sys/fs/cgroup/cpuset/$prefix$name/$file"; done
  # Duplicate address detection would add two seconds to the start of each pod. Tuning cannot come first.
  cat >"$dir/cni/10-pods.conflist" <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [
  {"type": "loopback"},
  {"type": "tuning", "sysctl": {"net.ipv6.conf.default.accept_dad": "0", "net.ipv6.conf.all.accept_dad": "0"}},
  {"type": "ptp", "ipam": {"type": "host-local", "routes": [{"dst": "0.0.0.0/0"}, {"dst": "::/0"}],
    "ranges": [[{"subnet": "10.244.$n.0/24"}], [{"subnet": "fd00:244:$n::/64"}]]}}]}
END
  cat >"$dir/containerd.toml" <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$CLUSTER_REGISTRY/pause:1"
restrict_oom_score_adj = true
disable_apparmor = true
cni = {bin_dir = "/usr/lib/cni", conf_dir = "$dir/cni"}
registry.mirrors."*".endpoint = ["http://$CLUSTER_REGISTRY"]
registry.mirrors."$CLUSTER_REGISTRY".endpoint = ["http://$CLUSTER_REGISTRY"]
END
  # The short syncFrequency brings a changed Secret into its pods within seconds.
  cat >"$dir/kubelet.yaml" <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {x509: {clientCAFile: "$CLUSTER_CA"}}
cgroupDriver: cgroupfs
cgroupRoot: /$prefix$name
clusterDNS: [$control_ip]
clusterDomain: cluster.local
evictionHard: {nodefs.available: 100Mi}
failSwapOn: false
imageGCHighThresholdPercent: 100
oomScoreAdj: 0
resolvConf: ""
syncFrequency: 10s
volumePluginDir: /var/lib/kubelet/volume-plugins
END
  write_kubeconfig "$dir/kubeconfig" "$name" "/CN=system:node:$name/O=system:nodes"
  boot_node "$n"
}

boot_node() {
  local n=$1 name=node$1 dir=$state/node$1
  start "$name" "$name" unshare --mount "$here/netns-node" "$dir" --hostname-override "$name" \
    --node-ip "10.200.0.1$n,fd00:200::1$n" --node-labels "topology.kubernetes.io/zone=zone$n"
  start "$name" "$name-proxy" kube-proxy --kubeconfig "$KUBECONFIG" --hostname-override "$name" \
    --cluster-cidr 10.244.0.0/16,fd00:244::/32 --conntrack-max-per-core 0 --oom-score-adj 0
}
