package stats

// Counters are what memcached has counted since it started, or since `stats reset`.
type Counters struct {
	UptimeSeconds int64 `json:"uptimeSeconds"`
	// LimitBytes is the room for items.
	LimitBytes int64 `json:"limitBytes"`
	Hits       int64 `json:"hits"`
	Misses     int64 `json:"misses"`
	// Writes counts stores, deletes, touches and increments.
	Writes int64 `json:"writes,omitempty"`
	// TooLarge and NoMemory count refused stores. An old memcached does not count them.
	TooLarge int64 `json:"tooLarge,omitempty"`
	NoMemory int64 `json:"noMemory,omitempty"`
	// Connections are open, with the one that asks, and Rejected were refused at the limit.
	Connections int64 `json:"connections,omitempty"`
	Rejected    int64 `json:"rejected,omitempty"`
	// Flushes counts a relay's own too.
	Flushes int64 `json:"flushes,omitempty"`
	// Classes are the slab classes that hold items, by number.
	Classes map[int]Class `json:"classes"`
}

// A Class holds the items of one range of sizes. Each has an LRU of its own, in three
// segments: new items are hot, those read twice are warm, and only cold ones are evicted.
type Class struct {
	Items int64 `json:"items"`
	// ItemBytes is the memory that one item takes, with the unused rest of its chunk.
	ItemBytes int64 `json:"itemBytes"`
	// ColdItems are in the cold segment. A second read takes an item out of it.
	ColdItems int64 `json:"coldItems"`
	// MovesToCold counts arrivals in the cold segment.
	MovesToCold int64 `json:"movesToCold"`
	// TailAgeSeconds is how long the next item to be evicted has gone unused.
	TailAgeSeconds int64 `json:"tailAgeSeconds"`
	// Evicted counts items that were removed for room before they expired.
	Evicted int64 `json:"evicted"`
	// EvictedUnread counts those of them that nobody had read.
	EvictedUnread int64 `json:"evictedUnread"`
	// EvictedAgeSeconds is how long the last of them had gone unused. It keeps its value
	// when evictions stop, so it means something only while Evicted rises.
	EvictedAgeSeconds int64 `json:"evictedAgeSeconds"`
}

// UsedBytes is the memory that the items take.
func (c Counters) UsedBytes() (bytes int64) {
	for _, class := range c.Classes {
		bytes += class.Items * class.ItemBytes
	}
	return bytes
}

// A Change is what happened between two readings of one memcached.
type Change struct {
	Hits, Misses, Evictions int64
	// The rest are in bytes, so that a class weighs as much as the memory that it needs.
	EvictedBytes, EvictedUnreadBytes, MovedToColdBytes float64
	// EvictedByteSeconds is the sum of each evicted byte's age.
	EvictedByteSeconds float64
}

// Since gives the change from an earlier reading. ok is false if the counters have been reset in between.
func (c Counters) Since(before Counters) (change Change, ok bool) {
	change.Hits, change.Misses = c.Hits-before.Hits, c.Misses-before.Misses
	if c.UptimeSeconds < before.UptimeSeconds || change.Hits < 0 || change.Misses < 0 {
		return Change{}, false
	}
	for id, class := range c.Classes {
		// memcached lists no empty class, but keeps its counters. So those of one that is back are not new.
		old, listed := before.Classes[id]
		if !listed {
			continue
		}
		evicted, moved, size := class.Evicted-old.Evicted, class.MovesToCold-old.MovesToCold, float64(class.ItemBytes)
		if evicted < 0 || moved < 0 {
			return Change{}, false
		}
		change = change.Plus(Change{
			Evictions: evicted, EvictedBytes: float64(evicted) * size, EvictedByteSeconds: float64(evicted) * size * float64(class.EvictedAgeSeconds),
			EvictedUnreadBytes: float64(class.EvictedUnread-old.EvictedUnread) * size, MovedToColdBytes: float64(moved) * size,
		})
	}
	return change, true
}

// Plus adds two changes up.
func (c Change) Plus(other Change) Change {
	return Change{
		c.Hits + other.Hits, c.Misses + other.Misses, c.Evictions + other.Evictions,
		c.EvictedBytes + other.EvictedBytes, c.EvictedUnreadBytes + other.EvictedUnreadBytes, c.MovedToColdBytes + other.MovedToColdBytes,
		c.EvictedByteSeconds + other.EvictedByteSeconds,
	}
}

// EvictedAgeSeconds is how long the evicted items had gone unused, on average. It is 0 if there were none.
func (c Change) EvictedAgeSeconds() float64 {
	if c.EvictedBytes == 0 {
		return 0
	}
	return c.EvictedByteSeconds / c.EvictedBytes
}
