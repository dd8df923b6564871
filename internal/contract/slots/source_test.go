package slots_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
)

func TestFormat2WithASourceStillOpens(t *testing.T) {
	record, stored := fixture(t, "format2-source")

	assert.Equal(t, slots.Source{Address: "old.shop.svc:11211", ServerName: "old", Login: true, Phase: slots.Copying, Since: 9}, record.Source)
	assert.Equal(t, stored, record.Marshal())
}

func TestOnlySlotsFromBeforeTheCopyAreForwarded(t *testing.T) {
	record, _ := fixture(t, "format2-source")
	assert.True(t, record.Forwards(0, slots.All()))
	assert.False(t, record.Forwards(1, record.Moving()), "a move's target")

	record, _ = record.GiveUp()
	record, assigned := record.Balance(1)
	require.True(t, assigned)

	assert.True(t, record.Forwards(0, set("0-511")))
	assert.False(t, record.Forwards(0, slots.All()), "slots that have come back")
}

func TestRecordWithAnImpossibleSourceIsRefused(t *testing.T) {
	for name, change := range map[string]func(*slots.Record){
		"no address":    func(r *slots.Record) { r.Source.Address = "" },
		"unknown phase": func(r *slots.Record) { r.Source.Phase = "Later" },
		"no start":      func(r *slots.Record) { r.Source.Since = 0 },
		"later start":   func(r *slots.Record) { r.Source.Since = r.Epoch + 1 },
		"replicas":      func(r *slots.Record) { r.Replicas = []slots.Replica{{Ordinal: 1, Slots: set("0-9"), Epoch: 8}} },
	} {
		record, _ := fixture(t, "format2-source")
		change(&record)
		_, err := slots.Parse(record.Marshal())
		assert.ErrorContains(t, err, "source", name)
	}
}
