package traffic

import (
	"context"
	"fmt"
	"hash/crc32"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bradfitz/gomemcache/memcache"
)

// refresh is how often SRV names are looked up again. A warm cache must linger for longer.
const refresh = 7 * time.Second

const requestTimeout = 10 * time.Second

// Servers hashes each key to a position in a list of addresses.
type Servers struct {
	// Dial, if set, connects the text clients in place of TCP.
	Dial      func(ctx context.Context, network, address string) (net.Conn, error)
	addresses atomic.Pointer[[]net.Addr]
}

// List resolves the servers once, as most clients do.
func List(names []string) (*Servers, error) {
	s := &Servers{}
	return s, s.resolve(names)
}

// Discover follows an SRV name until ctx ends, as `dnssrvnoa+` does in Loki: it
// sorts the targets by name, and resolves each to one pod until the next refresh.
func Discover(ctx context.Context, name string, members int) (*Servers, error) {
	s := &Servers{}
	lookUp := func() error {
		targets, err := Targets(ctx, name)
		if err != nil {
			return err
		}
		return s.resolve(targets)
	}
	if err := lookUp(); err != nil {
		return nil, err
	}
	if found := len(*s.addresses.Load()); found != members {
		return nil, fmt.Errorf("%s lists %d of %d members", name, found, members)
	}
	go func() {
		for range time.Tick(refresh) {
			if ctx.Err() != nil {
				return
			}
			_ = lookUp() // The last list stays.
		}
	}()
	return s, nil
}

// Targets gives an SRV name's targets as host:port, sorted.
func Targets(ctx context.Context, name string) ([]string, error) {
	_, records, err := net.DefaultResolver.LookupSRV(ctx, "", "", name)
	var targets []string
	for _, record := range records {
		targets = append(targets, fmt.Sprintf("%s:%d", strings.TrimSuffix(record.Target, "."), record.Port))
	}
	slices.Sort(targets)
	return targets, err
}

func (s *Servers) resolve(names []string) error {
	addresses := make([]net.Addr, len(names))
	for i, name := range names {
		var err error
		addresses[i], err = net.ResolveTCPAddr("tcp4", name)
		if err != nil {
			return err
		}
	}
	s.addresses.Store(&addresses)
	return nil
}

func position(key string, count int) int { return int(crc32.ChecksumIEEE([]byte(key))) % count }

func (s *Servers) member(key string) int { return position(key, len(*s.addresses.Load())) }

func (s *Servers) addressOf(key string) string {
	server, _ := s.PickServer(key)
	return server.String()
}

// PickServer implements memcache.ServerSelector.
func (s *Servers) PickServer(key string) (net.Addr, error) {
	addresses := *s.addresses.Load()
	return addresses[position(key, len(addresses))], nil
}

// Each implements memcache.ServerSelector.
func (s *Servers) Each(visit func(net.Addr) error) error {
	for _, address := range *s.addresses.Load() {
		if err := visit(address); err != nil {
			return err
		}
	}
	return nil
}

// Await waits until every server answers, because DNS and kube-proxy learn of a pod after it turns ready.
func (s *Servers) Await() (err error) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		client := s.Client()
		client.Timeout = 2 * time.Second
		err = client.Ping()
		_ = client.Close()
		if err == nil {
			break
		}
	}
	return err
}

// Client gives a client that keeps one connection to each server.
func (s *Servers) Client() *memcache.Client {
	client := memcache.NewFromSelector(s)
	client.Timeout, client.MaxIdleConns, client.DialContext = requestTimeout, 1, s.Dial
	return client
}

func (s *Servers) dial(address string) (net.Conn, error) {
	if s.Dial != nil {
		return s.Dial(context.Background(), "tcp", address)
	}
	return net.DialTimeout("tcp", address, time.Minute)
}
