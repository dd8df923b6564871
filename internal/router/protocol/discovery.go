package protocol

import (
	"fmt"
	"net/netip"

	"example.com/memcached-operator/internal/dataplane/wire"
)

// ElastiCache adds a command to both protocols, with which its clients learn a cluster's nodes. They
// fall back on a get of AmazonElastiCache:cluster only before memcached 1.4.14, so that stays an ordinary key.
const (
	opConfigGet   wire.Opcode = 0x60
	clusterConfig             = "cluster"
	// configVersion rises when a cluster's nodes change, and the routers are always one node.
	configVersion = 1
	flagsSize     = 4
)

// A Node is a server, as ElastiCache's clients are told of it. Some use the name, and some the address.
type Node struct {
	Host    string
	Address netip.AddrPort
}

func isClusterRequest(args [][]byte) bool {
	return len(args) == 2 && string(args[0]) == "get" && string(args[1]) == clusterConfig
}

// mayBeClusterRequest reports whether h has the shape of that request, whose key decides.
func mayBeClusterRequest(h wire.Header) bool {
	return h.Opcode() == opConfigGet && h.ExtrasLen() == 0 && h.KeyLen() == len(clusterConfig) && h.BodyLen() == int64(h.KeyLen())
}

func (p *Parser) binaryConfig(input []byte) {
	r, size := &p.request, wire.HeaderSize+len(clusterConfig)
	switch {
	case len(input) < size:
		r.Size = 0
	case string(input[wire.HeaderSize:size]) == clusterConfig:
		r.Action, r.Size, r.Head = Discover, size, input[:size]
	default:
		r.Size = size
		p.answerBinary(Malformed, wire.Header(input), statusUnknown, "Unknown command")
	}
}

// Cluster is the reply to config get cluster.
func (s *ReplySpec) Cluster(head []byte, node Node) []byte {
	config := fmt.Sprintf("%d\n%s|%s|%d\n", configVersion, node.Host, node.Address.Addr(), node.Address.Port())
	if s.Kind != Binary {
		return fmt.Appendf(nil, "CONFIG %s 0 %d\r\n%s\r\n%s", clusterConfig, len(config), config, EndOfValues)
	}
	// As in the reply to a get, the extras are flags.
	reply := wire.Header(head).AppendReply(nil, wire.StatusOK, nil, string(make([]byte, flagsSize))+config)
	reply[4] = flagsSize
	return reply
}
