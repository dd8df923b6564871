package loop

import (
	"slices"

	"example.com/memcached-operator/internal/router/protocol"
)

const (
	linkReadSize = 64 << 10
	// linkReads is how often a link is read in one round, before the others have their turn.
	linkReads = 8
)

// read takes replies whatever their clients do, since other clients' replies are behind them.
func (k *link) read() error {
	for range linkReads {
		if !k.socket.Readable() {
			return nil
		}
		room := k.roomForInput()
		if room == nil {
			return nil
		}
		n, err := k.socket.Read(room)
		k.in.extend(n)
		if n > 0 {
			k.progress = k.loop.now
			n, err = k.takeReplies(k.in.bytes())
		}
		k.loop.pool.discard(&k.in, n)
		if err != nil {
			return err
		}
		if k.inbound > 0 && k.in.len() == 0 {
			k.endReply()
		}
	}
	k.enqueue()
	return nil
}

// roomForInput returns where to read into, or nil if the link must wait for memory.
func (k *link) roomForInput() []byte {
	size, _, _ := protocol.FrameReply(k.protocol, k.in.bytes())
	usual := min(linkReadSize, k.loop.budget.linkShare)
	switch {
	case size <= usual && k.inbound == 0 && !slices.Contains(k.loop.budget.starved, k):
		k.loop.pool.resize(&k.in, usual)
		return k.in.spare()
	case !k.admitReply(size):
		return nil
	}
	// Nothing of the next reply is read, so that the memory is free again after this one.
	k.loop.pool.resize(&k.in, size)
	return k.in.spare()[:size-k.in.len()]
}

func (k *link) takeReplies(input []byte) (used int, _ error) {
	for {
		size, key, err := protocol.FrameReply(k.protocol, input[used:])
		if err != nil || size == 0 || used+size > len(input) {
			return used, err
		}
		reply := input[used : used+size : used+size]
		if k.trailer == "" && k.first != nil && k.first.spec.Marked() {
			marker, err := k.first.spec.FrameMarker(k.first.head, reply, input[used+size:], k.first.tag)
			if marker == 0 {
				return used, err
			}
			size += marker
		}
		if paired := k.pair(reply, key); !paired {
			return used, protocol.ErrOutOfStep
		}
		used += size
	}
}

// pair gives a reply to its call, and reports false if it cannot be the one that is due.
func (k *link) pair(reply, key []byte) bool {
	c := k.first
	switch {
	case k.trailer != "":
		due := k.trailer
		k.trailer = ""
		return string(reply) == due
	case c == nil:
		return false
	case c.spec.Kind == protocol.Values:
		return k.pairValue(reply, key)
	}
	reply, verified := c.spec.Verify(c.head, reply, c.tag)
	if verified {
		k.answer(reply)
	}
	return verified
}

// pairValue takes a value or the end of a get. The keys that memcached has passed over are misses.
func (k *link) pairValue(reply, key []byte) bool {
	if key == nil && string(reply) != protocol.EndOfValues {
		return false
	}
	for {
		last := k.first.endsLine
		if string(k.first.head) == string(key) {
			k.answer(reply)
			if last {
				k.trailer = protocol.EndOfValues
			}
			return true
		}
		k.answer(nil)
		if last {
			return key == nil
		}
	}
}

func (k *link) answer(reply []byte) {
	l, c := k.loop, k.pop()
	k.typical = typical(k.typical, len(reply))
	command := c.spec.Command(c.head)
	k.counts.Latency[command].Observe(l.now-c.sent, 1)
	if c.client == nil {
		l.recycle(c)
		return
	}
	c.client.take(c, command, reply)
	l.evictOverBudget()
}
