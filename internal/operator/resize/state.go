// Package resize plans the record of a cache with a router: who is a member, which slots each owns and
// replicates, and which move next. It reads and writes nothing, and leaves failed members to package failover.
package resize

import (
	"net/netip"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
)

// State is all that a plan rests on.
type State struct {
	// Record is the stored one, unless Lost says why there is none to trust.
	Record slots.Record
	Lost   string
	// Identity is a random one, for a record that has to start again.
	Identity string
	// Size is the number of members that the cache should have.
	Size int
	// Copies is how many it should keep of each item. Zero means 1.
	Copies int
	// SilenceSeconds is what the record should have.
	SilenceSeconds int
	// Legacy says that the cache has, or may yet get, a pod of release 0.2.0, which reads only format 1.
	Legacy bool
	// Vanished says that some pod was deleted by force so lately that it may still run.
	Vanished bool
	// MayEvict lets a change go on although the items do not fit.
	MayEvict bool
	// Source is the memcached to take over from, in the phase Forwarding or Switched, or zero.
	Source slots.Source
	// SourceBehind says that an earlier record may have kept writes from that source.
	SourceBehind bool
	// FailingFor is how long each plan has been Failing.
	FailingFor time.Duration
	// Members has each that Size or Needed asks for, by ordinal, and then any other that still has a pod.
	Members []Member
}

// Member is one member as observed.
type Member struct {
	Ordinal int
	// Deployed says that it has a Deployment, and so that pods may yet come.
	Deployed bool
	// HasPods says that it has a pod which has not ended, and Running that one of them has an address.
	HasPods, Running bool
	// Reports come from those of its relays that have its authority, or an ID.
	Reports []report.Slots
	// Pods has the pod behind each ID in Reports.
	Pods map[slots.ID]Pod
	// Unaccounted says that a pod of it may have an ID, and yet has no report here: it is silent, is being handed one, or has just vanished.
	Unaccounted bool
	// Steady says that the relay with its authority takes writes, and is not about to be replaced.
	Steady bool
	// Stuck says that it has been down for longer than anything should wait for it.
	Stuck bool
	// Blocked says that its pod is known not to start.
	Blocked bool
	// BackingOff says that it has been late as a replica too often to be named again yet.
	BackingOff bool
}

// Pod is where a relay runs. Node and Zone are empty if they are not known.
type Pod struct {
	Address     netip.Addr
	Node, Zone  string
	Terminating bool
	// MayStandBy says that it replaces a pod on a lost node, which may yet come back and be a better place for it.
	MayStandBy bool
}

// latest gives the newest report, under the record's identity, of the relay that the record means by this member, or the zero value.
func (m Member) latest(record slots.Record) (newest report.Slots) {
	named, _ := record.Member(m.Ordinal)
	for _, r := range m.Reports {
		meant := record.Format == slots.FormatOfPermits || r.Membership != nil && r.Membership.ID == named.ID
		if meant && r.Identity == record.Identity && r.Epoch >= newest.Epoch {
			newest = r
		}
	}
	return newest
}

// pod gives the pod that has the ID which the record names.
func (m Member) pod(record slots.Record) Pod {
	named, _ := record.Member(m.Ordinal)
	return m.Pods[named.ID]
}

// expected says that a member which is not in the record is worth waiting for.
func (m Member) expected() bool { return !m.Stuck && !m.Blocked }

// follows says that no pod of the member can be serving under an earlier record than this one.
func (m Member) follows(record slots.Record) bool {
	other := func(r report.Slots) bool { return r.Identity != record.Identity || r.Epoch < record.Epoch }
	return !m.Running || len(m.Reports) > 0 && !slices.ContainsFunc(m.Reports, other)
}

// serves says that the member has this very record, and serves the slots that it has in it.
func (m Member) serves(record slots.Record) bool {
	return m.latest(record).Epoch == record.Epoch && m.servesItsSlots(record)
}

// servesItsSlots is true too of a member that has yet to hear of a change which is nothing to its clients.
func (m Member) servesItsSlots(record slots.Record) bool {
	r := m.latest(record)
	return r.Epoch > 0 && r.Serving == record.Owned(m.Ordinal)
}

// dead says that the member has no items left to move, or none that are worth a longer wait.
func (m Member) dead() bool {
	return !m.Deployed || len(m.Reports) == 0 && (!m.Running || m.Stuck)
}

// Destination is the number of members that will own slots once the record's moves have ended.
func Destination(record slots.Record) (members int) {
	for ordinal := range record.Ordinals() {
		if !destined(record, ordinal).Empty() {
			members = ordinal + 1
		}
	}
	return members
}

// Needed is one more than the highest ordinal that the record has a use for. A member that
// has left is needed until that is confirmed, since it may be among those that have to confirm it.
func Needed(record slots.Record) int {
	needed := record.Ordinals()
	for _, member := range slices.Concat(record.Members, record.Unconfirmed) {
		needed = max(needed, member.Ordinal+1)
	}
	return needed
}

// destined returns the slots that a member will own once the record's moves have ended.
func destined(record slots.Record, ordinal int) slots.Set {
	return record.Owned(ordinal).Minus(record.Moving()).Union(record.Arriving(ordinal))
}

func (s State) first(match func(Member) bool) *Member {
	if at := slices.IndexFunc(s.Members, match); at >= 0 {
		return &s.Members[at]
	}
	return nil
}

func (s State) where(match func(Member) bool) []Member {
	return slices.DeleteFunc(slices.Clone(s.Members), func(m Member) bool { return !match(m) })
}
