package traffic

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bradfitz/gomemcache/memcache"

	"example.com/memcached-operator/internal/contract/slots"
)

const (
	restingKeys = 2000
	// atOnce is how many of them are under way together, since a round trip is slow on a busy machine.
	atOnce = 20
	// A TTL can be short by memcached's whole seconds. Each copy can add one, or two where
	// a memcached has just started, and no test copies an item more than seven times.
	ttlShortBy, ttlLongBy = 2, 7 * 2
)

// resting is keys that nobody touches between the start and the end.
type resting struct {
	prefix  string
	servers *Servers
	// They were stored between these times.
	began, ended time.Time
}

func (r *resting) item(i int) *memcache.Item {
	key := fmt.Sprint(r.prefix, "-resting-", i)
	return &memcache.Item{Key: key, Value: []byte(strings.Repeat(key, 1+i%50)), Flags: uint32(i), Expiration: int32(i % 3 * 3600)}
}

func (r *resting) store() error {
	r.began = time.Now()
	var storing sync.WaitGroup
	errs := make([]error, atOnce)
	for first := range atOnce {
		storing.Go(func() {
			client := r.servers.Client()
			defer client.Close()
			for i := first; i < restingKeys && errs[first] == nil; i += atOnce {
				errs[first] = client.Set(r.item(i))
			}
		})
	}
	storing.Wait()
	r.ended = time.Now()
	return errors.Join(errs...)
}

// check uses the meta protocol, since gomemcache cannot ask for a TTL.
func (r *resting) check(report *Report) error {
	return r.servers.Each(func(server net.Addr) error {
		conn, err := r.servers.dial(server.String())
		if err != nil {
			return err
		}
		defer conn.Close()
		replies := bufio.NewReader(conn)
		var items []*memcache.Item
		for i := range restingKeys {
			if item := r.item(i); r.servers.addressOf(item.Key) == server.String() {
				items = append(items, item)
			}
		}
		for some := range slices.Chunk(items, atOnce) {
			var requests []byte
			for _, want := range some {
				requests = fmt.Appendf(requests, "mg %s v f t\r\n", want.Key)
			}
			if _, err := conn.Write(requests); err != nil {
				return err
			}
			for _, want := range some {
				if err := r.compare(want, replies, report); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (r *resting) compare(want *memcache.Item, replies *bufio.Reader, report *Report) error {
	most := int(want.Expiration) - int(time.Since(r.ended).Seconds()) + 2 + ttlLongBy
	line, err := replies.ReadString('\n')
	if err != nil {
		return err
	}
	if strings.HasPrefix(line, "EN") {
		report.Resting.Lost++
		report.LostSlots = report.LostSlots.With(slots.Of([]byte(want.Key)))
		return nil
	}
	var size, ttl int
	var flags uint32
	if _, err := fmt.Sscanf(line, "VA %d f%d t%d", &size, &flags, &ttl); err != nil {
		return fmt.Errorf("%s: got %q", want.Key, line)
	}
	value := make([]byte, size+len("\r\n"))
	if _, err := io.ReadFull(replies, value); err != nil {
		return err
	}
	least := int(want.Expiration) - int(time.Since(r.began).Seconds()) - ttlShortBy
	if want.Expiration == 0 {
		least, most = -1, -1
	}
	if string(value[:size]) != string(want.Value) || flags != want.Flags || ttl < least || ttl > most {
		report.wrong(fmt.Sprintf("%s: got %q, and expected %d bytes, flags %d and a TTL from %d to %d", want.Key, line, len(want.Value), want.Flags, least, most))
	} else {
		report.Resting.Kept++
	}
	return nil
}
