//go:build bench

package router

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/testing/await"
)

const (
	// items is how many there are of the usual size. There are fewer of a larger one, and all fit in each member.
	items, usualSize = 10_000, 100
	bytesOfOneSize   = 16 << 20
	// batchesEach is how many different batches a client goes round.
	batchesEach = 20
)

// A load is clients that each send a batch of requests, and wait for its replies.
type load struct {
	name    string
	clients int
	// A batch has depth requests, of so many keys.
	depth, keys int
	// Every setEvery-th batch is of sets, unless that is 0.
	setEvery int
	// size is that of the values, if it is not the usual one.
	size int
	// rate is the batches a second of all clients together. With 0 each sends as fast as it can.
	rate int
}

// An item is the number-th of its size.
type item struct{ size, number int }

func itemsOf(size int) int { return min(items, bytesOfOneSize/size) }

func (i item) key() string {
	if i.size == usualSize {
		return fmt.Sprintf("key-%07d", i.number)
	}
	return fmt.Sprintf("%d-%d", i.size, i.number)
}

func (i item) value() string { return i.key() + strings.Repeat("x", i.size-len(i.key())) }

// An exchange is a batch's share for one of a client's connections.
type exchange struct{ requests, replies []byte }

// A batch has an exchange for each address of its setup.
type batch []exchange

func (s *setup) newBatch() batch { return make(batch, len(s.addresses)) }

func (x batch) shareOf(key string) *exchange { return &x[int(slots.Of([]byte(key)))%len(x)] }

func (x batch) addSet(i item) {
	e := x.shareOf(i.key())
	e.requests = fmt.Appendf(e.requests, "set %s 0 0 %d\r\n%s\r\n", i.key(), i.size, i.value())
	e.replies = append(e.replies, "STORED\r\n"...)
}

func (x batch) addGet(wanted []item) {
	lines := map[*exchange]string{}
	for _, i := range wanted {
		e := x.shareOf(i.key())
		lines[e] += " " + i.key()
		e.replies = fmt.Appendf(e.replies, "VALUE %s 0 %d\r\n%s\r\n", i.key(), i.size, i.value())
	}
	for e, line := range lines {
		e.requests, e.replies = append(e.requests, "get"+line+"\r\n"...), append(e.replies, "END\r\n"...)
	}
}

// batches are the same for each setup, but for how they are shared out.
func (l load) batches(s *setup, client int) (all []batch) {
	random, size := rand.New(rand.NewPCG(uint64(client), 0)), cmp.Or(l.size, usualSize)
	for n := range batchesEach {
		x := s.newBatch()
		for range l.depth {
			wanted := make([]item, l.keys)
			for i := range wanted {
				wanted[i] = item{size, random.IntN(itemsOf(size))}
			}
			if l.setEvery > 0 && n%l.setEvery == 0 {
				x.addSet(wanted[0])
			} else {
				x.addGet(wanted)
			}
		}
		all = append(all, x)
	}
	return all
}

// A client has a connection to each address of its setup.
type client struct {
	conns []net.Conn
	got   []byte
}

func (s *setup) connect(b *testing.B) *client {
	c := &client{}
	for _, address := range s.addresses {
		conn, err := net.Dial("tcp", address)
		require.NoError(b, err)
		if s.tls != nil {
			conn = tls.Client(conn, s.tls)
		}
		require.NoError(b, conn.SetDeadline(time.Now().Add(await.Timeout)))
		c.conns = append(c.conns, conn)
	}
	return c
}

func (c *client) close() {
	for _, conn := range c.conns {
		_ = conn.Close()
	}
}

// do asks all members before it waits for any, and checks every byte of the replies.
func (c *client) do(x batch) error {
	for i, e := range x {
		if len(e.requests) > 0 {
			_, _ = c.conns[i].Write(e.requests)
		}
	}
	for i, e := range x {
		c.got = slices.Grow(c.got[:0], len(e.replies))[:len(e.replies)]
		if _, err := io.ReadFull(c.conns[i], c.got); err != nil {
			return err
		}
		if !bytes.Equal(c.got, e.replies) {
			return fmt.Errorf("the reply to %.80q is %.200q", e.requests, c.got)
		}
	}
	return nil
}

// fill stores the items of the usual size, and of any others.
func (s *setup) fill(b *testing.B, sizes ...int) *setup {
	c := s.connect(b)
	defer c.close()
	for _, size := range append(sizes, usualSize) {
		x := s.newBatch()
		for n := range itemsOf(size) {
			x.addSet(item{size, n})
			if n%100 == 99 || n == itemsOf(size)-1 {
				require.NoError(b, c.do(x), s.name)
				x = s.newBatch()
			}
		}
	}
	return s
}
