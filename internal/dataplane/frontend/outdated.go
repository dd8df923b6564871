package frontend

import (
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/contract/stats"
)

const (
	// rememberFor is how long a client is listed after its last connection, since many connect for each request.
	rememberFor = time.Hour
	// rememberMost bounds the addresses. Those with an open connection are kept regardless.
	rememberMost = 1024
)

// An admission is how a client came in.
type admission struct {
	address netip.Addr
	// plaintext and anonymous say that it did without what the cache offers.
	plaintext, anonymous bool
	// password is zero unless it logged in. Whether that is the old one changes while it is connected.
	password credentials.Digest
}

type presence struct {
	admission
	open     int
	closedAt time.Time
}

// A register knows how each address is connected, or last was.
type register struct {
	// mu guards byAddress.
	mu        sync.Mutex
	byAddress map[netip.Addr][]presence
}

// enter also forgets the other ways in which the address was connected earlier.
func (r *register) enter(a admission) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byAddress == nil {
		r.byAddress = map[netip.Addr][]presence{}
	}
	ways, known := r.byAddress[a.address]
	if !known && len(r.byAddress) >= rememberMost {
		r.forgetLongestGone()
	}
	ways = slices.DeleteFunc(ways, func(p presence) bool { return p.open == 0 })
	if at := slices.IndexFunc(ways, func(p presence) bool { return p.admission == a }); at >= 0 {
		ways[at].open++
	} else {
		ways = append(ways, presence{admission: a, open: 1})
	}
	r.byAddress[a.address] = ways
}

func (r *register) leave(a admission) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ways := r.byAddress[a.address]
	at := slices.IndexFunc(ways, func(p presence) bool { return p.admission == a })
	ways[at].open--
	ways[at].closedAt = time.Now()
	// A client that opens its new connections before it closes the old ones has caught up too.
	if ways[at].open == 0 && at < len(ways)-1 {
		r.byAddress[a.address] = slices.Delete(ways, at, at+1)
	}
}

func (r *register) forgetLongestGone() {
	longest, since := netip.Addr{}, time.Now()
	for address, ways := range r.byAddress {
		if closedAt := ways[len(ways)-1].closedAt; closedAt.Before(since) && !slices.ContainsFunc(ways, func(p presence) bool { return p.open > 0 }) {
			longest, since = address, closedAt
		}
	}
	if longest.IsValid() {
		delete(r.byAddress, longest)
	}
}

func (r *register) all() []presence {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Concat(slices.Collect(maps.Values(r.byAddress))...)
}

// canBeOutdated spares the clients of any other cache the register's lock.
func (f *Frontend) canBeOutdated() bool { return f.credentials != nil || f.config.AllowPlaintext }

// Outdated lists the clients that use an old password, or do without the TLS or the login that the cache offers.
func (f *Frontend) Outdated() (outdated []stats.Outdated) {
	for _, p := range f.register.all() {
		var idle time.Duration
		if p.open == 0 {
			idle = time.Since(p.closedAt)
		}
		for reason, applies := range map[string]bool{stats.NoTLS: p.plaintext, stats.NoLogin: p.anonymous, stats.OldPassword: f.isOld(p.password)} {
			if applies && idle < rememberFor {
				outdated = append(outdated, stats.Outdated{Address: p.address, Reason: reason, Connections: p.open, IdleSeconds: int64(idle.Seconds())})
			}
		}
	}
	return outdated
}

func (f *Frontend) isOld(password credentials.Digest) bool {
	if password == (credentials.Digest{}) {
		return false
	}
	expected, _ := f.credentials.Get()
	return !expected.IsCurrent(password)
}

// Login is the fingerprint of the password that has been loaded, if the operator made it.
func (f *Frontend) Login() string {
	if f.credentials == nil {
		return ""
	}
	expected, _ := f.credentials.Get()
	return expected.Fingerprint
}
