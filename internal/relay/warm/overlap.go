package warm

import (
	"context"

	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/relay/authority"
)

// yieldToAnotherHolder ends an overlap that leases cannot prevent, as when a DNS
// server on this pod's own node went on listing it while the node was cut off.
func (r *Relay) yieldToAnotherHolder(ctx context.Context, surveyor *surveyor) {
	before := r.current()
	if before.Role != authority.Holding {
		return
	}
	found, _ := surveyor.survey(ctx)
	holder := found.holder()
	if !holder.IsValid() || r.current().Generation != before.Generation {
		return
	}
	r.forfeit("another pod has taken this one's place")
	if r.config.Keeper != nil {
		return // Behind routers, a flush would also have to end the holder's moves.
	}
	// Only now has this relay acknowledged its last write.
	conn, _, err := yieldCall.Call(ctx, r.peers, holder, struct{}{})
	if err != nil {
		r.log.Warn("cannot tell the other holder to drop its items", "holder", holder, "error", err)
		return
	}
	stream.Abort(conn)
}

// surviveOverlap drops this relay's items, since the pod that has yielded may have acknowledged later writes of them.
func (r *Relay) surviveOverlap(call peer.Call[struct{}, peer.Verdict]) {
	r.log.Warn("dropping every item, as another pod has served this member too", "other", call.From)
	if err := r.proxy.Flush(); err != nil {
		r.forfeit("another pod has served this member too, and memcached cannot be flushed: " + err.Error())
	}
	_ = call.Answer(peer.Verdict{Accepted: true})
}
