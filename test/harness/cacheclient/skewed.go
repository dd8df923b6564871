package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/bradfitz/gomemcache/memcache"

	"example.com/memcached-operator/test/harness/traffic"
)

const (
	// The items come to 200 MB, of which three members of 16 MiB hold about a tenth in two copies.
	skewedKeys, skewedSize = 25_000, 8000
	// A page is the keys of one get, and sampledPages is how many go into a hit rate that is taken at full speed.
	skewedPage, sampledPages = 50, 300
	skewedPace               = 250 * time.Millisecond
)

// A skewedLoad writes a key only when it has missed it, so a hot key stays on a replica only if that learns of the reads.
type skewedLoad struct {
	client *memcache.Client
	zipf   *rand.Zipf
}

func skewed(server string) error {
	servers, err := reach(func() (*traffic.Servers, error) { return traffic.List([]string{server}) })
	if err != nil {
		return err
	}
	load := skewedLoad{servers.Client(), rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 20, skewedKeys-1)}
	if _, err := load.hitRate(true, func(pages int) bool { return pages < sampledPages }); err != nil {
		return err
	}
	fmt.Println("started")
	lines := make(chan error, 1)
	go func() {
		_, err := fmt.Fscanln(os.Stdin)
		lines <- err
	}()
	before, err := load.hitRate(true, func(int) bool {
		time.Sleep(skewedPace)
		return len(lines) == 0
	})
	if err != nil {
		return err
	}
	fmt.Println(before)
	if _, err := fmt.Fscanln(os.Stdin); err != nil {
		return err
	}
	after, err := load.hitRate(false, func(pages int) bool { return pages < sampledPages })
	fmt.Println(after)
	return err
}

func (l skewedLoad) hitRate(storeMisses bool, more func(pages int) bool) (float64, error) {
	var hits, pages int
	for value := make([]byte, skewedSize); more(pages); pages++ {
		keys := make([]string, skewedPage)
		for i := range keys {
			keys[i] = fmt.Sprint("skewed-", l.zipf.Uint64())
		}
		items, err := l.client.GetMulti(keys)
		for _, key := range keys {
			if items[key] != nil {
				hits++
			} else if storeMisses && err == nil {
				err = l.client.Set(&memcache.Item{Key: key, Value: value})
			}
		}
		if err != nil {
			return 0, err
		}
	}
	return float64(hits) / float64(pages*skewedPage), nil
}
