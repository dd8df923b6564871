package cachetest

import (
	"context"
	"net/netip"
	"slices"
)

// Pods returns the pods that DNS lists, the oldest first.
func (c *Cache) Pods() (pods []*Pod) {
	c.locked(func() { pods = slices.Clone(c.pods) })
	return pods
}

func (c *Cache) podsOf(ordinal int) []*Pod {
	return slices.DeleteFunc(c.Pods(), func(p *Pod) bool { return p.Ordinal != ordinal })
}

// Unlist takes a pod out of DNS, whether it runs or not.
func (c *Cache) Unlist(p *Pod) {
	c.locked(func() { c.pods = slices.DeleteFunc(c.pods, func(other *Pod) bool { return other == p }) })
}

// AnswerDNS gives this answer to each relay that looks up its member's pods, until restore is called.
func (c *Cache) AnswerDNS(err error, pods ...*Pod) (restore func()) {
	c.locked(func() { c.dns = func() ([]netip.AddrPort, error) { return addresses(pods, HandoverPort), err } })
	return func() { c.locked(func() { c.dns = nil }) }
}

// LooksAgain gives a condition that holds once the relays have made a few more lookups.
func (c *Cache) LooksAgain() func() bool {
	before := c.lookups.Load()
	return func() bool { return c.lookups.Load() > before+3 }
}

// Directory is the routers' uplink.Directory.
func (c *Cache) Directory(context.Context) ([]netip.AddrPort, error) {
	return addresses(c.Pods(), ClientPort), nil
}

func addresses(pods []*Pod, port uint16) (all []netip.AddrPort) {
	for _, p := range pods {
		all = append(all, netip.AddrPortFrom(p.IP, port))
	}
	return all
}

// A resolver is the warm.Directory of one run of a relay.
type resolver struct {
	pod *Pod
	run *process
}

func (r resolver) Pods(context.Context) ([]netip.AddrPort, error) {
	r.pod.cache.lookups.Add(1)
	return r.lookUp()
}

func (r resolver) Leased(context.Context) (bool, error) {
	pods, err := r.lookUp()
	listed := slices.Contains(pods, netip.AddrPortFrom(r.pod.IP, HandoverPort))
	return r.pod.StillLeased.Load() || listed && !r.pod.Withdrawn.Load(), err
}

// Removed also lets what is left of a dead process exit.
func (r resolver) Removed(context.Context) bool { return r.run.Err() != nil || r.pod.Surplus.Load() }

// podsOf fails when lookUp does, and is otherwise never out of date.
func (r resolver) podsOf(_ context.Context, ordinal int) ([]netip.AddrPort, error) {
	if _, err := r.lookUp(); err != nil {
		return nil, err
	}
	return addresses(r.pod.cache.podsOf(ordinal), ClientPort), nil
}

func (r resolver) lookUp() ([]netip.AddrPort, error) {
	r.pod.awaitThaw()
	c := r.pod.cache
	var answer func() ([]netip.AddrPort, error)
	c.locked(func() { answer = c.dns })
	switch {
	case r.run.Err() != nil:
		return nil, r.run.Err()
	case answer != nil:
		return answer()
	}
	return addresses(c.podsOf(r.pod.Ordinal), HandoverPort), nil
}
