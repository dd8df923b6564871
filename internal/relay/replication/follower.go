package replication

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/ownership"
	"example.com/memcached-operator/internal/relay/proxy"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/relay/transfer"
)

// A Follower takes the streams of the slots that a member is a replica of.
type Follower struct {
	config Config

	// mu guards the fields below, and those of each incoming.
	mu    sync.Mutex
	state ownership.State
	// filled has the followed slots whose items have all come, and drained those in which the value of every write since has too.
	filled, drained slots.Set
	// seen has the latest primary that has called about each slot.
	seen    [slots.Count]tenure
	streams []*incoming
}

// A tenure orders the pods that have served a slot.
type tenure struct{ term, handovers uint64 }

func (t tenure) before(other tenure) bool {
	return cmp.Or(cmp.Compare(t.term, other.term), cmp.Compare(t.handovers, other.handovers)) < 0
}

// An incoming is one primary's stream.
type incoming struct {
	inlet *proxy.Inlet
	// parts is what the primary has asked for, and accepted what is followed of that.
	parts    []slots.Replica
	accepted slots.Set
	// ended is nil until the stream is cut, and is closed when it can write no more.
	ended <-chan struct{}
}

func (i *incoming) cut() <-chan struct{} {
	i.ended = i.inlet.Cut()
	return i.ended
}

// NewFollower returns a Follower that follows nothing.
func NewFollower(config Config) *Follower { return &Follower{config: config} }

// Update takes the member's next state, before the proxy does. It cuts each stream whose slots are no longer
// followed, or of which more are. The proxy holds clients' writes and purges until memcached has finished with those.
func (f *Follower) Update(state ownership.State) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.update(state)
}

func (f *Follower) update(state ownership.State) {
	following, kept := state.Following, shared(f.state.Following, state.Following)
	if state.Record.Identity != f.state.Record.Identity || state.ID != f.state.ID {
		following, kept = nil, slots.Set{}
		clear(f.seen[:])
	}
	f.state, f.filled, f.drained = state, f.filled.Intersect(kept), f.drained.Intersect(kept)
	for _, in := range f.streams {
		if following == nil && !in.accepted.Empty() || shared(in.parts, following) != in.accepted {
			in.cut()
		}
	}
}

// Emptied says that memcached has lost its items, or is about to be wiped. The channels are closed when no stream writes there any more.
func (f *Follower) Emptied() (ended []<-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.filled, f.drained = slots.Set{}, slots.Set{}
	for _, in := range f.streams {
		ended = append(ended, in.cut())
	}
	return ended
}

// Filled returns the followed slots of which every item has come.
func (f *Follower) Filled() slots.Set {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.filled
}

// Inherit is Update for a predecessor's state. It had some slots filled, and has handed all of their items over.
func (f *Follower) Inherit(state ownership.State, filled slots.Set) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.update(state)
	f.filled = filled.Intersect(state.Followed())
}

// Handler takes the primaries' calls, until ctx ends.
func (f *Follower) Handler(ctx context.Context) peer.Handler {
	return streamCall.Handler(func(call peer.Call[streamRequest, streamAnswer]) {
		ctx, hangUp := context.WithCancel(ctx)
		defer hangUp()
		context.AfterFunc(ctx, func() { stream.Abort(call.Conn) })
		in := &incoming{inlet: f.config.Proxy.NewInlet(hangUp), parts: call.Request.Parts}
		defer f.remove(in)
		answer, err := f.prepare(ctx, in, call.Request)
		if err != nil {
			_ = call.Answer(streamAnswer{Refused: err.Error()})
			return
		}
		f.config.OnStep.Reach(step.AcceptedStream)
		receiver := transfer.Receiver{
			Backend: f.config.Backend, Clock: f.config.Clock, Kind: transfer.Replica, Began: time.Now(), Timeout: f.config.Stall,
			Progress: new(transfer.Progress), Log: f.config.Log.With("primary", call.From),
			OnStep:   f.config.OnStep,
			Follower: &transfer.Follower{Slots: answer.Slots, Inlet: in.inlet, Synced: func(c transfer.Coverage) { f.cover(in, c) }},
		}
		if call.Answer(answer) == nil {
			_, _ = receiver.Receive(ctx, call.Conn)
		}
	})
}

// prepare returns when memcached has finished with every earlier stream of the slots, whose values could otherwise land after this one's deletions.
func (f *Follower) prepare(ctx context.Context, in *incoming, request streamRequest) (answer streamAnswer, err error) {
	earlier, err := f.admit(in, request)
	if err != nil {
		return answer, err
	}
	for _, ended := range earlier {
		select {
		case <-ended:
		case <-ctx.Done():
			return answer, context.Cause(ctx)
		}
	}
	answer = streamAnswer{Accepted: true, Slots: in.accepted, Filled: f.resume(in, request.Resumes)}
	// This also shows that memcached answers, which a primary takes an accepted stream to mean.
	answer.Capacity, err = f.config.Room(ctx, answer.Slots.Minus(answer.Filled))
	return answer, err
}

func (f *Follower) admit(in *incoming, request streamRequest) (earlier []<-chan struct{}, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	asked := slotsOf(request.Parts)
	switch {
	case request.CopyVersion != transfer.Version:
		return nil, fmt.Errorf("it reads streams in format %d, not %d", transfer.Version, request.CopyVersion)
	case request.To == "" || request.To != f.state.ID || request.Identity != f.state.Record.Identity:
		return nil, errors.New("it is not that member")
	case !asked.Intersect(f.state.Serving).Empty() || !f.see(request):
		return nil, errors.New("the slots have a later primary")
	}
	for _, other := range f.streams {
		if !slotsOf(other.parts).Intersect(asked).Empty() {
			earlier = append(earlier, other.cut())
		}
	}
	in.accepted = shared(request.Parts, f.state.Following)
	f.streams = append(f.streams, in)
	return earlier, nil
}

// see notes the caller's tenure of each slot, unless a later one has called about any. It needs mu.
func (f *Follower) see(request streamRequest) bool {
	seen := f.seen
	for _, term := range request.Terms {
		own := tenure{term.Epoch, request.Handovers}
		for slot := range term.Slots.All() {
			if own.before(seen[slot]) {
				return false
			}
			seen[slot] = own
		}
	}
	f.seen = seen
	return true
}

// resume returns the slots that stay filled: those whose missing values the caller knows of, and those that lack none.
func (f *Follower) resume(in *incoming, resumes slots.Set) slots.Set {
	f.mu.Lock()
	defer f.mu.Unlock()
	kept := in.accepted.Intersect(f.filled).Intersect(resumes.Union(f.drained))
	if in.ended == nil {
		f.setFilled(f.filled.Minus(in.accepted).Union(kept))
	}
	return kept
}

func (f *Follower) cover(in *incoming, coverage transfer.Coverage) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.drained = f.drained.Minus(coverage.Behind)
	if in.ended != nil {
		return
	}
	if coverage.Copied {
		f.setFilled(f.filled.Union(in.accepted))
	}
	f.drained = f.drained.Union(coverage.Drained).Intersect(f.filled)
}

// setFilled needs mu.
func (f *Follower) setFilled(filled slots.Set) {
	if filled != f.filled {
		f.filled, f.drained = filled, f.drained.Intersect(filled)
		f.config.Changed()
	}
}

func (f *Follower) remove(in *incoming) {
	in.inlet.Close()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.streams = slices.DeleteFunc(f.streams, func(other *incoming) bool { return other == in })
}
