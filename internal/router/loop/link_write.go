package loop

import (
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/router/protocol"
)

const (
	// lineKeys keeps a get off the relay's slow path.
	lineKeys = 120
	// linkBuffer is the memory that a link's output starts with.
	linkBuffer = 16 << 10
)

// send takes a call. Its value, if any, is in its client's input.
func (k *link) send(c *call, value []byte) {
	if c.spec.Kind == protocol.Values {
		k.addKey(c)
	} else {
		k.addRequest(c, value)
	}
	if k.last == nil {
		k.first, k.progress = c, k.loop.now
	} else {
		k.last.nextOnLink = c
	}
	k.last, c.state, c.link, c.sent = c, inFlight, k, k.loop.now
	k.sent++
	k.enqueue()
}

// makeRoom lets so many bytes be appended to the output.
func (k *link) makeRoom(size int) {
	if len(k.out.spare()) < size {
		k.loop.pool.resize(&k.out, max(k.out.len()+size, linkBuffer))
	}
}

func (k *link) addRequest(c *call, value []byte) {
	k.line.keys, c.tag = 0, protocol.NewTag()
	k.makeRoom(len(c.head) + protocol.MaxAdded)
	k.out.data = c.spec.AppendHead(k.out.data, c.head, c.tag)
	k.addValue(c.client, value)
	if c.spec.Marked() {
		k.makeRoom(protocol.MaxAdded)
		k.out.data = protocol.AppendMarker(k.out.data, c.slot, c.tag)
	}
}

// addValue copies a value that fits the link's share, and takes over the buffer of any other.
func (k *link) addValue(from *client, value []byte) {
	if k.backlog()+len(value)+protocol.MaxAdded > k.loop.budget.linkShare {
		if input, ok := from.detachInput(value); ok {
			k.seal(segment{buffer: k.out})
			k.seal(input)
			k.out = buffer{}
			return
		}
	}
	k.loop.pool.append(&k.out, value, linkBuffer)
}

// addKey joins the last get if it can, whichever client that came from.
func (k *link) addKey(c *call) {
	const longest = len("gats -2147483648 \r\n") + wire.MaxKey
	k.makeRoom(longest)
	out, line := k.out.data, &k.line
	if line.keys > 0 && line.keys < lineKeys && line.size+longest <= wire.MaxLine && line.verb == c.spec.Verb {
		out, k.last.endsLine = out[:len(out)-len("\r\n")], false
	} else {
		line.verb, line.keys, line.size = c.spec.Verb, 0, 0
		out = line.verb.Append(out)
	}
	k.out.data = append(append(append(out, ' '), c.head...), "\r\n"...)
	line.keys, line.size, c.endsLine = line.keys+1, line.size+1+len(c.head), true
}

func (k *link) write() error {
	if k.backlog() == 0 && k.socket.Flushed() {
		return nil
	}
	wasCongested := k.congested()
	err := k.writeInOrder()
	k.line.keys, k.wrote = 0, k.loop.now
	if wasCongested && !k.congested() {
		k.loop.wakeWaiting()
	}
	return err
}

func (k *link) writeInOrder() error {
	for len(k.sealed) > 0 {
		s := &k.sealed[0]
		n, err := k.socket.Write(s.bytes())
		s.at += n
		if err != nil || s.len() > 0 {
			return err
		}
		k.dropSegment()
	}
	n, err := k.socket.Write(k.out.bytes())
	k.loop.pool.discard(&k.out, n)
	return err
}
