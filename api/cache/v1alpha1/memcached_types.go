package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// RestartedAtAnnotation on a Memcached asks for a restart of its routers, and of its members one
// at a time, whenever it gets a value that it has not had before. A timestamp is the usual value.
const RestartedAtAnnotation = "cache.example.com/restarted-at"

// Memcached is a cache: a set of memcached servers, called members, that each
// keep one IP address and DNS name for as long as they exist.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=mc
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.size,statuspath=.status.members,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Size",type=integer,JSONPath=".status.size"
// +kubebuilder:printcolumn:name="Ready",type=integer,JSONPath=".status.readyMembers"
// +kubebuilder:printcolumn:name="Up-to-date",type=integer,JSONPath=".status.updatedMembers"
// +kubebuilder:printcolumn:name="Memory",type=string,JSONPath=".status.memory"
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=".status.conditions[?(@.type==\"Ready\")].reason"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Finding",type=string,JSONPath=".status.findings[0].reason"
// +kubebuilder:printcolumn:name="Protected",type=string,JSONPath=".status.conditions[?(@.type==\"Protected\")].status",priority=1
// +kubebuilder:printcolumn:name="Update",type=string,JSONPath=".status.availableUpdate",priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=".status.conditions[?(@.type==\"Ready\")].message",priority=1
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]{0,53}[a-z0-9])?$')",message="metadata.name must start with a letter, hold no dots and have at most 55 characters, because Services are named after it"
// +operator-sdk:csv:customresourcedefinitions:displayName="Memcached",resources={{Deployment,v1,""},{Service,v1,""},{EndpointSlice,v1,""},{Pod,v1,""},{Secret,v1,""},{ConfigMap,v1,""},{ControllerRevision,v1,""},{PodDisruptionBudget,v1,""},{NetworkPolicy,v1,""},{Event,v1,""}}
type Memcached struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the cache that you want. Every field is optional.
	// +kubebuilder:default={}
	// +optional
	Spec MemcachedSpec `json:"spec,omitzero"`

	// Status is the cache as the operator last saw it.
	// +kubebuilder:default={observedGeneration: 0}
	// +optional
	Status MemcachedStatus `json:"status,omitzero"`
}

// MemcachedList is a list of caches.
//
// +kubebuilder:object:root=true
type MemcachedList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Memcached `json:"items"`
}

