package warm

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
)

// peerClients is how many clients the member's other relays last said that they have.
// All of them end up on the holder's memcached, so they count against one limit.
type peerClients struct {
	// mu guards told.
	mu   sync.Mutex
	told map[netip.AddrPort]clientCount
}

type clientCount struct {
	clients int
	at      time.Time
}

func (p *peerClients) note(from netip.AddrPort, clients int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.told[from] = clientCount{clients, time.Now()}
}

func (p *peerClients) total(maxAge time.Duration) (clients int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for from, count := range p.told {
		if time.Since(count.at) > maxAge {
			delete(p.told, from)
		} else {
			clients += count.clients
		}
	}
	return clients
}

// ClientsElsewhere is how many of the member's clients are connected to its other pods.
func (r *Relay) ClientsElsewhere() int { return r.peerClients.total(r.config.Timing.Call) }

// ask gets another relay's state, and tells it how many clients this one has.
func (r *Relay) ask(ctx context.Context, pod netip.AddrPort, clients int) (askAnswer, error) {
	conn, answer, err := askCall.Call(ctx, r.peers, pod, askRequest{clients})
	if err == nil {
		stream.Abort(conn)
		r.peerClients.note(pod, answer.Clients)
	}
	return answer, err
}

func (r *Relay) serveAsk(call peer.Call[askRequest, askAnswer]) {
	r.peerClients.note(call.From, call.Request.Clients)
	_ = call.Answer(askAnswer{r.current(), r.proxy.Clients(), r.keeper.Part()})
}
