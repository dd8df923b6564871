package failover

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
)

// recent is how many failovers a Log keeps. The leader tells of each, and may have been away for several.
const recent = 4

// A Log has a cache's failovers. It is stored beside the record, by the same conditional
// write, so each failover is in it once, whichever pod of the operator made each step.
type Log struct {
	// Recent ends with the latest.
	Recent []Failover      `json:"recent,omitempty"`
	Totals map[Cause]Total `json:"totals,omitempty"`
}

// A Failover lasts from the fault until every slot has a primary again.
type Failover struct {
	// Number counts from 1.
	Number int64 `json:"number"`
	// Ordinals are those of the dropped members. Cause and Detail are those of the first.
	Ordinals []int  `json:"ordinals"`
	Cause    Cause  `json:"cause"`
	Detail   string `json:"detail,omitempty"`
	// Epoch is that of the record that dropped the first.
	Epoch uint64    `json:"epoch"`
	Began time.Time `json:"began"`
	// Ended is zero while writes are away.
	Ended time.Time `json:"ended,omitzero"`
	// Slots were without a primary. Emptied are those of them that had no replica to promote.
	Slots   slots.Set `json:"slots"`
	Emptied slots.Set `json:"emptied,omitzero"`
}

// A Total counts the failovers that have begun, and the time that those which have ended took.
type Total struct {
	Count   int64   `json:"count"`
	Seconds float64 `json:"seconds"`
}

// Duration is how long writes were away. Two pods' clocks may have a part in it.
func (f Failover) Duration() time.Duration { return max(f.Ended.Sub(f.Began), 0) }

// ParseLog reads the stored form. A damaged log starts again, since no decision rests on it.
func ParseLog(text string) (log Log) {
	if json.Unmarshal([]byte(text), &log) != nil {
		return Log{}
	}
	return log
}

// Marshal returns the stored form, which is empty if there has been no failover.
func (l Log) Marshal() string {
	if len(l.Recent) == 0 {
		return ""
	}
	text, _ := json.Marshal(l) // Every field can be marshalled.
	return string(text)
}

// Last returns the latest failover, if there has been one.
func (l Log) Last() (Failover, bool) {
	if len(l.Recent) == 0 {
		return Failover{}, false
	}
	return l.Recent[len(l.Recent)-1], true
}

// Dropped notes the drop that made a record, of members that failed at the given time. One that
// leaves no slot without a primary is no failover, and one that comes during a failover is part of that.
func (l Log) Dropped(record slots.Record, dropped []Suspect, failedAt time.Time) Log {
	if len(dropped) == 0 || record.Orphaned().Empty() {
		return l
	}
	l = l.clone()
	last, found := l.Last()
	if !found || !last.Ended.IsZero() {
		first := dropped[0]
		l.Recent = append(l.Recent[max(len(l.Recent)+1-recent, 0):], Failover{
			Number: last.Number + 1, Cause: first.Cause, Detail: first.Detail, Epoch: record.Epoch, Began: stored(failedAt),
		})
		l.add(first.Cause, Total{Count: 1})
	}
	open := &l.Recent[len(l.Recent)-1]
	for _, suspect := range dropped {
		open.Ordinals = slices.Concat(open.Ordinals, []int{suspect.Ordinal})
	}
	slices.Sort(open.Ordinals)
	open.Ordinals, open.Slots = slices.Compact(open.Ordinals), open.Slots.Union(record.Orphaned())
	return l
}

// Follow ends the failover that is under way, if the record gives each of its slots a primary.
func (l Log) Follow(record slots.Record, now time.Time) Log {
	last, found := l.Last()
	if !found || !last.Ended.IsZero() || !last.Slots.Intersect(record.Orphaned().Union(record.Unowned())).Empty() {
		return l
	}
	last.Ended = stored(now)
	for _, term := range record.Terms {
		// A record that has started again has lower epochs, and no items.
		if term.Promoted == 0 && (term.Epoch > last.Epoch || record.Epoch < last.Epoch) {
			last.Emptied = last.Emptied.Union(term.Slots.Intersect(last.Slots))
		}
	}
	l = l.clone()
	l.Recent[len(l.Recent)-1] = last
	l.add(last.Cause, Total{Seconds: last.Duration().Seconds()})
	return l
}

func (l Log) clone() Log {
	totals := map[Cause]Total{}
	maps.Copy(totals, l.Totals)
	return Log{Recent: slices.Clone(l.Recent), Totals: totals}
}

func (l Log) add(cause Cause, more Total) {
	l.Totals[cause] = Total{l.Totals[cause].Count + more.Count, l.Totals[cause].Seconds + more.Seconds}
}

func stored(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }
