package loop

import (
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/router/protocol"
)

// clientReads is how often a client is read in one turn, before the others have theirs.
const clientReads = 8

func (c *client) takeRequests() {
	for reads := 0; ; reads++ {
		if needsInput := c.consume(); !needsInput || !c.socket.Readable() {
			return
		}
		if reads == clientReads {
			c.enqueue()
			return
		}
		room := c.roomForInput()
		if room == nil {
			c.wait()
			return
		}
		n, err := c.socket.Read(room)
		c.in.extend(n)
		if c.in.len() >= allowance {
			c.widen()
		}
		if n > 0 {
			c.progress = c.loop.now
			c.upload.extendDue(n)
		}
		if err != nil {
			// A client that has only closed its own side still gets its replies.
			c.phase = finishing
		}
	}
}

// consume starts on as many requests as it may, and reports whether it stopped for want of input.
func (c *client) consume() (needsInput bool) {
	input := c.in.bytes()
	for c.phase == open && !c.stalled && !c.broadcasting && c.dropped == 0 && c.lostWrites == 0 {
		if len(input) == 0 {
			needsInput = true
			break
		}
		var used int
		used, needsInput = c.step(input)
		if used == 0 {
			break
		}
		input = input[used:]
	}
	c.discardInput(c.in.len() - len(input))
	return needsInput
}

// step uses nothing if the next request is incomplete, or must wait.
func (c *client) step(input []byte) (used int, needsInput bool) {
	switch {
	case c.skip > 0:
		used = int(min(c.skip, int64(len(input))))
		c.skip -= int64(used)
		return used, false
	case c.get.keys > 0:
		return c.askForKeys(input), false
	case len(input) < c.need:
		return 0, true
	case !c.started:
		c.started, c.protocol = true, wire.ProtocolOf(input[0])
	}
	r := c.loop.parser.Parse(c.protocol, input, c.searched)
	if r.Action == protocol.Incomplete {
		c.awaitRest(r, len(input))
		return 0, true
	}
	c.searched, c.need = 0, 0
	c.noteWhole()
	if r.Action == protocol.Get {
		c.get.spec, c.get.keys, c.get.tail = r.Spec, len(r.Keys), r.Size-r.KeysAt-len(r.Keys)
		return r.KeysAt, false
	}
	if begun := c.begin(r); !begun {
		return 0, false
	}
	if r.Fault != protocol.NoFault {
		c.recordRejection(r)
	}
	c.skip = r.Skip
	if r.Close && c.phase == open {
		c.phase = finishing
	}
	return r.Size, false
}

// awaitRest notes what is known of a request of which so many bytes have come.
func (c *client) awaitRest(r *protocol.Request, arrived int) {
	if c.searched == 0 && c.need == 0 {
		c.upload.began = c.loop.now
	}
	if r.Size == 0 {
		c.searched, c.need = arrived, 0
	} else {
		c.searched, c.need, c.needSlot = 0, r.Size, slots.Of(r.Key)
	}
}

// begin reports false if the request must wait.
func (c *client) begin(r *protocol.Request) bool {
	switch r.Action {
	case protocol.Forward:
		return c.forward(&r.Spec, slots.Of(r.Key), r.Head, r.Value, r.ValueSize(), false)
	case protocol.Answer:
		return c.answer(r.Reply)
	case protocol.Version:
		if version := c.loop.config.Cache.KnownVersion(); version != "" {
			c.loop.scratch = r.Spec.AppendVersion(c.loop.scratch[:0], r.Head, version)
			return c.answer(c.loop.scratch)
		}
	default:
	}
	return c.broadcast(r)
}

func (c *client) askForKeys(input []byte) (used int) {
	keys := input[:c.get.keys]
	for len(keys) > 0 && !c.stalled {
		key, rest := protocol.NextKey(keys)
		if sent := c.forward(&c.get.spec, slots.Of(key), key, nil, 0, len(rest) == 0); !sent {
			break
		}
		keys = rest
	}
	used, c.get.keys = c.get.keys-len(keys), len(keys)
	if len(keys) == 0 {
		used += c.get.tail
	}
	return used
}