// MemcachedSpec describes a cache. A change replaces its pods, one member at a
// time, unless the field says that it restarts nothing.
//
// +kubebuilder:validation:XValidation:fieldPath=".maxItemSize",rule="!has(self.maxItemSize) || !has(self.memory) || !(type(self.memory) == int || isQuantity(self.memory)) || !(type(self.maxItemSize) == int || isQuantity(self.maxItemSize)) || (type(self.memory) == int ? self.memory : int(quantity(self.memory).asApproximateFloat() + 0.5)) < 2097152 || (type(self.maxItemSize) == int ? self.maxItemSize : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) > 1073741824 || (type(self.maxItemSize) == int ? self.maxItemSize : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) <= (type(self.memory) == int ? self.memory : int(quantity(self.memory).asApproximateFloat() + 0.5)) / 2",message="must be at most half of spec.memory, or memcached does not start"
// +kubebuilder:validation:XValidation:fieldPath=".maxItemSize",rule="!has(self.extstore) || !(type(self.maxItemSize) == int || isQuantity(self.maxItemSize)) || (type(self.maxItemSize) == int ? self.maxItemSize : int(quantity(self.maxItemSize).asApproximateFloat() + 0.5)) <= 33554432",message="must be at most 32Mi with spec.extstore, whose write buffers hold whole items"
// +kubebuilder:validation:XValidation:fieldPath=".extstore",rule="!has(self.extstore) || !has(self.warmHandover) || !self.warmHandover.enabled",message="cannot be combined with spec.warmHandover, which does not copy a disk tier"
// +kubebuilder:validation:XValidation:fieldPath=".extraArgs",rule="has(self.extstore) || !has(self.extraArgs) || !self.extraArgs.exists(a, a.contains('ext_'))",message="ext_ options need spec.extstore"
// +kubebuilder:validation:XValidation:fieldPath=".extraArgs",rule="!has(self.extraArgs) || !has(self.warmHandover) || !self.warmHandover.enabled || !self.extraArgs.exists(a, a.matches('(^|[[:space:]])(-[BFX]|--protocol|--disable-(flush-all|dumping))|no_lru_crawler|idle_timeout=0*[1-9]'))",message="spec.warmHandover needs both protocols, flush_all, key dumps and idle connections: remove -B, -F, -X, no_lru_crawler and idle_timeout"
// +kubebuilder:validation:XValidation:fieldPath=".size",rule="!(has(self.router) && self.router.enabled) || self.size <= 64",message="must be at most 64 with spec.router, which spreads 1,024 slots over the members"
// +kubebuilder:validation:XValidation:fieldPath=".size",rule="!(has(self.router) && self.router.enabled) || self.router.copies <= self.size || self.size == 0",message="must be 2 or more with spec.router.copies 2, since each copy needs a member"
// +kubebuilder:validation:XValidation:fieldPath=".warmHandover",rule="!(has(self.router) && self.router.enabled) || !has(self.warmHandover) || self.warmHandover.enabled",message="cannot be off with spec.router, which moves items by warm handover; leave it out"
// +kubebuilder:validation:XValidation:fieldPath=".extstore",rule="!(has(self.router) && self.router.enabled) || !has(self.extstore) || (has(self.warmHandover) && self.warmHandover.enabled)",message="cannot be combined with spec.router, which does not move a disk tier"
// +kubebuilder:validation:XValidation:fieldPath=".extraArgs",rule="!(has(self.router) && self.router.enabled) || !has(self.extraArgs) || (has(self.warmHandover) && self.warmHandover.enabled) || !self.extraArgs.exists(a, a.matches('(^|[[:space:]])(-[BFX]|--protocol|--disable-(flush-all|dumping))|no_lru_crawler|idle_timeout=0*[1-9]'))",message="spec.router needs both protocols, flush_all, key dumps and idle connections: remove -B, -F, -X, no_lru_crawler and idle_timeout"
// +kubebuilder:validation:XValidation:fieldPath=".autoscaling.maxSize",rule="!(has(self.autoscaling) && has(self.autoscaling.maxSize) && !has(self.autoscaling.maxMemory)) || (has(self.router) && self.router.enabled)",message="needs spec.router, without which each change of size would move clients' keys; with spec.warmHandover, use maxMemory"
// +kubebuilder:validation:XValidation:fieldPath=".autoscaling.maxSize",rule="!(has(self.autoscaling) && has(self.autoscaling.maxSize) && !has(self.autoscaling.maxMemory)) || !(has(self.router) && self.router.enabled) || self.autoscaling.maxSize >= self.size",message="must be at least spec.size, which is the floor"
// +kubebuilder:validation:XValidation:fieldPath=".autoscaling.maxMemory",rule="!(has(self.autoscaling) && has(self.autoscaling.maxMemory) && !has(self.autoscaling.maxSize)) || !(has(self.router) && self.router.enabled)",message="is for a cache that clients shard; with spec.router, use maxSize"
// +kubebuilder:validation:XValidation:fieldPath=".autoscaling.maxMemory",rule="!(has(self.autoscaling) && has(self.autoscaling.maxMemory) && !has(self.autoscaling.maxSize)) || (has(self.router) && self.router.enabled) || (has(self.warmHandover) && self.warmHandover.enabled)",message="needs spec.warmHandover, without which each step would empty the cache"
// +kubebuilder:validation:XValidation:fieldPath=".autoscaling.maxMemory",rule="!(has(self.autoscaling) && has(self.autoscaling.maxMemory) && !has(self.autoscaling.maxSize)) || !(type(self.autoscaling.maxMemory) == int || isQuantity(self.autoscaling.maxMemory)) || !(type(self.memory) == int || isQuantity(self.memory)) || (type(self.autoscaling.maxMemory) == int ? double(self.autoscaling.maxMemory) : quantity(self.autoscaling.maxMemory).asApproximateFloat()) < 2097152.0 || (type(self.autoscaling.maxMemory) == int ? double(self.autoscaling.maxMemory) : quantity(self.autoscaling.maxMemory).asApproximateFloat()) >= (type(self.memory) == int ? double(self.memory) : quantity(self.memory).asApproximateFloat())",message="must be at least spec.memory, which is the floor"
// +kubebuilder:validation:XValidation:fieldPath=".autoscaling.maxMemory",rule="!(has(self.autoscaling) && has(self.autoscaling.maxMemory) && !has(self.autoscaling.maxSize)) || !has(self.resources) || !(has(self.resources.limits) && 'memory' in self.resources.limits || has(self.resources.requests) && 'memory' in self.resources.requests)",message="cannot be combined with a memory request or limit in spec.resources, which are derived from the chosen memory; remove them"
// +kubebuilder:validation:XValidation:fieldPath=".service.internalTrafficPolicy",rule="self.?service.?internalTrafficPolicy.orValue(\"\") != 'Local' || (has(self.router) && self.router.enabled)",message="Local needs spec.router, without which each client must reach every member"
// +kubebuilder:validation:XValidation:fieldPath=".service.nodePort",rule="!self.?service.?nodePort.hasValue() || (has(self.router) && self.router.enabled)",message="needs spec.router, without which each member has a Service, and a node port, of its own"
// +kubebuilder:validation:XValidation:fieldPath=".clientNamespaces",rule="!has(self.clientNamespaces) || !has(self.networkPolicy)",message="cannot be combined with spec.networkPolicy: add the namespaces to its clients, with a namespaceSelector"
// +kubebuilder:validation:XValidation:fieldPath=".moveIn",rule="!has(self.moveIn) || (has(self.router) && self.router.enabled)",message="needs spec.router"
// +kubebuilder:validation:XValidation:fieldPath=".moveIn",rule="!has(self.moveIn) || has(oldSelf.moveIn)",message="is for a new cache, since this one's items may be newer than the source's; create another cache"
type MemcachedSpec struct {
	// Size is the number of members. With a router the members move the keys, warm. Without one
	// the clients do, and resizePolicy applies. Scaling in removes the highest members.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=256
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=100,xDescriptors="urn:alm:descriptor:com.tectonic.ui:podCount"
	// +optional
	Size *int32 `json:"size,omitempty"`

	// ResizePolicy is for a cache with no router, where a resize could bring back old copies of keys.
	// Flush first empties the members that have some. Keep is only for values that never change. A change
	// restarts nothing.
	// +kubebuilder:default=Flush
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1440,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:select:Flush","urn:alm:descriptor:com.tectonic.ui:select:Keep"}
	// +optional
	ResizePolicy ResizePolicy `json:"resizePolicy,omitempty"`

	// ContainerPort is the port of every member's pod and Service. It cannot
	// change after creation, because clients hash on it.
	// +kubebuilder:default=11211
	// +kubebuilder:validation:Minimum=1024
	// +kubebuilder:validation:Maximum=65535
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot change after creation, because clients hash on it; create another cache"
	// +kubebuilder:validation:XValidation:rule="self < 9150 || self > 9152",message="ports 9150 to 9152 are taken by metrics and handover"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1140,displayName="Port",xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	ContainerPort int32 `json:"containerPort,omitempty"`

	// Memory is each member's room for items, from 2Mi to 4Ti, rounded down to
	// whole mebibytes. The container gets more than this: see resources.
	// +kubebuilder:default="64Mi"
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 2097152 && self <= 4398046511104 : isQuantity(self) && !quantity(self).isLessThan(quantity('2Mi')) && !quantity(self).isGreaterThan(quantity('4Ti'))",message="must be from 2Mi to 4Ti; write mebibytes as 64Mi and gibibytes as 1Gi, since a bare 64 is bytes, 512m is thousandths of a byte, and MB and GB are no units here"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=200,xDescriptors="urn:alm:descriptor:com.tectonic.ui:text"
	// +optional
	Memory *resource.Quantity `json:"memory,omitempty"`

	// MaxConnections is the number of clients that each member, or each router, can hold at
	// once. The node's limit on open files must allow it.
	// +kubebuilder:default=1024
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1100,xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	MaxConnections int32 `json:"maxConnections,omitempty"`

	// Threads is the number of memcached's worker threads, and the most event loops that its relay runs.
	// +kubebuilder:default=4
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=256
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1120,xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	Threads int32 `json:"threads,omitempty"`

	// MaxItemSize bounds one item: its value, its key and some 60 bytes more.
	// It is a multiple of 512Ki, at most 1Gi and at most half of memory.
	// +kubebuilder:default="1Mi"
	// +kubebuilder:validation:XValidation:rule="(type(self) == int || isQuantity(self)) && [(type(self) == int ? self : int(quantity(self).asApproximateFloat() + 0.5))].all(n, n >= 524288 && n <= 1073741824 && n % 524288 == 0)",message="must be a multiple of 512Ki from 512Ki to 1Gi, or memcached does not start; write mebibytes as 2Mi"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1110,xDescriptors="urn:alm:descriptor:com.tectonic.ui:text"
	// +optional
	MaxItemSize *resource.Quantity `json:"maxItemSize,omitempty"`

	// ExtraArgs are tuning flags for memcached, such as ["-R", "50"] or
	// ["-o track_sizes"]. Only flags with which it is sure to start are accepted,
	// in their short or long form: -v, -vv, -vvv, -A, -C, -F, -M, -W, -X, -r, -D,
	// -R, -b, -f (1.05 to 2), -n (48 to 999), -B (auto or ascii), and -o with
	// modern, track_sizes, no_hashexpand; maxconns_fast, lru_crawler,
	// lru_maintainer, slab_reassign and slab_automove, or their no_ forms;
	// slab_automove_window (3 to 999), slab_automove_ratio, slab_automove_freeratio
	// and ext_max_frag (between 0 and 1), lru_crawler_sleep, lru_crawler_tocrawl,
	// hashpower (16 to 29), hash_algorithm, hot_lru_pct and warm_lru_pct (1 to 40),
	// hot_max_factor, warm_max_factor, temporary_ttl, idle_timeout,
	// watcher_logbuf_size and worker_logbuf_size (64 to 256), ext_item_size,
	// ext_item_age, ext_low_ttl, ext_recache_rate, ext_compact_under,
	// ext_drop_under, ext_max_sleep, ext_threads (1 to 16) or ext_drop_unread.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=256
	// +kubebuilder:validation:items:XValidation:rule="!self.matches('(^|[[:space:]])(-[mctIp]|--(memory-limit|conn-limit|threads|max-item-size|port))|read_buf_mem_limit')",message="the operator sets this flag: use spec.memory (-m), maxConnections (-c, read_buf_mem_limit), threads (-t), maxItemSize (-I) or containerPort (-p)"
	// +kubebuilder:validation:items:XValidation:rule="!self.matches('(^|[[:space:]])(-[SYZ]|--(enable-sasl|auth-file|enable-ssl))|ssl_|ext_(path|page_size|wbuf_size)')",message="the operator sets this up: use spec.auth (-S, -Y), spec.tls (-Z, ssl_*) or spec.extstore (ext_path and its sizes)"
	// +kubebuilder:validation:items:XValidation:rule="!self.matches('(^|[[:space:]])(-[lUsadu]|--(listen(=| |$)|udp-port|unix-|daemon|user))')",message="the operator decides where memcached listens and how it runs: remove -l, -U, -s, -a, -d and -u"
	// +listType=atomic
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	ExtraArgs []string `json:"extraArgs,omitempty"`

	// Image is memcached's image. Its entrypoint must take memcached's flags.
	// It must be 1.6.0 or later, and 1.6.18 or later to hand over warm.
	// The default is the official image that this operator was released with.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:text","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	Image Image `json:"image,omitempty"`

	// ImagePullPolicy applies to the containers that the operator adds.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:imagePullPolicy","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`

	// ImagePullSecrets name the Secrets with which images are pulled.
	// +listType=atomic
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`

	// Resources of the memcached container. What you leave out is derived, to hold a full cache and its
	// clients' buffers.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1130,xDescriptors="urn:alm:descriptor:com.tectonic.ui:resourceRequirements"
	// +optional
	Resources Resources `json:"resources,omitzero"`

	// LivenessProbe restarts a memcached that hangs. It is on by default, unless image names another than the
	// official one, which may have no shell.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	LivenessProbe *LivenessProbe `json:"livenessProbe,omitempty"`

	// MinReadySeconds is the wait between two members in a rollout, in which
	// the replaced one fills up again. A change restarts nothing.
	// +kubebuilder:default=60
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=86400
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1400,xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	MinReadySeconds *int32 `json:"minReadySeconds,omitempty"`

	// Paused stops rollouts, scaling and repairs, but not failovers or the status. A change restarts
	// nothing.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1430,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +optional
	Paused bool `json:"paused,omitempty"`

	// UpdatePolicy is for an upgraded operator's newer pod template. Manual waits for acceptUpdate, or a
	// change that replaces the pods. Automatic rolls it out. Warm and routed caches take a required update
	// under either.
	// +kubebuilder:default=Manual
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1410,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:select:Manual","urn:alm:descriptor:com.tectonic.ui:select:Automatic"}
	// +optional
	UpdatePolicy UpdatePolicy `json:"updatePolicy,omitempty"`

	// AcceptUpdate takes one update: set it to status.availableUpdate. Any other
	// value does nothing. Removing it during that rollout goes back.
	// +kubebuilder:validation:MaxLength=63
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1420,xDescriptors="urn:alm:descriptor:com.tectonic.ui:text"
	// +optional
	AcceptUpdate string `json:"acceptUpdate,omitempty"`

	// AcceptEmptyCache lets one change of router.enabled empty the cache: set it to
	// status.routerChange.token. Any other value does nothing.
	// +kubebuilder:validation:MaxLength=63
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1425,xDescriptors="urn:alm:descriptor:com.tectonic.ui:text"
	// +optional
	AcceptEmptyCache string `json:"acceptEmptyCache,omitempty"`

	// WarmHandover copies a member's items to its replacement pod.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=300
	// +optional
	WarmHandover *WarmHandover `json:"warmHandover,omitempty"`

	// Router gives the cache one address, behind which members move keys warm when size changes.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=350
	// +optional
	Router *Router `json:"router,omitempty"`

	// MoveIn has a new cache with a router take over from another memcached, with its items.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1500
	// +optional
	MoveIn *MoveIn `json:"moveIn,omitempty"`

	// Autoscaling lets the cache size itself between size and memory, as the floor, and a
	// ceiling. Adding it replaces the members, warm, as does a change of the chosen memory. Once it is
	// removed, the cache goes back to the floor when its items fit there.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=400
	// +optional
	Autoscaling *Autoscaling `json:"autoscaling,omitempty"`

	// TLS encrypts clients' connections, on containerPort. {} is enough.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=600,displayName="TLS"
	// +optional
	TLS *TLS `json:"tls,omitempty"`

	// Auth makes clients log in with a user name and password. {} is enough.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=700,displayName="Authentication"
	// +optional
	Auth *Auth `json:"auth,omitempty"`

	// RelayResources are the resources of the relay container, which is added by
	// warmHandover, router, tls and auth. What you leave out is derived.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	RelayResources Resources `json:"relayResources,omitzero"`

	// ClientNamespaces are the namespaces, besides the cache's own, whose pods may connect. ["*"] admits
	// everybody. Without it or networkPolicy, a cache that has no login admits its own namespace only.
	// A change restarts nothing.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^([*]|[a-z0-9]([-a-z0-9]*[a-z0-9])?)$')",message="must be the name of a namespace, or '*' for all; to select namespaces by a label, use spec.networkPolicy"
	// +listType=set
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=890
	// +optional
	ClientNamespaces []string `json:"clientNamespaces,omitempty"`

	// NetworkPolicy, when present, admits only the peers that it lists.
	// A change restarts nothing.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=900
	// +optional
	NetworkPolicy *NetworkPolicy `json:"networkPolicy,omitempty"`

	// DisruptionBudget lets a drain evict one member at a time. A cache of fewer
	// than two members has none. A change restarts nothing.
	// +kubebuilder:default={}
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1300
	// +optional
	DisruptionBudget DisruptionBudget `json:"disruptionBudget,omitzero"`

	// Service shapes the Services that clients use: each member's, or the routers'. A change restarts nothing.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1200
	// +optional
	Service Service `json:"service,omitzero"`

	// CommonLabels are added to every object that the operator creates for the cache.
	// A change restarts nothing, so the pods do not get them: see podLabels.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches('^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="a key must be a name of up to 63 letters, digits, '-', '_' and '.', with an optional DNS prefix and '/'"
	// +kubebuilder:validation:XValidation:rule="!self.exists(k, k.matches('^(app[.]kubernetes[.]io/(name|instance|managed-by)$|pod-template-hash$|cache[.]example[.]com/)'))",message="app.kubernetes.io/name, instance and managed-by, pod-template-hash and cache.example.com/* are set for you, and select the pods"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	CommonLabels map[string]LabelValue `json:"commonLabels,omitempty"`

	// CommonAnnotations are added to the same objects. A change restarts nothing.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	CommonAnnotations Annotations `json:"commonAnnotations,omitempty"`

	// Extstore adds a disk tier, which takes the values that memory has no room for.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1000,displayName="Disk Tier (extstore)"
	// +optional
	Extstore *Extstore `json:"extstore,omitempty"`

	// Monitoring adds the Prometheus exporter to each pod.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=800
	// +optional
	Monitoring *Monitoring `json:"monitoring,omitempty"`

	PodOptions `json:",inline"`
}

// UpdatePolicy says when a cache takes an upgraded operator's pod template.
//
// +kubebuilder:validation:Enum=Manual;Automatic
type UpdatePolicy string

// The update policies.
const (
	UpdateManual    UpdatePolicy = "Manual"
	UpdateAutomatic UpdatePolicy = "Automatic"
)
