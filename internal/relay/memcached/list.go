package memcached

import (
	"context"
	"errors"
	"time"

	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/pause"
)

// crawlerTimeout covers memcached's own crawl for expired items.
const crawlerTimeout = time.Minute

// An Entry is what memcached tells of an item without reading it.
type Entry = admin.Entry

// List calls add with every item. add must not wait for memcached or the network:
// a slow reader of the dump can hang memcached or, before 1.6.44, corrupt it.
func (s Server) List(ctx context.Context, add func(*Entry) error) error {
	for start := time.Now(); ; {
		err := s.withConn(ctx, func(c *Conn) error { return c.Dump(add) })
		if !errors.Is(err, admin.ErrCrawlerBusy) || time.Since(start) > crawlerTimeout {
			return err
		}
		if !pause.For(ctx, retryEvery) {
			return context.Cause(ctx)
		}
	}
}
