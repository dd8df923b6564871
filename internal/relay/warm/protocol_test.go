package warm

import (
	"testing"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/relay/authority"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/testing/peertest"
)

// Release 0.2.0 wrote this JSON.
func TestCallsHaveTheReleasedBytes(t *testing.T) {
	state := authority.State{Role: authority.Retired, Generation: 7, Ticket: 3, Leaving: true}
	const stateJSON = `"state":{"role":"retired","term":7,"ticket":3,"leaving":true}`

	peertest.AssertRequest(t, askCall, askRequest{Clients: 5}, `{"purpose":"ask","from":"192.0.2.1:9152","clients":5}`)
	peertest.AssertAnswer(t, askCall, askAnswer{State: state, Clients: 6}, `{`+stateJSON+`,"clients":6}`)

	peertest.AssertRequest(t, forwardCall, deadline.Request{}, `{"purpose":"forward","from":"192.0.2.1:9152"}`)

	peertest.AssertRequest(t, takeOverCall, takeOverRequest{Ticket: 3}, `{"purpose":"take-over","from":"192.0.2.1:9152","ticket":3}`)
	peertest.AssertRequest(t, takeOverCall, takeOverRequest{3, transfer.Request{CopyVersion: 1, Capacity: 64}},
		`{"purpose":"take-over","from":"192.0.2.1:9152","ticket":3,"copyVersion":1,"capacity":64}`)
	peertest.AssertAnswer(t, takeOverCall, takeOverAnswer{State: state}, `{`+stateJSON+`}`)
	peertest.AssertAnswer(t, takeOverCall, takeOverAnswer{state, true, Assignment{slots.Record{Format: slots.FormatOfPermits, Identity: "id", Epoch: 1}, slots.Set{}.With(1).With(2)}},
		`{`+stateJSON+`,"accepted":true,"share":{"record":{"format":1,"identity":"id","epoch":1},"serving":"1-2"}}`)
}
