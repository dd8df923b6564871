package traffic

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
)

const (
	stopwatchPace = 100 * time.Millisecond
	// A router answers long before this, so the stopwatch abandons no write, and each is over when it has been answered.
	answerWithin = time.Minute
	// connectWithin is how long a new connection may take to be answered.
	connectWithin = 2 * time.Second
)

// StopwatchConfig says what a Stopwatch times.
type StopwatchConfig struct {
	// Name is in its keys. It reads those of the Writers, which may name itself.
	Name    string
	Writers []string
	// Router is a pod's address. Service, if set, gets new connections.
	Router, Service string
	// Lanes have the slots of each member. Each has connections of its own, so that none waits for another.
	Lanes []slots.Set
}

// A Span is a stretch of time.
type Span struct{ From, To time.Time }

// Length is negative if To is before From.
func (s Span) Length() time.Duration { return s.To.Sub(s.From) }

// An Ack is the acknowledgement of a key's version.
type Ack struct {
	Version int
	At      time.Time
}

// A Lane is what became of the writes to some slots.
type Lane struct {
	// Pause is the longest wait for an acknowledgement. If a write failed, it ends when every slot has taken one.
	Pause Span
	// Failing says that writes fail now, and Failures counts the rounds in which one did.
	Failing  bool
	Failures int
	// Writes are those of the lane's shared key, in order. Reads has, for each writer, the start of the last read of each version of its key.
	Writes []Ack
	Reads  map[string]map[int]time.Time
	// SlowestRead is the longest that a read has taken.
	SlowestRead time.Duration
	// Missed is when the last read began that got a miss or an error.
	Missed time.Time
}

// Timings are all that a Stopwatch has seen.
type Timings struct {
	Name  string
	Lanes []Lane
	// Connections counts the new connections to the Service, and Unanswered has the start of each that failed.
	Connections int
	Unanswered  []time.Time
}

// OldValues describes the reads that returned a version after writer had a later one acknowledged.
// The two must have one clock, as the pods of the local cluster have.
func (t Timings) OldValues(writer Timings) (old []string) {
	for i, lane := range t.Lanes {
		for version, began := range lane.Reads[writer.Name] {
			writes := writer.Lanes[i].Writes
			next := slices.IndexFunc(writes, func(write Ack) bool { return write.Version > version })
			if next >= 0 && writes[next].At.Before(began) {
				old = firstFew(old, fmt.Sprintf("lane %d: read version %d, %v after version %d was acknowledged",
					i, version, began.Sub(writes[next].At), writes[next].Version))
			}
		}
	}
	return old
}

// A Stopwatch times a routed cache's writes, member by member.
type Stopwatch struct {
	config StopwatchConfig

	// mu guards the fields below.
	mu      sync.Mutex
	timings Timings
	// waiting has, for each lane, since when it has waited for an acknowledgement, or zero.
	waiting []time.Time
}

// StartStopwatch runs one until ctx ends.
func StartStopwatch(ctx context.Context, config StopwatchConfig) *Stopwatch {
	lanes := len(config.Lanes)
	s := &Stopwatch{config: config, timings: Timings{Name: config.Name, Lanes: make([]Lane, lanes)}, waiting: make([]time.Time, lanes)}
	for lane := range lanes {
		reads := map[string]map[int]time.Time{}
		s.timings.Lanes[lane].Reads = reads
		for _, writer := range config.Writers {
			reads[writer] = map[int]time.Time{}
			go s.read(ctx, lane, writer, reads[writer])
		}
		go s.write(ctx, lane)
	}
	if config.Service != "" {
		go s.connect(ctx)
	}
	return s
}

// Timings counts a wait that has yet to end as a pause.
func (s *Stopwatch) Timings() Timings {
	s.mu.Lock()
	defer s.mu.Unlock()
	timings := s.timings
	timings.Lanes = slices.Clone(timings.Lanes)
	for i := range timings.Lanes {
		lane := &timings.Lanes[i]
		if since := s.waiting[i]; !since.IsZero() {
			lane.paused(since)
			lane.Failing = lane.Failing || time.Since(since) > time.Second
		}
		lane.Reads = maps.Clone(lane.Reads)
		for writer, reads := range lane.Reads {
			lane.Reads[writer] = maps.Clone(reads)
		}
	}
	return timings
}

