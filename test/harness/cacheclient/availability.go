package main

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bradfitz/gomemcache/memcache"
)

const (
	availabilityWrites = 30
	availabilityEvery  = 2 * time.Second
)

// A triedCache is one whose keys are written and read in each row.
type triedCache struct {
	label  string
	client *memcache.Client
	// failingSince is zero while every write succeeds.
	failingSince time.Time
}

// compareAvailability prints a row every two seconds, or every ten while nothing changes.
func compareAvailability(arguments []string) error {
	keys := make([]string, hitRateKeys)
	for i := range keys {
		keys[i] = key(i)
	}
	header := []byte("seconds")
	var caches []*triedCache
	for _, argument := range arguments {
		label, address, ok := strings.Cut(argument, "=")
		if !ok {
			return errors.New(usage)
		}
		servers, err := findServers(address)
		if err != nil {
			return err
		}
		client := servers.Client()
		for _, key := range keys {
			if err := client.Set(&memcache.Item{Key: key, Value: []byte(key)}); err != nil {
				return err
			}
		}
		client.Timeout = availabilityEvery / 3
		header = fmt.Appendf(header, "%16s%6s", label+": writes", "hits")
		caches = append(caches, &triedCache{label: label, client: client})
	}

	fmt.Println(string(header))
	start, last, printed := time.Now(), "", time.Time{}
	for tick := time.Tick(availabilityEvery); ; <-tick {
		cells, notes, now := make([]string, len(caches)), make([]string, len(caches)), time.Now()
		var trying sync.WaitGroup
		for i, cache := range caches {
			trying.Go(func() { cells[i], notes[i] = cache.try(keys) })
		}
		trying.Wait()
		if row := strings.Join(cells, "") + strings.Join(notes, ""); row != last || now.Sub(printed) > 9*time.Second {
			fmt.Printf("%7.0f%s\n", now.Sub(start).Seconds(), row)
			last, printed = row, now
		}
	}
}

func (c *triedCache) try(keys []string) (cells, note string) {
	var (
		began   = time.Now()
		written atomic.Int32
		writing sync.WaitGroup
	)
	for i := range availabilityWrites {
		writing.Go(func() {
			if c.client.Set(&memcache.Item{Key: fmt.Sprint("written-", i)}) == nil {
				written.Add(1)
			}
		})
	}
	// After an error, it still has the items of the servers that answered.
	items, _ := c.client.GetMulti(keys)
	writing.Wait()
	switch all := written.Load() == availabilityWrites; {
	case !all && c.failingSince.IsZero():
		c.failingSince = began
	case all && !c.failingSince.IsZero():
		note = fmt.Sprintf("   %s takes every write again, after %.0f s", c.label, began.Sub(c.failingSince).Seconds())
		c.failingSince = time.Time{}
	}
	return fmt.Sprintf("%15d%%%5d%%", 100*written.Load()/availabilityWrites, 100*len(items)/len(keys)), note
}
