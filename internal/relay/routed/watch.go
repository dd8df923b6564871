package routed

import (
	"io"
	"net/http"
	"reflect"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/report"
)

// A doorbell tells the operator when to ask for the relay's status, so that it need not poll an idle cache.
type doorbell struct {
	// mu guards the fields below.
	mu   sync.Mutex
	last report.Status
	// rung is closed, and replaced, when the status has changed.
	rung chan struct{}
}

// note rings if the status has changed in a way that the operator acts on.
func (d *doorbell) note(status report.Status) {
	status = significant(status)
	d.mu.Lock()
	defer d.mu.Unlock()
	if !reflect.DeepEqual(status, d.last) {
		close(d.rung)
		d.last, d.rung = status, make(chan struct{})
	}
}

// significant leaves out the figures that change all the time.
func significant(status report.Status) report.Status {
	kept := report.Status{Outcome: status.Outcome, Refusing: status.Refusing, Seeker: status.Seeker}
	if held := status.Slots; held != nil {
		membership := *held.Membership
		membership.ProbationSeconds, membership.LagSeconds = min(1, membership.ProbationSeconds), 0
		kept.Slots = &report.Slots{SlotStatus: held.SlotStatus, Membership: &membership, Source: held.Source}
	}
	return kept
}

func (d *doorbell) next() <-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rung
}

// Watch answers a GET of report.WatchPath.
func (m *Member) Watch(w http.ResponseWriter, r *http.Request) {
	const heartbeat = report.WatchHeartbeatSeconds * time.Second
	control := http.NewResponseController(w)
	w.Header().Set("Content-Type", "text/plain")
	rung := m.doorbell.next()
	for line := ""; ; {
		_ = control.SetWriteDeadline(time.Now().Add(heartbeat))
		if _, err := io.WriteString(w, line); err != nil || control.Flush() != nil {
			return
		}
		select {
		case <-rung:
			line, rung = "changed\n", m.doorbell.next()
		case <-time.After(heartbeat):
			line = "\n"
		case <-r.Context().Done():
			return
		}
	}
}
