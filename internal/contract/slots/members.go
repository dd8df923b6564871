package slots

import (
	"cmp"
	"net/netip"
	"slices"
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

// Join adds members, which own nothing yet. Each must have said, under this generation, that it is no member:
// one that has missed its own drop still has old items. It reports false during a failover, or for an ordinal that is taken.
func (r Record) Join(joining ...Member) (Record, bool) {
	taken := func(m Member) bool { return r.Has(m.Ordinal) || r.Names(m.ID) }
	if len(joining) == 0 || r.FailingOver() || slices.ContainsFunc(joining, taken) {
		return r, false
	}
	return r.withMembers(slices.Concat(r.Members, joining)), true
}

// Drop takes members out. It is safe whether or not they still run, since their slots get a new primary only
// after Confirm. While the record has Permits, they must have ended. It reports false until the last change is confirmed.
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
	if r.Format == FormatOfPermits || r.SilenceSeconds == seconds {
		return r, false
	}
	next := r.next(0)
	next.SilenceSeconds = seconds
	return next, true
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
	if next.FailingOver() {
		return r, false
	}
	return next, true
}

// EndPermits frees the cache of DNS. Every member must have reported a lease from the others under format 2.
func (r Record) EndPermits() (Record, bool) {
	if !r.Permits {
		return r, false
	}
	next := r.next(0)
	next.Permits = false
	return next, true
}
