package admin

import (
	"bytes"
	"cmp"
	"slices"

	"example.com/memcached-operator/internal/contract/stats"
)

// Select reports whether a request lists an entry, at the given time of memcached's clock. The Item shares the entry's key.
func Select(request *stats.ItemsRequest, entry *Entry, now int64) (stats.Item, bool) {
	item := stats.Item{Key: entry.Key, Bytes: entry.Size, IdleSeconds: max(now-entry.LastUsed, 0)}
	if entry.Expires > 0 {
		item.TTLSeconds = max(entry.Expires-now, 1)
	}
	return item, bytes.HasPrefix(entry.Key, request.Prefix) && item.IdleSeconds >= request.IdleSeconds
}

// CompareItems gives the order of a listing.
func CompareItems(largest bool, a, b stats.Item) int {
	if largest && a.Bytes != b.Bytes {
		return cmp.Compare(b.Bytes, a.Bytes)
	}
	return bytes.Compare(a.Key, b.Key)
}

// A Listing keeps the items that are within a request's Limit, and never more than twice as many.
type Listing struct {
	Request *stats.ItemsRequest
	items   []stats.Item
	// full says that the first items are a whole sorted listing, which only one before its last can change.
	full bool
}

// Add copies the item's key if it keeps the item.
func (l *Listing) Add(item stats.Item) {
	limit := l.Request.Limit
	if l.full && CompareItems(l.Request.Largest, item, l.items[limit-1]) > 0 {
		return
	}
	item.Key = bytes.Clone(item.Key)
	l.items = append(l.items, item)
	if limit > 0 && len(l.items) >= 2*limit {
		l.items, l.full = l.Items(), true
	}
}

// Items are in order.
func (l *Listing) Items() []stats.Item {
	slices.SortFunc(l.items, func(a, b stats.Item) int { return CompareItems(l.Request.Largest, a, b) })
	return l.items[:min(len(l.items), cmp.Or(l.Request.Limit, len(l.items)))]
}
