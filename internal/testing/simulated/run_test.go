package simulated_test

import (
	"context"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/relay/warm"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/faultnet"
	"example.com/memcached-operator/internal/testing/history"
	"example.com/memcached-operator/internal/testing/simulated"
)

const (
	// recovery is how long a cache may take over a change, its fault included.
	recovery = 5 * time.Minute
	// dnsCache is how long a cluster's DNS may repeat an answer.
	dnsCache = 30 * time.Second
	// probation is shorter than a cluster's, so that a pod which fails in every round still recovers in time.
	probation = 10 * time.Second
	// pace is the time between a client's calls.
	pace = 100 * time.Millisecond
)

var (
	clientIP  = netip.MustParseAddr("198.51.100.2")
	routerIPs = []netip.Addr{netip.MustParseAddr("203.0.113.1"), netip.MustParseAddr("203.0.113.2")}
)

// A run is one cache, with the timings of a cluster, that goes through a schedule while clients work on it.
type run struct {
	*cachetest.Cache
	t       *testing.T
	log     *slog.Logger
	clients *faultnet.Host
	routers map[string]*router
	load    *history.Workload
	// witnessed counts the witnesses, which gives each its key.
	witnessed int
	// deleted is the pod, if any, that runs although DNS has dropped it.
	deleted atomic.Pointer[cachetest.Pod]

	// kubelet guards removed, and is full while a container restarts. A mutex would stop the bubble's clock.
	kubelet chan struct{}
	removed map[*cachetest.Pod]bool
}

// start gives a routed cache the schedule's size. Any other has one member.
func start(t *testing.T, kind cachetest.Kind, drawn schedule, seed uint64) *run {
	c := cachetest.New(t, cachetest.Options{
		Kind: kind, Timing: warm.ClusterTiming, GracePeriod: 30 * time.Second, Linger: 2 * time.Second,
		Silence: timing.Silence, Probation: probation, Copies: drawn.copies,
		Memcached: func(t testing.TB) cachetest.Memcached { return simulated.StartMemcached(t) },
	})
	c.Network.Reorder(seed, drawn.latency)
	r := &run{
		Cache: c, t: t, log: c.Logger("test"), clients: c.Network.Host(clientIP), routers: map[string]*router{},
		kubelet: make(chan struct{}, 1), removed: map[*cachetest.Pod]bool{},
	}
	if kind == cachetest.Routed {
		r.SetSize(drawn.size)
		r.await("the slots to settle", r.Settled)
		for _, ip := range routerIPs {
			r.routers[ip.String()] = startRouter(c, ip)
		}
	} else {
		r.addPod(0)
	}
	r.awaitServing()
	r.storeResting()
	r.load = history.Start(t, history.Cache{Addresses: r.addresses, Dial: r.dial, Lost: lostWrite, Seed: seed, Pace: pace, NoNeighbour: true})
	return r
}

// addresses has pods that are not ready too, since a Service learns of that late.
func (r *run) addresses() (all []string) {
	if r.Kind == cachetest.Routed {
		return []string{routerIPs[0].String(), routerIPs[1].String()}
	}
	for _, p := range append(r.Pods(), r.deleted.Load()) {
		if p != nil {
			all = append(all, p.Address().String())
		}
	}
	return all
}

func (r *run) dial(address string) (net.Conn, error) {
	if router := r.routers[address]; router != nil {
		return router.dial(), nil
	}
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Second)
	defer cancel()
	return r.clients.Dial(ctx, "tcp", address)
}

func (r *run) await(what string, holds func() bool) {
	r.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(500 * time.Millisecond) {
		require.Less(r.t, time.Since(began), recovery, "waiting for %s", what)
	}
}

// awaitServing returns when every key can be written.
func (r *run) awaitServing() {
	r.t.Helper()
	for _, p := range r.Pods() {
		r.await("a pod to take writes", func() bool {
			status := p.Report()
			return status.Outcome != "" && status.Refusing == "" && p.Ready()
		})
	}
	if r.Kind == cachetest.Routed {
		r.await("the slots to settle", r.Settled)
	}
	for _, router := range r.routers {
		r.await("a router to find every slot", func() bool { return router.Table().Served == slots.All() })
	}
}

func (r *run) addPod(ordinal int) *cachetest.Pod {
	p := r.CreatePod(ordinal)
	if r.Kind == cachetest.Warm {
		// As for the kubelet's probe.
		p.Timeout = time.Second
	}
	p.Start()
	return p
}

func (r *run) removePod(p *cachetest.Pod) {
	r.kubelet <- struct{}{}
	r.removed[p] = true
	<-r.kubelet
	p.Terminate()
	r.await("a relay to exit, which one that is frozen does only later", p.Exited.Load)
	r.RemovePod(p)
}

