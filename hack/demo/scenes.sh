# shellcheck shell=bash disable=SC2034,SC2154
# What the demo shows. hack/demo/run provides the cluster, the operator and the client's image.

first_cache() {
  local sample=config/samples/cache_v1alpha1_memcached.yaml servers
  step "Creating a cache of three members"
  echo "\$ kubectl apply --filename $sample"
  kubectl apply --filename - <$sample
  show wait memcached/memcached-sample --for condition=Ready --timeout 5m
  show get memcached
  show get pods,services --selector app.kubernetes.io/instance=memcached-sample

  step "Storing and reading keys on every member through its Service, with gomemcache in a pod"
  read -ra servers <<<"$(kubectl get memcached/memcached-sample --output 'jsonpath={.status.endpoints[*]}')"
  start_client check 100 "${servers[@]}"
  until client_ended; do sleep 1; done
  kubectl logs demo-client
  [ "$(client_phase)" = Succeeded ] || die "the client failed"
  kubectl delete pod demo-client >/dev/null
}

warm_rollout() {
  local caches=(memcached/cold memcached/warm)
  step "Replacing every pod of a cache, cold and with warm handover"
  create_cache cold 'size: 3, minReadySeconds: 3'
  create_cache warm 'size: 3, minReadySeconds: 3, warmHandover: {enabled: true}'
  await_caches "${caches[@]}"
  start_hit_rates "cold=$(servers_of cold)" "warm=$(servers_of warm)"
  show patch "${caches[@]}" --type merge --patch '{"spec":{"memory":"128Mi"}}'
  follow_hit_rates
  await_caches "${caches[@]}"
  stop_client
  kubectl get memcached/warm --output 'jsonpath={range .status.handovers[*]}{.member}{" "}{.message}{"\n"}{end}'
  # A small machine needs the room.
  kubectl delete "${caches[@]}" >/dev/null
}

resize() {
  local caches=(memcached/sharded memcached/routed)
  step "Growing a cache from three members to five, with clients that shard and with a router"
  create_cache sharded 'size: 3'
  create_cache routed 'size: 3, router: {enabled: true}'
  await_caches "${caches[@]}"
  echo "The client of sharded finds the members in DNS, and hashes by modulo as gomemcache does."
  echo "The client of routed knows only $(servers_of routed)."
  start_hit_rates sharded=_memcache._tcp.sharded-members.default.svc.cluster.local/3 "routed=$(servers_of routed)"
  show scale "${caches[@]}" --replicas 5
  follow_hit_rates
  kubectl wait memcached/routed --for 'jsonpath={.status.router.size}=5' --timeout 10m >/dev/null
  await_caches "${caches[@]}"
  await_output "sharded now has 5 servers"
  stop_client
  show get "${caches[@]}"
}

node_dies() {
  local caches=(memcached/plain memcached/routed) client_options
  step "Losing a node, with no router and with a router and two copies"
  create_cache plain 'size: 3'
  create_cache routed 'size: 3, router: {enabled: true, copies: 2}'
  await_caches "${caches[@]}"
  kubectl wait memcached/routed --for condition=Protected --timeout 10m >/dev/null
  show get pods --output 'custom-columns=POD:.metadata.name,NODE:.spec.nodeName'
  client_options=(--overrides "{\"spec\": {\"nodeName\": \"$(node_in zone1)\"}}")
  start_client availability "plain=$(servers_of plain)" "routed=$(servers_of routed)"
  await_output %
  echo "\$ hack/cluster/ctl node node2 freeze"
  frozen=node2
  "$ctl" node node2 freeze
  echo "The share of keys that take a write, and of those stored before that one multi-get returns."
  echo "A router holds such a get for up to 3 s while a member is silent, and this client gives up sooner."
  follow_client
  await_output "plain takes every write again"
  stop_client
  "$ctl" node node2 thaw
  frozen=''
  show get events --field-selector reason=FailedOver --output 'custom-columns=MESSAGE:.message'
}

node_in() { kubectl get nodes --selector "topology.kubernetes.io/zone=$1" --output 'jsonpath={.items[*].metadata.name}'; }

# create_cache NAME FIELDS replaces the cache of an earlier run. The caches stay almost empty, so they request
# little: with the usual requests, their pods would not fit on kind's one node in an engine that has two cores.
create_cache() {
  local small='{requests: {cpu: 10m, memory: 32Mi}}'
  kubectl delete "memcached/$1" --ignore-not-found --cascade=foreground >/dev/null
  kubectl apply --filename - >/dev/null <<END
apiVersion: cache.example.com/v1alpha1
kind: Memcached
metadata: {name: $1}
spec: {$2, resources: $small, relayResources: $small}
END
  printf '%-8s spec: {%s}\n' "$1" "$2"
}

# kubectl ignores a condition that is older than the object's last change.
await_caches() { kubectl wait "$@" --for condition=Ready --timeout 10m >/dev/null; }

servers_of() { kubectl get secret "$1-binding" --output 'go-template={{.data.servers | base64decode}}'; }

# start_client ARG... also gives kubectl the caller's client_options, if it has any.
start_client() {
  kubectl delete pod demo-client --ignore-not-found >/dev/null
  kubectl run demo-client --image "$client" --restart Never ${client_options[@]+"${client_options[@]}"} -- "$@" >/dev/null
  deadline=$((SECONDS + 300))
}

client_phase() { kubectl get pod demo-client --output 'jsonpath={.status.phase}'; }

client_ended() {
  [ $SECONDS -lt "$deadline" ] || { kubectl describe pod demo-client >&2; die "the client is stuck"; }
  [[ $(client_phase) =~ Succeeded|Failed ]]
}

# await_output TEXT returns once the client has printed it.
await_output() {
  deadline=$((SECONDS + 300))
  until [[ $(kubectl logs demo-client 2>/dev/null) == *"$1"* ]]; do
    ! client_ended || die "the client failed: $(kubectl logs demo-client)"
    sleep 1
  done
}

# start_hit_rates LABEL=SERVERS... returns once the client has stored its keys.
start_hit_rates() {
  start_client hit-rates "$@"
  await_output %
}

follow_hit_rates() {
  echo "The hit rate of keys that were stored once, before the change:"
  follow_client
}

follow_client() {
  "$ctl" kubectl logs demo-client --follow &
  background=$!
}

stop_client() {
  # A few more rows show where the rates have settled.
  sleep 4
  ! [[ $(client_phase) =~ Succeeded|Failed ]] || die "the client failed"
  kubectl delete pod demo-client >/dev/null
  wait "$background"
  background=''
}
