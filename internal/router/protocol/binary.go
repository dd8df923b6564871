package protocol

import (
	"encoding/binary"

	"example.com/memcached-operator/internal/dataplane/wire"
)

const (
	opSet     wire.Opcode = 0x01
	opDelete  wire.Opcode = 0x04
	opQuit    wire.Opcode = 0x07
	opFlush   wire.Opcode = 0x08
	opGetKey  wire.Opcode = 0x0c
	opStat    wire.Opcode = 0x10
	opGatKey  wire.Opcode = 0x23
	opNothing wire.Opcode = 0xff

	statusTooLarge wire.Status = 0x03
	statusUnknown  wire.Status = 0x81
)

// A binaryCommand is the body that memcached wants with an opcode.
type binaryCommand struct {
	known, quiet bool
	// nonQuiet is the opcode that does the same and is always answered.
	nonQuiet wire.Opcode
	extras   int
	keyed    bool
	stores   bool
	// fetches and repeatable are as in ReplySpec.
	fetches, repeatable bool
}

var binaryCommands = func() (table [256]binaryCommand) {
	// Each pair is a command and its quiet twin.
	define := func(c binaryCommand, pairs ...[2]wire.Opcode) {
		for _, pair := range pairs {
			c.known, c.nonQuiet, c.quiet = true, pair[0], false
			table[pair[0]] = c
			if pair[1] != opNothing {
				c.quiet = true
				table[pair[1]] = c
			}
		}
	}
	type pair = [2]wire.Opcode
	define(binaryCommand{keyed: true, fetches: true, repeatable: true}, pair{0x00, 0x09}, pair{opGetKey, 0x0d})        // get, getk
	define(binaryCommand{keyed: true, fetches: true, extras: 4}, pair{0x1d, 0x1e}, pair{opGatKey, 0x24})               // gat, gatk
	define(binaryCommand{keyed: true, stores: true, extras: 8}, pair{opSet, 0x11}, pair{0x02, 0x12}, pair{0x03, 0x13}) // set, add, replace
	define(binaryCommand{keyed: true, stores: true}, pair{0x0e, 0x19}, pair{0x0f, 0x1a})                               // append, prepend
	define(binaryCommand{keyed: true, extras: 20}, pair{0x05, 0x15}, pair{0x06, 0x16})                                 // incr, decr
	define(binaryCommand{keyed: true, extras: 4}, pair{0x1c, opNothing})                                               // touch
	define(binaryCommand{keyed: true}, pair{opDelete, 0x14})
	define(binaryCommand{}, pair{opQuit, 0x17}, pair{opFlush, 0x18}, pair{opStat, opNothing}, pair{wire.OpNoop, opNothing}, pair{wire.OpVersion, opNothing})
	return table
}()

func (c *binaryCommand) accepts(h wire.Header, value int64) bool {
	extras := h.ExtrasLen() == c.extras || c.nonQuiet == opFlush && h.ExtrasLen() == 4
	key := h.KeyLen() > 0 == c.keyed || c.nonQuiet == opStat
	return extras && key && (value == 0 || c.stores)
}

func (p *Parser) binary(input []byte) {
	if len(input) < wire.HeaderSize {
		return
	}
	r, h := &p.request, wire.Header(input)
	c := &binaryCommands[h.Opcode()]
	keyAt := wire.HeaderSize + h.ExtrasLen()
	valueAt := keyAt + h.KeyLen()
	value := h.BodyLen() - int64(valueAt-wire.HeaderSize)
	r.Size, r.Spec = wire.HeaderSize, ReplySpec{Kind: Binary, opcode: h.Opcode(), quiet: c.quiet, Fetches: c.fetches, Repeatable: c.repeatable}
	switch {
	case !h.IsRequest():
		r.Action, r.Fault, r.Close = Answer, Malformed, true
	case value < 0:
		r.Close = true
		p.answerBinary(Malformed, h, statusUnknown, "Unknown command")
	case h.KeyLen() > wire.MaxKey || c.known && !c.accepts(h, value):
		r.Close = true
		p.answerBinary(Malformed, h, wire.StatusInvalid, "Invalid arguments")
	case mayBeClusterRequest(h):
		p.binaryConfig(input)
	case !c.known:
		r.Skip = h.BodyLen()
		p.answerBinary(Malformed, h, statusUnknown, "Unknown command")
	case len(input) < valueAt:
		r.Size = 0
	case value > int64(p.MaxValue):
		r.Size, r.Skip, r.Key = valueAt, value, input[keyAt:valueAt]
		p.oversizedBinary(c, h)
	case len(input) < valueAt+int(value):
		r.Size, r.Key = valueAt+int(value), input[keyAt:valueAt]
	default:
		r.Size, r.Key = valueAt+int(value), input[keyAt:valueAt]
		p.out = append(p.out[:0], input[:valueAt]...)
		// The data type and the two reserved bytes mean nothing to memcached today.
		p.out[1], p.out[5], p.out[6], p.out[7] = byte(c.nonQuiet), 0, 0, 0
		r.Action, r.Head, r.Value = Forward, p.out, input[valueAt:r.Size]
		if !c.keyed {
			p.keylessBinary(c, h)
		}
	}
}

func (p *Parser) answerBinary(fault Fault, h wire.Header, status wire.Status, text string) {
	p.out = h.AppendReply(p.out[:0], status, nil, text)
	p.request.Action, p.request.Fault, p.request.Reply = Answer, fault, p.out
}

// oversizedBinary turns a set into a delete, as deleteInstead does.
func (p *Parser) oversizedBinary(c *binaryCommand, h wire.Header) {
	r := &p.request
	if c.nonQuiet != opSet {
		p.answerBinary(TooLarge, h, statusTooLarge, "Too large.")
		return
	}
	// But for its first byte, a reply with a key has the layout of this request.
	p.out = h.AppendReply(p.out[:0], wire.StatusOK, r.Key, "")
	p.out[0], p.out[1] = h[0], byte(opDelete)
	r.Action, r.Fault, r.Head, r.Spec.oversized = Forward, TooLarge, p.out, true
}

func (p *Parser) keylessBinary(c *binaryCommand, h wire.Header) {
	switch r := &p.request; c.nonQuiet {
	case wire.OpVersion:
		r.Action = Version
	case opStat:
		r.Action = Stats
		switch statsFault(r.Key) {
		case Unsupported:
			p.answerBinary(Unsupported, h, wire.StatusInvalid, "stats "+string(r.Key)+notAvailable)
		case Malformed:
			p.answerBinary(Malformed, h, wire.StatusNotFound, "Not found")
		default:
		}
	case opFlush:
		r.Action = Flush
		if h.ExtrasLen() > 0 && binary.BigEndian.Uint32(h[wire.HeaderSize:]) > 0 {
			p.answerBinary(Unsupported, h, wire.StatusInvalid, delayedFlush+notAvailable)
		}
	default:
		r.Action, r.Close = Answer, c.nonQuiet == opQuit
		if !c.quiet {
			p.answerBinary(NoFault, h, wire.StatusOK, "")
		}
	}
}
