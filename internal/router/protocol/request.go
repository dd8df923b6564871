// Package protocol decides what the router does with each request, and what a client sees of each reply.
//
// Many clients share one connection to a member, so a request that the member framed in another way
// than the router would give one client the replies of another. There are two defences.
//
// The parser checks each request as memcached 1.6.45 does, and answers a malformed one itself. It
// writes the others afresh, in a form that every version frames alike and answers exactly once. No
// byte of a client's reaches a member but for keys and values.
//
// And each reply must prove which request it is for, as tag.go describes. So a memcached that
// parses differently after all costs a connection, and never a wrong value or acknowledgement.
package protocol

import "example.com/memcached-operator/internal/dataplane/wire"

// MaxGetLine is the length of the longest line of keys.
const MaxGetLine = 4 << 20

// An Action is what a request asks of the router.
type Action uint8

const (
	// Incomplete means that more must be read. Size is the request's length, or 0 if that is not known yet. With a Size comes the Key.
	Incomplete Action = iota
	// Answer means that Reply, which may be empty, is all there is to it.
	Answer
	// Forward sends Head and Value to the member that has Key.
	Forward
	// Get asks for each of Keys.
	Get
	// Flush empties the cache.
	Flush
	// Stats asks for the group of statistics that Key names.
	Stats
	// Version asks for memcached's version.
	Version
	// Discover asks for the nodes of an ElastiCache cluster.
	Discover
)

// A Fault is why the router rejects a request.
type Fault uint8

// The faults. A request that has none has NoFault.
const (
	NoFault Fault = iota
	Malformed
	TooLarge
	Unsupported
)

// A Request is valid until its Parser's next call, and for as long as the input is unchanged.
type Request struct {
	Action Action
	Fault  Fault
	// Close says that the connection ends after the reply.
	Close bool
	Spec  ReplySpec
	// Size is how much of the input the request takes, and Skip how much more must be thrown away.
	Size int
	Skip int64

	Reply []byte
	// Key is decoded, as memcached stores it.
	Key, Head, Value []byte
	// Keys is for NextKey. It begins KeysAt bytes into the input.
	Keys   []byte
	KeysAt int
}

// A Parser holds the space in which requests are written afresh. It keeps nothing of a connection.
type Parser struct {
	// MaxValue is the members' largest item. A longer value is never held in memory.
	MaxValue int

	request Request
	out     []byte
	words   [maxWords][]byte
	// encoded says that a meta command's key came in base64, and has been decoded into key.
	encoded bool
	key     [wire.MaxKey]byte
}

// Parse reads the request that input begins. The first searched bytes are known to hold no line's end.
func (p *Parser) Parse(protocol wire.Protocol, input []byte, searched int) *Request {
	p.request = Request{}
	if protocol == wire.Binary {
		p.binary(input)
	} else {
		p.text(input, searched)
	}
	return &p.request
}
