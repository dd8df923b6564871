package slots

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/timing"
)

// An ID names one life of a member. A relay draws it when it starts empty, and a handover passes it on with the items.
type ID string

// A Member may be a primary or a replica, and grants the others their leases.
type Member struct {
	Ordinal int `json:"ordinal"`
	ID      ID  `json:"id"`
	// Address is that of the pod that had the ID when the operator last looked. It is a hint, and proves nothing.
	Address netip.Addr `json:"address,omitzero"`
}

// Member returns the member with an ordinal.
func (r Record) Member(ordinal int) (Member, bool) {
	at := slices.IndexFunc(r.Members, func(m Member) bool { return m.Ordinal == ordinal })
	if at < 0 {
		return Member{}, false
	}
	return r.Members[at], true
}

// Has reports whether there is a member with an ordinal. Format 1 names none, and so has them all.
func (r Record) Has(ordinal int) bool {
	_, named := r.Member(ordinal)
	return named || r.Format == FormatOfPermits
}

// Names reports whether an ID is a member's.
func (r Record) Names(id ID) bool { return hasID(r.Members, id) }

// Awaits reports whether an ID is among those that are asked to confirm the last change of members.
func (r Record) Awaits(id ID) bool { return hasID(r.Unconfirmed, id) }

func hasID(members []Member, id ID) bool {
	return slices.ContainsFunc(members, func(m Member) bool { return m.ID == id })
}

// Join adds members, which own nothing yet. It reports false under format 1, during a failover, or for an ordinal or an ID that is taken.
func (r Record) Join(joining ...Member) (Record, bool) {
	next := r.withMembers(slices.Concat(r.Members, joining))
	if len(joining) == 0 || r.Format == FormatOfPermits || r.FailingOver() || validateMembers(next.Members) != nil {
		return r, false
	}
	return next, true
}

// Drop takes members out. It is safe whether or not they still run, since their slots get a new primary only
// after Confirm. It reports false until the last change is confirmed.
//
// While the record has Permits, they must have ended, and no pod of their ordinals may be left that serves by format 1.
func (r Record) Drop(ids ...ID) (Record, bool) {
	staying := slices.DeleteFunc(slices.Clone(r.Members), func(m Member) bool { return slices.Contains(ids, m.ID) })
	if len(staying) == len(r.Members) || len(r.Unconfirmed) > 0 {
		return r, false
	}
	next := r.withMembers(staying)
	next.unreplicate(func(replica Replica) Set { return only(All(), !next.Has(replica.Ordinal)) })
	return next, true
}

func (r Record) withMembers(members []Member) Record {
	next := r.next(0)
	next.Members = slices.SortedFunc(slices.Values(members), func(a, b Member) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	next.Generation, next.Unconfirmed = next.Epoch, r.Members
	return next
}

// Readdress notes where a handover has taken a member, and reports whether that is news.
func (r Record) Readdress(id ID, address netip.Addr) (Record, bool) {
	at := slices.IndexFunc(r.Members, func(m Member) bool { return m.ID == id && m.Address != address })
	if at < 0 {
		return r, false
	}
	next := r.next(0)
	next.Members = slices.Clone(r.Members)
	next.Members[at].Address = address
	return next, true
}

// WithSilence changes SilenceSeconds, and reports whether that is a change.
func (r Record) WithSilence(seconds int) (Record, bool) {
	if r.Format == FormatOfPermits || r.SilenceSeconds == seconds || seconds < 0 || seconds > maxSilenceSeconds {
		return r, false
	}
	next := r.next(0)
	next.SilenceSeconds, next.LongestSilenceSeconds = seconds, 0
	if r.LongestSilence() > next.Silence() {
		next.LongestSilenceSeconds = int(r.LongestSilence() / time.Second)
	}
	return next, true
}

// Silence is how long a member may go unheard.
func (r Record) Silence() time.Duration {
	return cmp.Or(time.Duration(r.SilenceSeconds)*time.Second, timing.Silence)
}

// LongestSilence is the longest for which a member may have a lease: one that is cut off does not hear of a shorter time.
func (r Record) LongestSilence() time.Duration {
	return max(r.Silence(), time.Duration(r.LongestSilenceSeconds)*time.Second)
}

// Upgrade turns format 1 into format 2, with the same identity and owners. The members must be the relays that
// serve by this record, and no pod of release 0.2.0 may be left. It reports false during a move, or if an owner is missing.
func (r Record) Upgrade(members ...Member) (Record, bool) {
	if r.Format != FormatOfPermits || len(r.Moves) > 0 {
		return r, false
	}
	next := r.withMembers(members)
	next.Format, next.Permits = Format, true
	if owned := All().Minus(r.Unowned()); !owned.Empty() {
		next.Terms = []Term{{Slots: owned, Epoch: next.Epoch}}
	}
	if next.FailingOver() || validateMembers(next.Members) != nil {
		return r, false
	}
	return next, true
}

// NeedsPermits reports whether a member needs a lease from DNS to serve by this record.
func (r Record) NeedsPermits() bool { return r.Format == FormatOfPermits || r.Permits }

// EndPermits frees the cache of DNS. Every member must have reported, under this generation, that it is not Carrying:
// nobody has granted the lease that it carries over from format 1, so nobody would wait for its end.
func (r Record) EndPermits() (Record, bool) {
	if !r.Permits {
		return r, false
	}
	next := r.next(0)
	next.Permits = false
	return next, true
}
