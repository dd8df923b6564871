# shellcheck shell=bash disable=SC2154
# The faults that tests can cause in the netns cluster.

# stop HOST NAME ends a program that `start HOST NAME` began, if it runs.
stop() {
  if runs "$@"; then kill -KILL "$(<"$state/pids/$2")"; fi
  while runs "$@"; do sleep 0.1; done
}

need_nodes() {
  local name
  for name; do [ "$name" = all ] || [ -d "$state/$name" ] || die "there is no $name"; done
}

# plug BRIDGE NODE... moves nodes to a bridge. Their links stay up, so that packets vanish and neither side is told.
plug() {
  inside control ip link show "$1" >/dev/null 2>&1 || inside control ip link add "$1" up type bridge mcast_snooping 0
  printf "link set %s master $1\n" "${@:2}" | inside control ip -batch -
}

# The node is cut off first, so that no peer hears its connections end.
power_off() {
  local pids link
  plug "cut-$1" "$1"
  while pids=$(ip netns pids "$prefix$1"; find "/sys/fs/cgroup/pids/$prefix$1" -name cgroup.procs -exec cat {} + 2>/dev/null || true); [ -n "$pids" ]; do
    # shellcheck disable=SC2086
    kill -KILL $pids 2>/dev/null || true
    sleep 0.1
  done
  for link in $(inside "$1" ip -oneline link show type veth | grep -o 'veth[0-9a-f]\{8\}'); do
    inside "$1" ip link delete "$link" 2>/dev/null || true
  done
  inside "$1" conntrack --flush 2>/dev/null
  rm -rf "${state:?}/$1/run"
  # The kubelet would wait some seconds for the container of each cgroup that is left.
  wait_for find /sys/fs/cgroup/*/"$prefix$1" -mindepth 1 -depth -type d -delete
}

# The rules are on the receiving node, unless that is "all".
fault_link() {
  local host=$2 n=${1#node} program rule opened=(--match conntrack --ctdir ORIGINAL)
  need_nodes "$1" "$2"
  for program in iptables ip6tables; do
    case "$1 $2 $program" in
      all\ *) rule=(PREROUTING --in-interface eth0) ;;
      *\ all\ *) host=$1 rule=(POSTROUTING --out-interface eth0) ;;
      *\ iptables) rule=(PREROUTING --source "10.244.$n.0/24,10.200.0.1$n") ;;
      *) rule=(PREROUTING --source "fd00:244:$n::/64,fd00:200::1$n") ;;
    esac
    rule+=(--table mangle --jump DROP --wait)
    case $3 in
      drop) inside "$host" "$program" --insert "${rule[@]}" ;;
      firewall) inside "$host" "$program" --insert "${rule[@]}" "${opened[@]}" ;;
      restore)
        inside "$host" "$program" --delete "${rule[@]}" 2>/dev/null || true
        inside "$host" "$program" --delete "${rule[@]}" "${opened[@]}" 2>/dev/null || true
        ;;
    esac
  done
}

fault_node() {
  local pods=/sys/fs/cgroup/freezer/$prefix$1 own names
  IFS=, read -ra names <<<"$1"
  need_nodes "${names[@]}"
  case $2 in
    cut) plug "cut-${names[0]}" "${names[@]}" ;;
    join) plug br0 "${names[@]}" ;;
    off) power_off "$1" ;;
    on)
      plug br0 "$1"
      runs "$1" "$1" || boot_node "${1#node}"
      ;;
    freeze)
      # Its kubelet, containerd and kube-proxy join its pods' cgroup. The kernel still accepts connections for them all.
      mkdir -p "$pods/node"
      for own in $(ip netns pids "$prefix$1"); do echo "$own" >"$pods/node/cgroup.procs" 2>/dev/null || true; done
      echo FROZEN >"$pods/freezer.state"
      wait_for grep -qx FROZEN "$pods/freezer.state"
      ;;
    thaw) echo THAWED >"$pods/freezer.state" ;;
  esac
}

fault_dns() {
  [[ $1 != keep-* ]] || go build -C "$root" -o "$state/bin/hostnamedns" ./test/harness/hostnamedns
  stop control hostnamedns
  stop control coredns
  case $1 in
    stop) return ;;
    start) start_dns ;;
    keep-*)
      start_dns 5353
      start control hostnamedns hostnamedns "$control_ip:53" "$control_ip:5353" "${1#keep-}"
      ;;
  esac
  wait_for inside control busybox nslookup -type=a kubernetes.default.svc.cluster.local "$control_ip"
}

fault_api_server() {
  stop control apiserver
  [ "$1" = start ] || return 0
  start_api_server
  wait_for inside control curl -sf --cacert "$CLUSTER_CA" "https://$control_ip:6443/readyz"
}

fault_hang() {
  local pids
  pids=$(find "/sys/fs/cgroup/pids/$prefix"* -path "*/$1/cgroup.procs" -exec cat {} +)
  [ -n "$pids" ] || die "no container $1 runs"
  # shellcheck disable=SC2086
  kill -STOP $pids
}

# kube-router enforces policies with iptables. kube-network-policies needs nftables' queue, which not every kernel has.
fault_network_policy() {
  local dir name
  for dir in "$state"/node*; do
    name=${dir##*/}
    if [ "$1" = start ]; then
      start "$name" "$name-policy" "$root/bin/kube-router" --kubeconfig "$KUBECONFIG" --hostname-override "$name" \
        --run-router=false --run-service-proxy=false --enable-cni=false --service-cluster-ip-range 10.96.0.0/16 --health-port 0
      wait_for inside "$name" iptables --numeric --list KUBE-ROUTER-FORWARD
    else
      stop "$name" "$name-policy"
      inside "$name" iptables-save --table filter | grep -Ev 'KUBE-(ROUTER|POD-FW|NWPLCY)' | inside "$name" iptables-restore
    fi
  done
}
