// Package traffic is an application that reads, writes and deletes through
// gomemcache, and knows what each key should hold.
package traffic

import "example.com/memcached-operator/internal/contract/slots"

// Report is what the application felt.
type Report struct {
	// Resting keys were stored once. Busy ones were used throughout.
	Resting, Busy Keys
	// LostSlots has the slots of the resting keys that were lost.
	LostSlots slots.Set
	// Reads counts the reads of keys that had a value, and Hits those that got it.
	Reads, Hits int
	// Errors counts failed requests, and WorstConnection those of one client with one member.
	Errors, WorstConnection int
	// Failures are the first errors.
	Failures []string
	// Wrong describes the first replies that were neither the latest value nor a miss.
	Wrong []string
}

// Keys counts live keys by their fate.
type Keys struct{ Kept, Lost int }

// Share is the part that was kept.
func (k Keys) Share() float64 { return float64(k.Kept) / float64(k.Kept+k.Lost) }

// HitRate is the part of Reads that were Hits.
func (r Report) HitRate() float64 { return float64(r.Hits) / float64(r.Reads) }

func (r *Report) wrong(what string) { r.Wrong = firstFew(r.Wrong, what) }

func firstFew(list []string, more ...string) []string {
	list = append(list, more...)
	return list[:min(len(list), 10)]
}

func (r *Report) add(other Report) {
	r.Busy.Kept += other.Busy.Kept
	r.Busy.Lost += other.Busy.Lost
	r.Reads += other.Reads
	r.Hits += other.Hits
	r.Errors += other.Errors
	r.WorstConnection = max(r.WorstConnection, other.WorstConnection)
	r.Failures, r.Wrong = firstFew(r.Failures, other.Failures...), firstFew(r.Wrong, other.Wrong...)
}
