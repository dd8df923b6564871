package plugin

import (
	"fmt"
	"io"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/stats"
)

// meterEvery is also how long work must take before it shows any progress.
const meterEvery = 2 * time.Second

// A meter writes a line whenever long work has come further. It does so from a goroutine of its own, so that the work never waits for a terminal.
type meter struct {
	deletes bool
	stop    func()

	// mu guards the fields below.
	mu               sync.Mutex
	scanned, deleted int64
	// waiting is why the work waits now, and waited why it last did.
	waiting, waited string
}

func startMeter(out io.Writer, deletes bool) *meter {
	stopped, writer := make(chan struct{}), new(sync.WaitGroup)
	m := &meter{deletes: deletes, stop: func() {
		close(stopped)
		writer.Wait()
	}}
	writer.Go(func() {
		for tick, shown := time.Tick(meterEvery), ""; ; {
			select {
			case <-stopped:
				return
			case <-tick:
			}
			if line := m.line(); line != shown {
				fmt.Fprintln(out, printable(line))
				shown = line
			}
		}
	})
	return m
}

// add calls locked under the meter's lock.
func (m *meter) add(progress stats.Progress, locked func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scanned, m.deleted = m.scanned+progress.Scanned, m.deleted+progress.Deleted
	switch {
	case progress.Waiting != "":
		m.waiting, m.waited = progress.Waiting, progress.Waiting
	case progress.Deleted > 0 || len(progress.Items) > 0:
		m.waiting = ""
	}
	locked()
}

func (m *meter) lastWait() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.waited
}

func (m *meter) line() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	line := fmt.Sprintf("looked at %d keys", m.scanned)
	if m.deletes {
		line += fmt.Sprintf(", deleted %d", m.deleted)
	}
	if m.waiting != "" {
		line += "; waiting: " + m.waiting
	}
	return line
}