// restart starts a container again, unless its pod has been removed.
func (r *run) restart(p *cachetest.Pod, container func()) {
	r.kubelet <- struct{}{}
	defer func() { <-r.kubelet }()
	if !r.removed[p] {
		container()
	}
}

// play returns when the round's change is complete, its fault is mended, and the cache serves.
func (r *run) play(round round) {
	pods := r.Pods()
	old := pods[round.member%len(pods)]
	var underWay sync.WaitGroup
	var struck atomic.Bool
	witnesses := r.witnesses()
	strike := func(*cachetest.Pod) {
		if struck.Swap(true) {
			return
		}
		victims := slices.DeleteFunc(r.Pods(), func(p *cachetest.Pod) bool { return round.change != resize && p.Ordinal != old.Ordinal })
		victim := victims[round.victim%len(victims)]
		r.log.Info("the fault strikes", "victim", victim.IP, "fault", round.fault)
		if round.fault == stall {
			time.Sleep(round.length)
			return
		}
		mend := r.inject(round.fault, victim)
		for _, w := range witnesses {
			underWay.Go(w.write)
		}
		underWay.Go(func() {
			time.Sleep(round.length)
			r.log.Info("the fault is mended")
			mend()
		})
	}
	r.log.Info("a round begins", "change", round.change)
	r.At(round.at, strike)
	if round.at == beforehand {
		strike(nil)
	}

	r.change(round, old)

	require.True(r.t, struck.Swap(true), "no relay has reached the step %q", round.at)
	underWay.Wait()
	r.awaitServing()
	// Whatever has gone wrong must have time to be read.
	time.Sleep(20 * pace)
	for _, w := range witnesses {
		w.read()
	}
}

func (r *run) change(round round, old *cachetest.Pod) {
	switch round.change {
	case idle:
	case rollout:
		r.await("the new pod to be ready", r.addPod(old.Ordinal).Ready)
		r.removePod(old)
	case forcedDeletion:
		r.deleted.Store(old)
		r.Unlist(old)
		// The worst case is an old answer for the old pod, and a fresh one for the new pod.
		old.StillLeased.Store(true)
		time.AfterFunc(dnsCache, func() { old.StillLeased.Store(false) })
		heal := r.Network.Cut(both(faultnet.Around(old.IP), cachetest.BetweenPods))
		r.addPod(old.Ordinal)
		r.awaitServing()
		time.Sleep(50 * pace)
		heal()
		r.removePod(old)
		r.deleted.Store(nil)
	case resize:
		r.SetSize(round.size)
		r.await("the slots to settle", r.Settled)
		for _, p := range r.Pods() {
			if p.Ordinal >= round.size {
				p.Surplus.Store(true)
				r.removePod(p)
			}
		}
	}
}

func (r *run) inject(f fault, p *cachetest.Pod) (mend func()) {
	peers := both(faultnet.Around(p.IP), withinCache)
	switch f {
	case killRelay:
		r.load.Crash(p.Address().String(), p.Kill)
		return func() { r.restart(p, p.Restart) }
	case killMemcached:
		p.Server.Kill()
		return func() { r.restart(p, p.Server.Start) }
	case withdraw:
		if r.Kind == cachetest.Routed {
			return p.Freeze(0)
		}
		p.Withdrawn.Store(true)
		return func() { p.Withdrawn.Store(false) }
	case cutBothWays:
		return p.Partition()
	case cutWithRouter:
		return p.Island(routerIPs[1])
	case freeze:
		heal, thaw := p.Partition(), p.Freeze(0)
		return func() {
			heal()
			time.Sleep(pace)
			thaw()
		}
	case losePower:
		heal := p.Partition()
		r.load.Crash(p.Address().String(), p.Kill)
		p.Server.Kill()
		return func() {
			heal()
			r.restart(p, p.Server.Start)
			r.restart(p, p.Restart)
		}
	case cutOutbound:
		return r.Network.Cut(faultnet.From(p.IP))
	case cutInbound:
		return r.Network.Cut(faultnet.To(p.IP))
	case cutFromPeers:
		return r.Network.Cut(peers)
	case delay:
		return r.Network.Delay(peers)
	case drop:
		r.Network.Drop(peers)
	case reset:
		r.Network.Reset(peers)
	case stall:
	}
	return func() {}
}

func both(one, other faultnet.Path) faultnet.Path {
	return func(from, to netip.AddrPort) bool { return one(from, to) && other(from, to) }
}

// withinCache is the faultnet.Path among relays and routers.
func withinCache(from, to netip.AddrPort) bool {
	return cachetest.BetweenPods(from, to) || slices.Contains(routerIPs, from.Addr()) || slices.Contains(routerIPs, to.Addr())
}

// finish checks the history, which must end with a cache that works.
func (r *run) finish(lossless bool) {
	last := r.witnesses()[0]
	last.write()
	assert.Equal(r.t, "VALUE", last.read())
	r.load.Check(!lossless)
}
