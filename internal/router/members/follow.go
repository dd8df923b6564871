package members

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/dataplane/uplink"
)

// rememberFor is how long a lost pod is still called when nothing names it.
const rememberFor = 10 * time.Second

// A contact is an address at which a pod is, or is expected.
type contact struct {
	address netip.AddrPort
	// tried is closed when the first call has brought an advertisement, or has failed.
	tried     chan struct{}
	markTried func()
	// pod is nil between streams. Tracker.mu guards it.
	pod *Pod
}

// contact starts to follow the addresses that are new. The caller holds mu.
func (t *Tracker) contact(ctx context.Context, addresses []netip.AddrPort) (contacts []*contact) {
	for _, address := range addresses {
		c := t.contacts[address]
		if c == nil {
			c = &contact{address: address, tried: make(chan struct{})}
			c.markTried = sync.OnceFunc(func() { close(c.tried) })
			t.contacts[address] = c
			go t.keepFollowing(ctx, c)
		}
		contacts = append(contacts, c)
	}
	return contacts
}

func awaitTried(ctx context.Context, contacts []*contact) {
	for _, c := range contacts {
		select {
		case <-c.tried:
		case <-ctx.Done():
		}
	}
}

func (t *Tracker) keepFollowing(ctx context.Context, c *contact) {
	var lost time.Time
	for reported := false; ctx.Err() == nil; {
		began := time.Now()
		heard, err := t.follow(ctx, c)
		c.markTried()
		if heard {
			lost = time.Now()
		}
		if (heard || !reported) && ctx.Err() == nil {
			t.Log.Info("a member's pod does not answer", "address", c.address, "error", err)
			reported = true
		}
		if time.Since(lost) > rememberFor && t.forget(c) {
			return
		}
		pause.For(ctx, retryEvery-time.Since(began))
	}
}

// forget reports false if DNS or an advertisement names the address.
func (t *Tracker) forget(c *contact) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, other := range t.contacts {
		if other.pod != nil && other.pod.names(c.address) {
			return false
		}
	}
	if slices.Contains(t.listed, c.address) {
		return false
	}
	delete(t.contacts, c.address)
	return true
}

// follow returns when the stream of advertisements ends.
func (t *Tracker) follow(ctx context.Context, c *contact) (heard bool, _ error) {
	follower, err := t.Uplink.Follow(ctx, c.address)
	if err != nil {
		return false, err
	}
	stream, end := context.WithCancel(ctx)
	defer end()
	context.AfterFunc(stream, follower.Close)
	pod := &Pod{Address: c.address, Ordinal: stats.UnknownMember, followed: stream, console: console{turn: make(chan struct{}, 1)}}
	for seq := uint64(0); ; heard = true {
		advertisement, err := follower.Next()
		if err != nil {
			t.adopt(ctx, c, nil, uplink.Advertisement{})
			return heard, err
		}
		if heard && advertisement.Seq == seq {
			continue
		}
		if !heard && advertisement.Ordinal != nil {
			pod.Ordinal = *advertisement.Ordinal
		}
		seq = advertisement.Seq
		t.Log.Info("a member's pod advertised its slots", "address", c.address, "serving", advertisement.Serving.Len(), "leaving", advertisement.Leaving.Len())
		next := t.adopt(ctx, c, pod, advertisement)
		c.markTried()
		go func() {
			t.prepare(stream, pod, next)
			if stream.Err() == nil && follower.Ack(advertisement.Seq) == nil && !advertisement.Serving.Empty() {
				t.learnVersion(pod)
			}
		}()
	}
}

// adopt takes a pod's advertisement, or with a nil pod its loss, and returns the contacts in the advertisement's Next.
func (t *Tracker) adopt(ctx context.Context, c *contact, pod *Pod, advertisement uplink.Advertisement) []*contact {
	t.mu.Lock()
	defer t.mu.Unlock()
	if pod == nil && c.pod == nil {
		return nil
	}
	c.pod = pod
	if pod != nil {
		t.arrivals++
		pod.advertisement, pod.arrival = advertisement, t.arrivals
	}
	t.publish()
	t.contact(ctx, advertisement.Members)
	return t.contact(ctx, advertisement.Next)
}

// prepare returns when the advertisement that has just been adopted may be acknowledged.
func (t *Tracker) prepare(ctx context.Context, pod *Pod, next []*contact) {
	// The pod hangs up on a router that is late, so one that is out of reach must not make this one late.
	brief, cancel := context.WithTimeout(ctx, t.Silence/6)
	defer cancel()
	for _, sender := range t.senders {
		sender.AwaitAnswers(ctx, pod)
	}
	awaitTried(brief, next)
	for _, c := range next {
		t.mu.Lock()
		successor := c.pod
		t.mu.Unlock()
		for _, sender := range t.senders {
			sender.AwaitConnections(brief, successor)
		}
	}
}