// Lap forgets the pauses and failures so far.
func (s *Stopwatch) Lap() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timings.Unanswered = nil
	for i := range s.timings.Lanes {
		lane := &s.timings.Lanes[i]
		lane.Pause, lane.Failures, lane.SlowestRead = Span{}, 0, 0
	}
}

func (l *Lane) paused(since time.Time) {
	if time.Since(since) > l.Pause.Length() {
		l.Pause = Span{since, time.Now()}
	}
}

func (s *Stopwatch) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// keysIn returns a key in each of the slots.
func keysIn(some slots.Set, prefix string) (keys []string) {
	for n := 0; !some.Empty(); n++ {
		key := prefix + "-" + strconv.Itoa(n)
		if slot := slots.Of([]byte(key)); some.Has(slot) {
			keys, some = append(keys, key), some.Minus(slots.Set{}.With(slot))
		}
	}
	return keys
}

// write sends the lane's shared key and one other in each round. After a failure it goes on until a round to every slot succeeds.
func (s *Stopwatch) write(ctx context.Context, index int) {
	keys, router := keysIn(s.config.Lanes[index], s.config.Name), redialer{address: s.config.Router}
	for version, failing := 1, false; ctx.Err() == nil; version++ {
		round := []string{keys[0], keys[version%len(keys)]}
		if !failing {
			s.locked(func() { s.waiting[index] = time.Now() })
		}
		stored := router.store(round, version)
		if stored && failing {
			stored = router.store(keys, version)
		}
		failing = !stored
		s.locked(func() {
			lane := &s.timings.Lanes[index]
			lane.Failing = failing
			if failing {
				lane.Failures++
				return
			}
			lane.paused(s.waiting[index])
			lane.Writes, s.waiting[index] = append(lane.Writes, Ack{version, time.Now()}), time.Time{}
		})
		time.Sleep(stopwatchPace)
	}
}

func (s *Stopwatch) read(ctx context.Context, index int, writer string, reads map[int]time.Time) {
	key, router := keysIn(s.config.Lanes[index], writer)[0], redialer{address: s.config.Router}
	for ; ctx.Err() == nil; time.Sleep(stopwatchPace) {
		began := time.Now()
		version, hit := number(router.ask("get " + key))
		s.locked(func() {
			lane := &s.timings.Lanes[index]
			lane.SlowestRead = max(lane.SlowestRead, time.Since(began))
			if hit {
				reads[version] = began
			} else {
				lane.Missed = began
			}
		})
	}
}

func (s *Stopwatch) connect(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(2 * stopwatchPace) {
		go func() {
			began, reply := time.Now(), ""
			if conn, err := openWithin(connectWithin, s.config.Service); err == nil {
				reply, _ = conn.ask(connectWithin-time.Since(began), "mn")
				_ = conn.Close()
			}
			s.locked(func() {
				s.timings.Connections++
				if reply != "MN" {
					s.timings.Unanswered = append(s.timings.Unanswered, began)
				}
			})
		}()
	}
}

// A redialer is a connection that is opened again after an error.
type redialer struct {
	address string
	conn    *textConn
}

// ask returns nothing after an error.
func (r *redialer) ask(request string) string {
	if r.conn == nil {
		conn, err := openWithin(connectWithin, r.address)
		if err != nil {
			return ""
		}
		r.conn = conn
	}
	reply, err := r.conn.ask(answerWithin, request)
	r.dropAfter(err)
	return reply
}

func (r *redialer) dropAfter(err error) {
	if err != nil {
		_ = r.conn.Close()
		r.conn = nil
	}
}

// store pipelines the writes, and reports whether all were acknowledged.
func (r *redialer) store(keys []string, version int) bool {
	var requests []string
	for _, key := range keys {
		requests = append(requests, store(key, version))
	}
	stored := r.ask(strings.Join(requests, "\r\n")) == "STORED"
	for range len(keys) - 1 {
		if r.conn == nil {
			return false
		}
		reply, err := r.conn.replies.ReadString('\n')
		r.dropAfter(err)
		stored = stored && reply == "STORED\r\n"
	}
	return stored
}
