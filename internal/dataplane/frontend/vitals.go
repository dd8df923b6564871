package frontend

import (
	"encoding/json"
	"net"
	"net/http"
	"net/netip"
	"os"
	"time"

	"example.com/memcached-operator/internal/contract/vitals"
	"example.com/memcached-operator/internal/dataplane/cgroup"
)

// Flushed leaves a trace of a client's flush.
func (f *Frontend) Flushed(client netip.Addr) {
	f.flushes.add(f.log, "a client sent flush_all", client)
}

// FlushedOn is Flushed for the client of a connection.
func (f *Frontend) FlushedOn(client net.Conn) { f.Flushed(addressOf(client)) }

func (f *Frontend) refusals() map[string]int64 {
	return map[string]int64{
		vitals.OverLimit: f.overLimit.latest().count, vitals.BadHandshake: f.badHandshakes.latest().count,
		vitals.WrongLogin: f.wrongLogins.latest().count, vitals.NoLogin: f.noLogins.latest().count,
	}
}

// Vitals answers at vitals.Path. complete, if not nil, adds what the frontend does not know.
func (f *Frontend) Vitals(complete func(*vitals.Report) error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		report := vitals.Report{
			UptimeSeconds: int64(time.Since(f.started).Seconds()), Connections: f.open.Load(),
			Errors: f.refusals(), Flushes: f.flushesSoFar(), CPU: cgroup.CPU(),
		}
		var err error
		if complete != nil {
			err = complete(&report)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(report)
	}
}

func (f *Frontend) flushesSoFar() vitals.Flushes {
	last := f.flushes.latest()
	if last.count == 0 {
		return vitals.Flushes{}
	}
	flushes := vitals.Flushes{Count: last.count, SecondsAgo: int64(time.Since(last.at).Seconds())}
	if key, _ := os.ReadFile(f.config.KeyFile); len(key) > 0 && last.client.IsValid() {
		flushes.Sender = vitals.SealAddress(key, last.client)
	}
	return flushes
}
