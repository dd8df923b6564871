// Package standin stands in for the pods of routed caches, where a test or a benchmark is about the operator.
// Each answers on the relay's status port at a loopback address of its own, which needs Linux. None holds items.
package standin

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
)

// A Relay is a member's. It adopts the records that are sealed for it, and otherwise says what it is told to.
type Relay struct {
	Address netip.Addr
	ordinal int
	key     []byte
	server  *http.Server

	// mu guards all that follows.
	mu        sync.Mutex
	says      report.Membership
	record    slots.Record
	challenge string
	hung      bool
	// news is closed and replaced when there is some.
	news  chan struct{}
	asked int
}

// StartRelay runs a relay with a new ID, until it is closed.
func StartRelay(address netip.Addr, ordinal int, handoverKey []byte) (*Relay, error) {
	r := &Relay{
		Address: address, ordinal: ordinal, key: handoverKey,
		says: report.Membership{ID: slots.ID(rand.Text())}, challenge: rand.Text(), news: make(chan struct{}),
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /status", r.serveStatus)
	routes.HandleFunc("POST "+report.RecordPath, r.takeRecord)
	routes.HandleFunc("GET "+report.WatchPath, r.serveWatch)
	server, err := serve(address, routes)
	if err != nil {
		return nil, err
	}
	r.server = server
	return r, nil
}

// Close ends the relay and its connections.
func (r *Relay) Close() { _ = r.server.Close() }

// Hang has the relay answer nothing from now on, and close nothing, as if its node were dead.
func (r *Relay) Hang() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hung = true
}

// Change changes what the relay says, and rings.
func (r *Relay) Change(change func(*report.Membership)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.says)
	r.ring()
}

func (r *Relay) ring() {
	close(r.news)
	r.news = make(chan struct{})
}

// ID is the relay's own.
func (r *Relay) ID() slots.ID {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.says.ID
}

// Record is the last that it has adopted.
func (r *Relay) Record() slots.Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.record
}

// Asked counts the times that it has given its status.
func (r *Relay) Asked() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.asked
}

// answer calls do with the lock held, unless the relay hangs.
func (r *Relay) answer(request *http.Request, do func()) {
	r.mu.Lock()
	hung := r.hung
	if !hung {
		do()
	}
	r.mu.Unlock()
	if hung {
		<-request.Context().Done()
	}
}

func (r *Relay) serveStatus(w http.ResponseWriter, request *http.Request) {
	r.answer(request, func() {
		r.asked++
		member := r.says
		says := report.Slots{Challenge: r.challenge, CapacityBytes: 64 << 20, Membership: &member}
		says.Identity, says.Epoch = r.record.Identity, r.record.Epoch
		if r.record.Names(member.ID) {
			member.Leased, member.Filled = true, r.record.Replicated(r.ordinal)
			says.Serving = r.record.Owned(r.ordinal).Minus(r.record.Moving()).Union(r.record.Arriving(r.ordinal))
		}
		_ = json.NewEncoder(w).Encode(report.Status{Outcome: report.First, Slots: &says})
	})
}

func (r *Relay) takeRecord(w http.ResponseWriter, request *http.Request) {
	sealed, _ := io.ReadAll(request.Body)
	r.answer(request, func() {
		record, err := slots.Open(sealed, r.key, r.challenge)
		if err != nil || record.Identity == r.record.Identity && record.Epoch < r.record.Epoch {
			w.WriteHeader(http.StatusConflict)
			return
		}
		r.record, r.challenge = record, rand.Text()
		r.ring()
		w.WriteHeader(http.StatusNoContent)
	})
}

func (r *Relay) serveWatch(w http.ResponseWriter, request *http.Request) {
	heartbeat := time.NewTicker(report.WatchHeartbeatSeconds * time.Second)
	defer heartbeat.Stop()
	for line := ""; request.Context().Err() == nil; {
		var news chan struct{}
		r.answer(request, func() {
			news = r.news
			_, _ = io.WriteString(w, line)
			_ = http.NewResponseController(w).Flush()
		})
		select {
		case <-news:
			line = "news\n"
		case <-heartbeat.C:
			line = "\n"
		case <-request.Context().Done():
		}
	}
}
