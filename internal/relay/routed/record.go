package routed

import (
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"slices"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/ownership"
)

// TakeRecord answers the operator's POST of a sealed record.
func (m *Member) TakeRecord(w http.ResponseWriter, r *http.Request) {
	sealed, err := io.ReadAll(http.MaxBytesReader(w, r.Body, slots.MaxSealed))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else if err := m.takeRecord(sealed); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
	} else {
		w.WriteHeader(http.StatusNoContent)
	}
}

func (m *Member) takeRecord(sealed []byte) error {
	defer m.lockRecord()()
	record, err := m.open(sealed)
	if err != nil || m.current().ID == "" {
		return err
	}
	if err := m.adopt(record); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.challenge = rand.Text()
	return nil
}

// open notes where the record has this pod's ordinal, which is all that a relay with no ID takes from it.
func (m *Member) open(sealed []byte) (slots.Record, error) {
	key := m.cache.Key()
	m.mu.Lock()
	defer m.mu.Unlock()
	record, err := slots.Open(sealed, key, m.challenge)
	if err == nil {
		m.hint = hintOf(record, m.config.Ordinal)
	}
	return record, err
}

// offer takes a record from another member, if it is a later one of the same identity.
func (m *Member) offer(record slots.Record) {
	defer m.lockRecord()()
	own := m.current().Record
	if record.Identity != own.Identity || record.Epoch <= own.Epoch {
		return
	}
	if err := m.adopt(record); err != nil {
		m.log.Warn("cannot adopt another member's record", "error", err)
	}
}

// lockRecord keeps the ID and the record as they are, until unlock is called. It comes before mu.
func (m *Member) lockRecord() (unlock func()) {
	m.adopting <- struct{}{}
	return func() { <-m.adopting }
}

// adopt needs lockRecord.
func (m *Member) adopt(record slots.Record) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	before, leased := m.state, m.Leased()
	if before.Record.Format > record.Format && before.Record.Identity == record.Identity {
		return errors.New("the relay already has a record of a later format")
	}
	state, err := before.Adopt(record)
	if err != nil {
		return err
	}
	// The slots come first, so that no lease under this record covers one that it takes away.
	m.become(state)
	m.quorum.Adopt(record)
	m.log.Info("adopted a record", "epoch", record.Epoch, "members", len(record.Members), "slots", state.Serving.Len(), "moves", len(record.Moves))
	m.noteAdoption(before, leased)
	nudge(m.rework)
	m.changed()
	return nil
}

// noteAdoption deals with what a record has done to the members. leased is whether this one had its lease until then. It needs mu.
func (m *Member) noteAdoption(before ownership.State, leased bool) {
	record := m.state.Record
	m.hint = hintOf(record, m.config.Ordinal)
	m.tasks.abandon(record.Has)
	if failedOver(before.Record, record) {
		m.progress.failovers.Add(1)
	}
	if before.Named() && !m.state.Named() {
		m.log.Warn("this pod is a member no more", "id", m.state.ID)
		m.probation.end(failed(before.Record, record, m.config.Ordinal, leased))
	}
	if m.wasNamed && !m.state.Named() && !record.Awaits(m.state.ID) {
		// The ID ends at once, so that the operator cannot name it again.
		m.begin("")
	}
}

// failed reports whether a member that a record has left out still had work, unlike one that is surplus or whose record was lost.
// A newcomer that never got its lease has failed too: it counts toward the majority, so it can cost the others theirs each time that it joins.
func failed(before, after slots.Record, ordinal int, leased bool) bool {
	work := before.Owned(ordinal).Union(before.Arriving(ordinal)).Union(before.Replicated(ordinal))
	return before.Identity == after.Identity && (!work.Empty() || !leased)
}

// failedOver reports whether a member has been dropped with slots of its own. The record that did so may have been missed.
func failedOver(before, after slots.Record) bool {
	return before.Identity == after.Identity && slices.ContainsFunc(before.Members, func(member slots.Member) bool {
		return !after.Names(member.ID) && !before.Owned(member.Ordinal).Minus(before.Moving()).Empty()
	})
}
