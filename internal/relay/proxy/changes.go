package proxy

import (
	"os"
	"sync"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/relay/keylog"
)

// remembered is how many keys are checked for repeats. A repeat that slips
// through is only sent twice.
const remembered = 1 << 14

// Changes is what clients may have changed while one Route was in force. It is
// complete, and safe to read, once the proxy has settled on a later Route.
type Changes struct {
	Keys    *keylog.Log
	Flushed bool
	// Err says why Keys is incomplete.
	Err error

	only *slots.Set
	// mu guards recent and the exported fields, while requests still come.
	mu     sync.Mutex
	recent map[string]struct{}
}

// NewChanges returns empty Changes that keep their keys in log. Unless only is nil, they ignore the keys of other slots.
func NewChanges(log *keylog.Log, only *slots.Set) *Changes {
	return &Changes{Keys: log, only: only, recent: map[string]struct{}{}}
}

// Close frees the keys. Requests that still come are ignored.
func (c *Changes) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Keys.Close()
	c.Err = os.ErrClosed
}

func (c *Changes) track(request *wire.Request) {
	if request.Kind != wire.Flush {
		for key := range request.Keys() {
			c.add(key)
		}
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Flushed = true
}

func (c *Changes) add(key []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, repeat := c.recent[string(key)]; repeat || c.Err != nil || c.only != nil && !c.only.Has(slots.Of(key)) {
		return
	}
	if len(c.recent) == remembered {
		clear(c.recent)
	}
	c.recent[string(key)] = struct{}{}
	c.Err = c.Keys.Add(key)
}
