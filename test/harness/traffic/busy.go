package traffic

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/bradfitz/gomemcache/memcache"
)

const (
	busyKeys = 100
	// absent is the version of a key that has no value.
	absent = 0
)

// A user is the only one to touch its keys, so it knows what a read may return.
type user struct {
	name    string
	servers *Servers
	client  Client
	// possible holds each key's versions. A write that fails may have happened, and adds one until a later write is acknowledged.
	possible [busyKeys][]uint32
	// abandoned holds the versions of writes on which the user gave up. Nothing has told it that they will not still arrive.
	abandoned [busyKeys][]uint32
	version   uint32
	errors    map[int]int
	report    Report
}

func newUser(name string, servers *Servers, protocol Protocol) (*user, error) {
	u := &user{name: name, servers: servers, client: protocol(servers), errors: map[int]int{}}
	for i := range busyKeys {
		u.set(i)
		if u.report.Errors > 0 {
			return nil, fmt.Errorf("%s cannot store its keys: %s", name, u.report.Failures[0])
		}
	}
	return u, nil
}

func (u *user) run(ctx context.Context, pace time.Duration) Report {
	for ; ctx.Err() == nil; time.Sleep(pace) {
		switch i, dice := rand.N(busyKeys), rand.N(10); {
		case dice < 1:
			u.delete(i)
		case dice < 4:
			u.set(i)
		default:
			u.get(i)
		}
	}
	_ = u.servers.Await() // If it fails, so do the reads.
	for i := range busyKeys {
		if u.get(i) {
			u.report.Busy.Kept++
		}
	}
	return u.report
}

func (u *user) key(i int) string { return u.name + "-" + strconv.Itoa(i) }

func (u *user) value(i int, version uint32) string { return fmt.Sprint(u.key(i), " v", version) }

func (u *user) set(i int) {
	u.version++
	u.wrote(i, u.version, u.client.Set(&memcache.Item{Key: u.key(i), Value: []byte(u.value(i, u.version)), Flags: u.version}))
}

func (u *user) delete(i int) {
	err := u.client.Delete(u.key(i))
	if errors.Is(err, memcache.ErrCacheMiss) {
		u.missed(i)
		err = nil
	}
	u.wrote(i, absent, err)
}

func (u *user) wrote(i int, version uint32, err error) {
	if err == nil {
		u.possible[i] = slices.Clone(u.abandoned[i])
	} else {
		u.failed(i, err)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		u.abandoned[i] = append(u.abandoned[i], version)
	}
	u.possible[i] = append(u.possible[i], version)
}

func (u *user) get(i int) (hit bool) {
	if !slices.Contains(u.possible[i], absent) {
		u.report.Reads++
		defer func() {
			if hit {
				u.report.Hits++
			}
		}()
	}
	item, err := u.client.Get(u.key(i))
	switch {
	case errors.Is(err, memcache.ErrCacheMiss):
		u.missed(i)
	case err != nil:
		u.failed(i, err)
	case !slices.Contains(u.possible[i], item.Flags) || string(item.Value) != u.value(i, item.Flags):
		u.report.wrong(fmt.Sprintf("read %q with flags %d, and expected a version in %v", item.Value, item.Flags, u.possible[i]))
	default:
		return true
	}
	return false
}

func (u *user) missed(i int) {
	if !slices.Contains(u.possible[i], absent) {
		u.report.Busy.Lost++
		u.possible[i] = append(u.possible[i], absent)
	}
}

func (u *user) failed(i int, err error) {
	u.report.Failures = firstFew(u.report.Failures, err.Error())
	member := u.servers.member(u.key(i))
	u.errors[member]++
	u.report.Errors++
	u.report.WorstConnection = max(u.report.WorstConnection, u.errors[member])
}
