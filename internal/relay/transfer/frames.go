// Package transfer copies the live items of some slots from one relay to another. A handover, a
// move and a replica are the same stream, and differ in how it ends.
//
// The sender copies every item, then, in rounds, the items that changed during the round before. For a
// handover or a move, when few are left it holds its clients' requests, sends those few, and surrenders. For a
// replica the rounds go on for good, and each write waits until the receiver has deleted its key.
package transfer

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"time"

	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/memcached"
)

// Version numbers the format of a copy. The first rollout after an upgrade
// hands over between two releases, which is cold if their versions differ.
const Version = 1

// A Kind is what a transfer is for.
type Kind uint8

const (
	// Handover goes to the pod that replaces the sender, whose memcached has nothing else.
	Handover Kind = iota
	// Move goes to another member, which then serves the slots.
	Move
	// Replica goes to another member, which keeps the items in case the sender dies.
	Replica
)

// A Request is the part of a call that asks for a copy.
type Request struct {
	// CopyVersion is the Version that the receiver reads, or zero if it wants no items.
	CopyVersion int `json:"copyVersion,omitempty"`
	// Capacity is the bytes that the receiver has for the items, or zero if its memcached did not say.
	Capacity int64 `json:"capacity,omitempty"`
	// WantsState asks for the sender's state with the grant. A relay of release 0.2.0 neither asks for it nor sends it.
	WantsState bool `json:"wantsState,omitempty"`
	// Unrouted says that the receiver has no routers, and will serve every key.
	Unrouted bool `json:"unrouted,omitempty"`
}

// A frame is one byte, followed by the fields that its comment names. A number
// is a varint, and a string follows its length. frameGrant and frameAbort are all
// that a cold handover needs, so no version may change them.
type frame byte

const (
	frameListed    frame = 'L' // number of keys listed for the first pass
	frameItem      frame = 'I' // key, 1 if it is encoded or 0, flags, expiry, value
	frameRead      frame = 'R' // the item before it has been read
	frameDelete    frame = 'D' // key
	frameFlush     frame = 'F' // delay
	frameCopied    frame = 'C' // 1 if the first pass was cut short, or 0
	frameSync      frame = 'S' // the receiver sends it back when it has caught up
	frameHeartbeat frame = 'H'
	frameState     frame = 'M' // the sender's state, which may be longer than other strings
	frameGrant     frame = 'G' // how long requests were held
	frameAbort     frame = 'X' // reason
)

// Only a replica is sent these, so a relay of release 0.2.0 never meets one.
const (
	frameBump    frame = 'B' // key that a client has read; the receiver sends it back if it has no such item
	frameLarge   frame = 'A' // as frameItem, but the value comes in parts, with other frames between them
	framePart    frame = 'P' // the next part of that value; the last one stores the item
	frameVoid    frame = 'V' // that item has changed, and no more parts come
	frameDrained frame = 'E' // every change so far has been sent
	frameRebase  frame = 'T' // the receiver asks to take began afresh, and the sender says from where on it has
)

const (
	bufferSize = 64 << 10
	maxString  = 255
	maxState   = 4 << 20
)

// A channel is one end of a handover's connection. Its first error sticks.
type channel struct {
	conn *stream.WithDeadline
	in   *bufio.Reader
	out  *bufio.Writer
	// Expiries travel as time since began, which each end takes from its own
	// clock: the receiver before it asks, the sender after. So neither time in
	// transit nor a difference between the clocks changes a TTL by more than that call took.
	began time.Time
	err   error
	text  [maxString]byte
	// valueBytes counts the bytes of the values sent.
	valueBytes int64
}

func newChannel(conn net.Conn, began time.Time, timeout time.Duration) *channel {
	c := &channel{conn: &stream.WithDeadline{Conn: conn}, began: began}
	c.in, c.out = bufio.NewReaderSize(c.conn, bufferSize), bufio.NewWriterSize(c.conn, bufferSize)
	c.setTimeout(timeout)
	return c
}

func (c *channel) setTimeout(timeout time.Duration) {
	c.conn.ReadTimeout, c.conn.WriteTimeout = timeout, timeout
}

func (c *channel) fail(err error) {
	if c.err == nil && err != nil {
		c.err = fmt.Errorf("the connection between the pods failed: %w", err)
	}
}

func appendFrame(out []byte, f frame, numbers ...int64) []byte {
	return appendNumbers(append(out, byte(f)), numbers...)
}

func appendNumbers(out []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		out = binary.AppendVarint(out, n)
	}
	return out
}

func appendBytes(out []byte, f frame, s []byte) []byte {
	return append(appendFrame(out, f, int64(len(s))), s...)
}

// appendItem leaves out the value, which has the given length.
func appendItem(out []byte, f frame, item *memcached.Item, length int64, began time.Time) []byte {
	var expiry int64 // never
	if !item.Expires.IsZero() {
		expiry = max(1, item.Expires.Sub(began).Milliseconds())
	}
	return appendNumbers(appendBytes(out, f, item.Key), bit(item.Encoded), int64(item.Flags), expiry, length)
}

func (c *channel) write(frames []byte) {
	_, err := c.out.Write(frames)
	c.fail(err)
}

func (c *channel) put(f frame, numbers ...int64) {
	c.write(appendFrame(c.out.AvailableBuffer(), f, numbers...))
}

func (c *channel) putString(f frame, s []byte) {
	c.write(appendBytes(c.out.AvailableBuffer(), f, s[:min(len(s), maxString)]))
}

func (c *channel) putState(state []byte) { c.write(appendBytes(nil, frameState, state)) }

func (c *channel) putItem(item *memcached.Item) {
	c.write(appendItem(c.out.AvailableBuffer(), frameItem, item, item.Value.N, c.began))
	c.valueBytes += item.Value.N
	c.fail(item.WriteValue(c.out))
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func (c *channel) flush() error {
	if c.err == nil {
		c.fail(c.out.Flush())
	}
	return c.err
}

func (c *channel) frame() frame {
	b, err := c.in.ReadByte()
	c.fail(err)
	return frame(b)
}

func (c *channel) number() int64 {
	n, err := binary.ReadVarint(c.in)
	c.fail(err)
	return n
}

// string is valid until the next call.
func (c *channel) string() []byte {
	n := c.number()
	if n < 0 || n > maxString {
		c.fail(fmt.Errorf("a string of %d bytes", n))
		return nil
	}
	_, err := io.ReadFull(c.in, c.text[:n])
	c.fail(err)
	return c.text[:n]
}

func (c *channel) state() []byte {
	n := c.number()
	if n < 0 || n > maxState {
		c.fail(fmt.Errorf("a state of %d bytes", n))
		return nil
	}
	state := make([]byte, n)
	_, err := io.ReadFull(c.in, state)
	c.fail(err)
	return state
}

func (c *channel) item(item *memcached.Item) {
	*item = memcached.Item{Key: c.string(), Encoded: c.number() != 0, Flags: uint64(c.number())}
	if expiry := c.number(); expiry != 0 {
		item.Expires = c.began.Add(time.Duration(expiry) * time.Millisecond)
	}
	item.Value = io.LimitedReader{R: c.in, N: c.number()}
	if item.Value.N < 0 {
		c.fail(fmt.Errorf("a value of %d bytes", item.Value.N))
	}
}
