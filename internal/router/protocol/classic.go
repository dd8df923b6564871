package protocol

import (
	"bytes"

	"example.com/memcached-operator/internal/dataplane/wire"
)

// A classic reply does not say which request it is for. So set, delete, incr and decr are sent as
// the meta commands that do exactly the same, and which take a Tag. The others have no such twin:
// an ms that finds no memory deletes the item even if it was only to add one, and an mg that touches
// a stale item takes the one right to refresh it. They are sent as they are, and are Marked.

func (p *Parser) get(verb Verb, line, keys []byte) {
	goodExpiry := true
	if verb.touch {
		var expiry []byte
		expiry, keys = NextKey(keys)
		verb.expiry, goodExpiry = signed32(expiry)
	}
	switch {
	case len(keys) > 0 && !goodExpiry:
		p.reject(Malformed, badExpiry)
	case len(keys) == 0 || hasAmbiguousByte(keys) || hasLongKey(keys):
		p.reject(Malformed, badFormat)
	default:
		r := &p.request
		r.Action, r.Keys, r.KeysAt = Get, keys, len(line)-len(keys)
		r.Spec = ReplySpec{Kind: Values, Verb: verb, Fetches: true, Repeatable: !verb.touch}
	}
}

// hasLongKey hops from space to space, each time as far as a key may reach.
func hasLongKey(keys []byte) bool {
	for len(keys) > wire.MaxKey {
		space := bytes.LastIndexByte(keys[:wire.MaxKey+1], ' ')
		if space < 0 {
			return true
		}
		keys = keys[space+1:]
	}
	return false
}

// storage reads: set KEY FLAGS EXPIRY LENGTH [CAS] [noreply].
func (p *Parser) storage(command []byte, args [][]byte, input []byte) {
	length, framed := 0, len(args) >= 4
	if framed {
		length, framed = valueLength(args[3])
	}
	if !framed {
		// As in memcached, the error is given even for noreply, and the value is taken for the next command.
		p.reject(Malformed, badFormat)
		return
	}
	p.noteNoreply(args)
	key, hasToken := args[0], string(command) == "cas"
	flags, goodFlags := storageFlags(args[1])
	expiry, goodExpiry := storageExpiry(args[2])
	token, goodToken := uint64(0), !hasToken
	if hasToken && len(args) > 4 {
		token, goodToken = unsigned64(args[4])
	}
	switch {
	case !isKey(key) || !goodFlags || !goodExpiry || !goodToken:
		p.skipValue(length)
		p.reject(Malformed, badFormat)
	case length > p.MaxValue:
		p.oversizedStorage(command, key, length)
	case string(command) == "set":
		p.begin("ms", key)
		p.addUnsigned(" ", uint64(length))
		p.placeTag()
		if flags != 0 {
			p.addUnsigned(" F", uint64(flags))
		}
		if expiry != 0 {
			p.addSigned(" T", expiry)
		}
		p.forwardWithValue(input, length)
	default:
		p.begin(string(command), key)
		p.addUnsigned(" ", uint64(flags))
		p.addSigned(" ", expiry)
		p.addUnsigned(" ", uint64(length))
		if hasToken {
			p.addUnsigned(" ", token)
		}
		p.forwardWithValue(input, length)
	}
}

func (p *Parser) oversizedStorage(command, key []byte, length int) {
	switch {
	case string(command) == "set":
		// With noreply this stays silent, as in memcached: to every reader, the item was stored and evicted.
	case string(command) != "add" && p.request.Spec.unanswered():
		// The client may never look at its connection again, so the value that it meant to change must go.
		p.overrideNoreply()
	default:
		p.request.Key = key
		p.skipValue(length)
		p.reject(TooLarge, tooLarge)
		return
	}
	p.begin("md", key)
	p.deleteInstead(length)
}

// deletion reads: delete KEY [0] [noreply]. The first argument is the key, even if it is "noreply".
func (p *Parser) deletion(args [][]byte) {
	if !p.keyAnd(0, args) {
		return
	}
	if len(args) > 3 {
		// memcached 1.6.45 would delete the first of what is meant as a list of keys, and report success.
		p.reject(Malformed, unknownCommand)
		return
	}
	p.begin("md", args[0])
	p.placeTag()
	p.forwardLine()
}

// keyAnd checks that a classic command has a key and so many more arguments.
func (p *Parser) keyAnd(more int, args [][]byte) bool {
	if len(args) > more {
		p.noteNoreply(args[1:])
		if isKey(args[0]) {
			return true
		}
	}
	p.reject(Malformed, badFormat)
	return false
}

// arithmetic reads: incr KEY DELTA [noreply], and decr likewise.
func (p *Parser) arithmetic(command []byte, args [][]byte) {
	if !p.keyAnd(1, args) {
		return
	}
	delta, ok := unsigned64(args[1])
	if !ok {
		p.reject(Malformed, "CLIENT_ERROR invalid numeric delta argument")
		return
	}
	p.begin("ma", args[0])
	p.placeTag()
	p.addUnsigned(" v D", delta)
	if string(command) == "decr" {
		p.out = append(p.out, " MD"...)
	}
	p.forwardLine()
}

// touch reads: touch KEY EXPIRY [noreply].
func (p *Parser) touch(args [][]byte) {
	if !p.keyAnd(1, args) {
		return
	}
	expiry, ok := signed32(args[1])
	if !ok {
		p.reject(Malformed, badExpiry)
		return
	}
	p.begin("touch", args[0])
	p.addSigned(" ", expiry)
	p.forwardLine()
}

var (
	stored   = []byte("STORED" + crlf)
	deleted  = []byte("DELETED" + crlf)
	notFound = []byte("NOT_FOUND" + crlf)
	unstored = []byte("NOT_STORED" + crlf)
	oversize = []byte(tooLarge + crlf)
)

// classicReply turns the reply to a meta command into that of the classic one for which it was sent. An error stays as it is.
func classicReply(head, reply []byte) []byte {
	switch code := string(reply[:2]); {
	case code == "VA":
		return reply[bytes.IndexByte(reply, '\n')+1:]
	case code == "HD" && head[1] == 's':
		return stored
	case code == "HD":
		return deleted
	case code == "NF":
		return notFound
	case code == "NS":
		return unstored
	}
	return reply
}
