package warm

import (
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/transfer"
)

// The calls that the relays of one member make to each other.
const (
	// askCall wants only the answer.
	askCall peer.Protocol[askRequest, askAnswer] = "ask"
	// forwardCall goes on with one client's requests, and gets no answer.
	forwardCall peer.Protocol[deadline.Request, struct{}] = "forward"
	// takeOverCall wants authority, and goes on with the frames of package transfer.
	takeOverCall peer.Protocol[takeOverRequest, takeOverAnswer] = "take-over"
	// yieldCall says that the caller had authority at the same time as the relay that it calls, and has given it up.
	yieldCall peer.Protocol[struct{}, peer.Verdict] = "yield"
)

type askRequest struct {
	// Clients is how many are connected to the caller.
	Clients int `json:"clients,omitempty"`
}

type askAnswer struct {
	State authority.State `json:"state"`
	// Clients is how many are connected to the relay that answers.
	Clients int   `json:"clients,omitempty"`
	Part    *Part `json:"part,omitempty"`
}

type takeOverRequest struct {
	Ticket authority.Ticket `json:"ticket,omitempty"`
	transfer.Request
}

type takeOverAnswer struct {
	State      authority.State `json:"state"`
	Accepted   bool            `json:"accepted,omitempty"`
	Assignment Assignment      `json:"share,omitzero"`
}
