package uplink

import (
	"context"
	"encoding/json"
	"net/netip"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
)

// Sweep has a pod go through its items. It goes on with a SweepReply in a line of JSON at least once a Heartbeat.
const Sweep peer.Protocol[SweepRequest, peer.Verdict] = "sweep"

// A SweepRequest is one pod's part in a stats.ItemsRequest.
type SweepRequest struct {
	stats.ItemsRequest
	Slots slots.Set `json:"slots"`
	// AsReplica is for the slots that the pod follows, in place of those that it serves. It is only for a delete.
	AsReplica bool `json:"asReplica,omitempty"`
	// Repeated lets the pod pass over the slots that it could not finish now anyway.
	Repeated bool `json:"repeated,omitempty"`
}

// A SweepReply is the last one if it has a Result.
type SweepReply struct {
	stats.Progress
	Result *SweepResult `json:"result,omitempty"`
}

// A SweepResult says what a sweep has finished. After a delete, the pod has no older item of
// the prefix in those slots, and none is on its way from there to another pod.
type SweepResult struct {
	// Served are the slots that the pod has served throughout.
	Served slots.Set `json:"served"`
	// Replicas are those of Served, which must be swept next. With AsReplica, they are those that the pod has been throughout.
	Replicas []slots.Replica `json:"replicas,omitempty"`
	// Trouble says, for a user, why other slots are not finished.
	Trouble string `json:"trouble,omitempty"`
}

// Sweep calls a pod, and passes its progress on.
func (c *Client) Sweep(ctx context.Context, pod netip.AddrPort, request SweepRequest, report func(stats.Progress)) (SweepResult, error) {
	conn, err := accepted(Sweep.Call(ctx, c.peers, pod, request))
	if err != nil {
		return SweepResult{}, err
	}
	defer stream.Abort(conn)
	defer context.AfterFunc(ctx, func() { stream.Abort(conn) })()
	replies := json.NewDecoder(&stream.WithDeadline{Conn: conn, ReadTimeout: c.silence, WriteTimeout: c.silence})
	for {
		var reply SweepReply
		if err := replies.Decode(&reply); err != nil {
			return SweepResult{}, err
		}
		report(reply.Progress)
		if reply.Result != nil {
			return *reply.Result, nil
		}
	}
}
