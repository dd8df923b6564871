package memcached

import (
	"context"
	"strconv"
	"strings"

	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/wire"
)

// Items is how many items memcached holds.
func (c *Conn) Items() (int64, error) { return c.Stat("stats", "curr_items") }

// Turnover returns how many items memcached holds, and how many it has evicted.
func (c *Conn) Turnover() (items, evicted uint64, err error) {
	err = c.EachStat("stats", func(name, value []byte) {
		switch string(name) {
		case "curr_items":
			items, _ = wire.Number(value)
		case "evictions":
			evicted, _ = wire.Number(value)
		}
	})
	return items, evicted, err
}

// Capacity is how many bytes memcached has for items.
func (s Server) Capacity(ctx context.Context) (int64, error) {
	c, err := s.Open(ctx)
	if err != nil {
		return 0, err
	}
	defer c.Close()
	return c.Stat("stats", "limit_maxbytes")
}

// PageSize is the unit in which memcached gives memory to a slab class. It does not
// take a page back in time to make room for an item of another class.
const PageSize = 1 << 20

// ChunkSizes gives the bytes that one item takes, for each slab class in use.
func (c *Conn) ChunkSizes() (map[int]int64, error) {
	all, err := c.Stats("stats slabs")
	return chunkSizes(all), err
}

func chunkSizes(slabs admin.Stats) map[int]int64 {
	sizes := map[int]int64{}
	for name := range slabs {
		digits, is := strings.CutSuffix(name, ":chunks_per_page")
		class, _ := strconv.Atoi(digits)
		if perPage, _ := slabs.Number(name); is && perPage > 0 {
			sizes[class] = PageSize / perPage
		}
	}
	return sizes
}

// Lags gives, for each slab class, how many seconds the time of an item in use can lag behind. It is nil if that is as long as any item lasts.
//
// memcached stops updating the time of an item once it has marked it as active, until the item has passed through the
// hot or warm segment. An idle item holds those up only until it has some share of the age of the class's oldest.
func (c *Conn) Lags() (map[int]int64, error) {
	settings, err := c.Stats("stats settings")
	hot, _ := strconv.ParseFloat(settings["hot_max_factor"], 64)
	warm, _ := strconv.ParseFloat(settings["warm_max_factor"], 64)
	share := max(hot, warm)
	if err != nil || settings["lru_segmented"] != "yes" || share >= 1 {
		return nil, err
	}
	items, err := c.Stats("stats items")
	lags := map[int]int64{}
	for name := range items {
		if digits, is := strings.CutSuffix(strings.TrimPrefix(name, "items:"), ":age"); is {
			class, _ := strconv.Atoi(digits)
			oldest, _ := items.Number(name)
			// The clock ticks in whole seconds, and the thread that moves items sleeps for up to one.
			lags[class] = int64(share*float64(oldest)) + 3
		}
	}
	return lags, err
}

// Usage is how full memcached is.
type Usage struct {
	Items int64
	// UsedBytes counts whole chunks, and CapacityBytes is the most that it can be.
	UsedBytes, CapacityBytes int64
}

// Usage asks memcached how full it is.
func (c *Conn) Usage() (usage Usage, err error) {
	general, err := c.Stats("stats")
	if err != nil {
		return usage, err
	}
	slabs, err := c.Stats("stats slabs")
	for class, size := range chunkSizes(slabs) {
		used, _ := slabs.Number(strconv.Itoa(class) + ":used_chunks")
		usage.UsedBytes += used * size
	}
	usage.Items, _ = general.Number("curr_items")
	usage.CapacityBytes, _ = general.Number("limit_maxbytes")
	return usage, err
}
