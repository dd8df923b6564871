package routed

import (
	"testing"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/testing/peertest"
)

// Release 0.2.0 wrote this JSON.
func TestAMoveHasTheReleasedBytes(t *testing.T) {
	move := slots.Move{From: 1, To: 2, Slots: slots.Set{}.With(1).With(2), Epoch: 4}
	peertest.AssertRequest(t, moveCall, moveRequest{transfer.Request{CopyVersion: 1, Capacity: 64}, move, "id"},
		`{"purpose":"move","from":"192.0.2.1:9152","copyVersion":1,"capacity":64,"move":{"from":1,"to":2,"slots":"1-2","epoch":4},"identity":"id"}`)
}
