package warm

import (
	"net"
	"net/netip"
	"time"

	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/relay/lease"
	"example.com/memcached-operator/internal/relay/step"
)

// Config places a relay among the pods of its member.
type Config struct {
	// Listener takes calls from the member's other pods, which reach it at Self.
	Listener  net.Listener
	Self      netip.AddrPort
	Directory Directory
	Dial      peer.Dialer
	// KeyFile and MemberID make the identity that the member's pods share.
	KeyFile, MemberID string
	// SpoolDir is on disk, and outlives the relay's process but not its pod.
	SpoolDir string
	// GracePeriod is the time from SIGTERM until the pod is killed.
	GracePeriod time.Duration
	// Linger is how long a terminating relay forwards to its successor.
	Linger time.Duration
	Timing Timing
	// Keeper and Lease are nil unless the cache has routers. The relay then serves under that Lease, and not under one from DNS.
	Keeper Keeper
	Lease  *lease.Lease
	// OnStep and Now are for tests that inject a fault or move the lease's clock. Both may be nil.
	OnStep step.Hook
	Now    func() time.Time
}

// Timing is what a relay assumes about the speed of the world.
type Timing struct {
	// Survey is the pause between two looks at the member's other pods.
	Survey time.Duration
	// Call bounds a DNS lookup, and a call up to its answer.
	Call time.Duration
	// DNSLag is more than the age of any DNS answer.
	DNSLag time.Duration
	// Lease is how long one renewal of the lease lasts.
	Lease time.Duration
	// Vanish is how long a pod that is deleted by force may go on serving after DNS has dropped it.
	Vanish time.Duration
	// Hung is how long memcached may leave a request unanswered.
	Hung time.Duration
	// Stall is how long a handover may make no progress.
	Stall time.Duration
	// SlowClient is how long a client may hold a handover up.
	SlowClient time.Duration
	// Stuck is how long a relay with no way to authority stays unready.
	Stuck time.Duration
	// Abandon is how long a terminating holder waits for a pod that DNS lists to
	// start its relay. It bounds the life of a holder that is cut off.
	Abandon time.Duration
	// Exit is the end of the grace period that is kept for closing down.
	Exit time.Duration
}

// ClusterTiming suits a cluster.
var ClusterTiming = Timing{
	Survey:     250 * time.Millisecond,
	Call:       2 * time.Second,
	DNSLag:     timing.DNSLag,
	Lease:      timing.Lease,
	Vanish:     timing.DNSLag + timing.Lease,
	Hung:       8 * time.Second,
	Stall:      10 * time.Second,
	SlowClient: 2 * time.Second,
	Stuck:      10 * time.Second,
	Abandon:    2 * time.Minute,
	Exit:       5 * time.Second,
}
