// Package tally sums a sample of requests up, in memory that has a fixed bound whatever the keys are.
package tally

import (
	"strings"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/stats"
)

const (
	// separators end the prefixes of a key. A prefix has at most maxDepth runs of them, and maxPrefix bytes.
	separators = ":/|._-"
	maxDepth   = 3
	maxPrefix  = 80

	// These are the most names that are counted at a time.
	maxKeys, maxPrefixes, maxClients = 1024, 1024, 4096
)

// A Counter counts one sample. Its methods may be called from any goroutine.
type Counter struct {
	by    stats.Grouping
	began time.Time

	// mu guards the fields below.
	mu                      sync.Mutex
	all                     stats.Tally
	keys, prefixes, clients table
}

// New begins a sample.
func New(by stats.Grouping) *Counter {
	return &Counter{
		by: by, began: time.Now(),
		keys:     table{capacity: maxKeys, keep: stats.TopKeys, rankings: []ranking{byRequests, bySize, byRefusals}},
		prefixes: table{capacity: maxPrefixes, keep: maxPrefixes / 4, rankings: []ranking{byRequests}},
		clients:  table{capacity: maxClients, keep: maxClients * 3 / 4, rankings: []ranking{byRequests}},
	}
}

// Count counts a request.
func (c *Counter) Count(e *stats.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.all.Count(e)
	if c.by == stats.ByKey {
		c.keys.count(e.Key, e)
		return
	}
	for end, depth := nextPrefix(e.Key, 0), 0; end > 0 && depth < maxDepth; end, depth = nextPrefix(e.Key, end), depth+1 {
		c.prefixes.count(e.Key[:end], e)
	}
	if e.Client.IsValid() {
		var text [64]byte
		c.clients.count(e.Client.AppendTo(text[:0]), e)
	}
}

// nextPrefix returns the length of the shortest prefix that is longer than from, or 0. A prefix ends with separators that follow something else.
func nextPrefix(key []byte, from int) int {
	separates := func(i int) bool { return i < len(key) && strings.IndexByte(separators, key[i]) >= 0 }
	for i, inWord := from, false; i < min(len(key), maxPrefix); i++ {
		inWord = inWord || !separates(i)
		if inWord && separates(i) && !separates(i+1) {
			return i + 1
		}
	}
	return 0
}

// Sample is what has been counted so far.
func (c *Counter) Sample() stats.Sample {
	c.mu.Lock()
	defer c.mu.Unlock()
	return stats.Sample{Seconds: time.Since(c.began).Seconds(), All: c.all, Keys: c.keys.best(), Prefixes: c.prefixes.best(), Clients: c.clients.best()}
}
