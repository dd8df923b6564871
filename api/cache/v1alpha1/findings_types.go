package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Finding is one thing that is wrong with a cache, or worth knowing.
type Finding struct {
	// Reason is one word.
	Reason string `json:"reason"`

	// Message has the figure, and what to do.
	Message string `json:"message"`
}

// Traffic is a sample of what a cache's clients asked for, and got. It holds no keys.
type Traffic struct {
	// Time is when the sample ended.
	Time metav1.Time `json:"time"`

	// Milliseconds is how long it took.
	Milliseconds int64 `json:"milliseconds"`

	// UsualHitPercent is the hit rate of the last half hour or so.
	// +optional
	UsualHitPercent int32 `json:"usualHitPercent,omitempty"`

	// Figures are those of the whole cache, then of each member, then of each router.
	// +listType=atomic
	// +optional
	Figures []Figures `json:"figures,omitempty"`

	// Incidents are the latest flush, and the latest run of each kind of error.
	// +listType=atomic
	// +optional
	Incidents []Incident `json:"incidents,omitempty"`
}

// The kinds of Figures.
const (
	FiguresOfCache  = "Cache"
	FiguresOfMember = "Member"
	FiguresOfRouter = "Router"
)

// Figures count what happened during a sample.
type Figures struct {
	// Kind is Cache, Member or Router.
	Kind string `json:"kind"`

	// Name is that of the cache, the member, or the router's pod.
	Name string `json:"name"`

	// Error says why there are no figures.
	// +optional
	Error string `json:"error,omitempty"`

	// Reads counts the keys that were asked for.
	// +optional
	Reads int64 `json:"reads,omitempty"`

	// Hits counts those that were found.
	// +optional
	Hits int64 `json:"hits,omitempty"`

	// Writes counts the requests that change an item.
	// +optional
	Writes int64 `json:"writes,omitempty"`

	// Errors counts failed requests and refused clients, by cause.
	// +optional
	Errors map[string]int64 `json:"errors,omitempty"`

	// P50Microseconds is the median latency, which only routers measure.
	// +optional
	P50Microseconds int64 `json:"p50Microseconds,omitempty"`

	// P99Microseconds is the latency that 1% of the requests exceeded.
	// +optional
	P99Microseconds int64 `json:"p99Microseconds,omitempty"`

	// ThrottledPercent is how often the relay or router ran into its CPU limit.
	// +optional
	ThrottledPercent int32 `json:"throttledPercent,omitempty"`

	// Connections are those that clients have open.
	// +optional
	Connections int64 `json:"connections,omitempty"`

	// Items are those in memory.
	// +optional
	Items int64 `json:"items,omitempty"`

	// UsedBytes is the memory that they take.
	// +optional
	UsedBytes int64 `json:"usedBytes,omitempty"`

	// LimitBytes is the room for them.
	// +optional
	LimitBytes int64 `json:"limitBytes,omitempty"`

	// Evictions counts the items that were removed for room.
	// +optional
	Evictions int64 `json:"evictions,omitempty"`

	// EvictedAgeSeconds is how long they had gone unused.
	// +optional
	EvictedAgeSeconds int64 `json:"evictedAgeSeconds,omitempty"`

	// EvictedUnreadPercent of them were never read.
	// +optional
	EvictedUnreadPercent int32 `json:"evictedUnreadPercent,omitempty"`

	// UptimeSeconds is for how long the process had run. The cache has the least of its members'.
	// +optional
	UptimeSeconds int64 `json:"uptimeSeconds,omitempty"`
}

// Incident is a run of flushes, or of errors of one cause, with no pause of five minutes.
type Incident struct {
	// Cause is Flush, or one of the causes of errors.
	Cause string `json:"cause"`

	// Count is how many there were.
	Count int64 `json:"count"`

	// Since is when the first was seen.
	Since metav1.Time `json:"since"`

	// Last is when the latest was.
	Last metav1.Time `json:"last"`

	// Pod saw the latest.
	Pod string `json:"pod"`

	// Client sent the latest flush, if that is known.
	// +optional
	Client string `json:"client,omitempty"`
}

// The reasons of findings, which can also have a condition's reason.
const (
	// ReasonCertificateInvalid means that clients cannot verify the certificate.
	ReasonCertificateInvalid = "CertificateInvalid"
	// ReasonHandshakesFailed means that clients fail their TLS handshakes. It is also an Event's.
	ReasonHandshakesFailed = "HandshakesFailed"
	// ReasonLoginsRefused means that clients have a wrong login, or none. It is also an Event's.
	ReasonLoginsRefused = "LoginsRefused"
	// ReasonConnectionLimit means that clients are at spec.maxConnections, or near it. It is also an Event's.
	ReasonConnectionLimit = "ConnectionLimit"
	// ReasonRequestsFailed means that requests got an error, or no member's answer.
	ReasonRequestsFailed = "RequestsFailed"
	// ReasonRequestsRejected means that a router was sent requests that are malformed, or that it does not support.
	ReasonRequestsRejected = "RequestsRejected"
	// ReasonValuesTooLarge means that values were larger than spec.maxItemSize.
	ReasonValuesTooLarge = "ValuesTooLarge"
	// ReasonThrottled means that a router or a relay runs into its CPU limit.
	ReasonThrottled = "Throttled"
	// ReasonFlushed means that a client has emptied the cache. It is also an Event's.
	ReasonFlushed = "Flushed"
	// ReasonColdMember means that a member has started empty, and still misses.
	ReasonColdMember = "ColdMember"
	// ReasonSlowMember means that one member answers much later than the rest.
	ReasonSlowMember = "SlowMember"
	// ReasonSlow means that the whole cache answers late.
	ReasonSlow = "Slow"
	// ReasonPrefixMisses means that the keys of one prefix are read, and never found. Only kubectl memcached can tell.
	ReasonPrefixMisses = "PrefixMisses"
	// ReasonLowHitRate means that most reads miss, or many more than usual.
	ReasonLowHitRate = "LowHitRate"
	// ReasonAutoscalingHeld means that the autoscaler cannot take the step that it wants.
	ReasonAutoscalingHeld = "AutoscalingHeld"
	// ReasonEvictingEarly means that unused items last less than an hour, or than retentionSeconds.
	ReasonEvictingEarly = "EvictingEarly"
	// ReasonUnprotected means that the condition Protected is false.
	ReasonUnprotected = "Unprotected"
	// ReasonCopiesLag means that the second copies are behind.
	ReasonCopiesLag = "CopiesLag"
	// ReasonNoAnswer means that some pod gives no figures.
	ReasonNoAnswer = "NoAnswer"
	// ReasonNotObserved means that the operator has not reported on the latest spec, or of late.
	ReasonNotObserved = "NotObserved"
	// ReasonNoMembers means that spec.size is 0.
	ReasonNoMembers = "NoMembers"
	// ReasonOversized means that most of the memory has been unused for a day.
	ReasonOversized = "Oversized"
)
