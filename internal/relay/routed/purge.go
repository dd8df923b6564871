package routed

import (
	"cmp"
	"context"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/keylog"
	"example.com/memcached-operator/internal/relay/memcached"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/step"
)

// purgeSpoolLimit is the disk that the keys of one purge may take.
const purgeSpoolLimit = 4 << 30

// purgeable is the state, without the dirty slots whose items must stay for now.
func (m *Member) purgeable() ownership.State {
	state := m.current()
	state.Dirty = state.Dirty.Minus(m.keptForTargets())
	return state
}

// purge removes the items of the dirty slots. They take memory, and would be old values if the slots came back.
func (m *Member) purge(ctx context.Context) error {
	ctx, endTask, ok := m.tasks.begin(ctx, purging)
	if !ok {
		return errNotNow
	}
	defer endTask()
	dirty := m.purgeable().Dirty
	m.onStep.Reach(step.Purging)
	select {
	case <-m.Proxy().Settle(): // A write that began while the slots were served must not come after the purge.
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	// The last round is the proof that nothing is left.
	found, err := m.removeListed(ctx, &dirty)
	for found && err == nil {
		found, err = m.removeListed(ctx, &dirty)
	}
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	m.apply(func(s ownership.State) (ownership.State, bool) { return s.Purged(dirty), true })
	m.log.Info("purged slots", "slots", dirty.Len())
	return nil
}

func (m *Member) removeListed(ctx context.Context, dirty *slots.Set) (found bool, err error) {
	keys := keylog.New(m.spoolDir, purgeSpoolLimit)
	defer keys.Close()
	err = m.backend.List(ctx, func(entry *memcached.Entry) error {
		if dirty.Has(slots.Of(entry.Key)) {
			return keys.Add(entry.Key)
		}
		return nil
	})
	if err != nil || keys.Len() == 0 {
		return false, err
	}
	return true, m.backend.Remove(ctx, keys.Range(0, keys.Len()))
}
