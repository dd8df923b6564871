package stats

import (
	"errors"
	"strconv"
	"strings"
)

// CounterCommands are those whose replies have the Counters.
var CounterCommands = []string{"stats", "stats items", "stats slabs"}

// CountersFrom takes the numbers in the replies to CounterCommands, by name.
func CountersFrom(all map[string]int64) (Counters, error) {
	counters := Counters{
		UptimeSeconds: all["uptime"], LimitBytes: all["limit_maxbytes"], Hits: all["get_hits"], Misses: all["get_misses"],
		TooLarge: all["store_too_large"], NoMemory: all["store_no_memory"], Flushes: all["cmd_flush"],
		Connections: all["curr_connections"], Rejected: all["rejected_connections"], Classes: map[int]Class{},
	}
	for _, name := range []string{"cmd_set", "cmd_touch", "delete_hits", "delete_misses", "incr_hits", "incr_misses", "decr_hits", "decr_misses"} {
		counters.Writes += all[name]
	}
	if counters.LimitBytes == 0 {
		return Counters{}, errors.New("memcached's statistics have no limit_maxbytes")
	}
	for name, items := range all {
		id, isCount := strings.CutSuffix(strings.TrimPrefix(name, "items:"), ":number")
		class, err := strconv.Atoi(id)
		if !isCount || err != nil || items == 0 {
			continue
		}
		stat := func(name string) int64 { return all["items:"+id+":"+name] }
		counters.Classes[class] = Class{
			// An item of the largest class is spread over several chunks.
			Items: items, ItemBytes: max(all[id+":chunk_size"], stat("mem_requested")/items),
			ColdItems: stat("number_cold"), MovesToCold: stat("moves_to_cold"), TailAgeSeconds: stat("age"),
			Evicted: stat("evicted"), EvictedUnread: stat("evicted_unfetched"), EvictedAgeSeconds: stat("evicted_time"),
		}
	}
	return counters, nil
}
