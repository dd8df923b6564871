package loop

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/memcached-operator/internal/contract/stats"
)

// eventsPerTick is about how many requests a loop shows to its observers between two ticks, and as many errors.
const eventsPerTick = 500

// sampling picks the requests that observers see: all of them while there are few, and otherwise some at random.
type sampling struct {
	observers []*observer
	// Errors are picked apart, so that a few are not lost among many requests that work.
	served, failed picker
}

type observer struct{ see func(*stats.Event) }

// A picker takes each request with a chance of one in stride.
type picker struct {
	stride int64
	// seen and picked count since the last tick.
	seen, picked int64
}

func (p *picker) picks() bool {
	p.seen++
	if p.picked >= 2*eventsPerTick {
		// The load has risen since the tick.
		p.stride, p.picked = 2*p.stride, eventsPerTick
	}
	if p.stride > 1 && rand.Int64N(p.stride) != 0 {
		return false
	}
	p.picked++
	return true
}

func (p *picker) tick() { *p = picker{stride: 1 + p.seen/eventsPerTick} }

func (s *sampling) tick() {
	s.served.tick()
	s.failed.tick()
}

func (s *sampling) pickerOf(outcome stats.Outcome) *picker {
	if outcome.Failed() {
		return &s.failed
	}
	return &s.served
}

// picks is all that a request costs while nobody observes.
func (s *sampling) picks(outcome stats.Outcome) bool {
	return len(s.observers) > 0 && s.pickerOf(outcome).picks()
}

// show is for a request that has just been picked.
func (s *sampling) show(e *stats.Event) {
	e.Weight = s.pickerOf(e.Outcome).stride
	for _, o := range s.observers {
		o.see(e)
	}
}

// Observe shows see a sample of the requests until ctx ends, and perhaps for a moment longer.
// It calls see in the loop's goroutine, and does not wait.
func (l *Loop) Observe(ctx context.Context, see func(*stats.Event)) {
	o, s := &observer{see}, &l.sampling
	l.post(func() {
		if len(s.observers) == 0 {
			s.served, s.failed = picker{stride: 1}, picker{stride: 1}
		}
		s.observers = append(s.observers, o)
	})
	context.AfterFunc(ctx, func() {
		l.post(func() { s.observers = slices.DeleteFunc(s.observers, func(other *observer) bool { return other == o }) })
	})
}
