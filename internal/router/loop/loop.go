// Package loop is the router's data path. One goroutine serves many clients, over two connections to
// each member pod: one for text and one for binary requests.
//
// Each turn reads the members' replies, then serves every client that has something new, and then
// writes to the members. So under load a member gets many clients' requests in one packet, and their
// gets in one line. That is where the speed comes from. budget.go says how memory stays bounded.
package loop

import (
	"context"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/router/members"
	"example.com/memcached-operator/internal/router/protocol"
	"example.com/memcached-operator/internal/router/socket"
)

const (
	tickEvery = 100 * time.Millisecond
	// retryEvery is how often clients that wait for memory or for a member try again, unless something wakes them sooner.
	retryEvery = 5 * time.Millisecond
)

// A Cache is the members, for what is not about one item. Only KnownVersion returns at once.
type Cache interface {
	Connect(ctx context.Context, pod *members.Pod) (net.Conn, deadline.Membership, error)
	Flush(ctx context.Context) error
	Stats(group string) ([]protocol.Stat, error)
	Version() (string, error)
	KnownVersion() string
}

// Config is what a Loop needs.
type Config struct {
	Cache       Cache
	MaxItemSize int
	// Loops is how many share the router's memory.
	Loops int
	// WideClients is how many of the router's clients may have a socket with stream.WideInput.
	WideClients int
	// ReplyTimeout is how long a member may leave requests unanswered before its connection counts as lost.
	ReplyTimeout time.Duration
	// StallTimeout is how long a client may hold memory and make no progress, while others wait for that memory.
	StallTimeout time.Duration
	// KeepProcessor is that of socket.Poller.
	KeepProcessor bool
	// Node is where clients that discover their servers should connect. It is not called in the loop.
	Node func(context.Context) (protocol.Node, error)
	// Flushed, if not nil, is told who sent a flush, even if that reached only some members. It is not called in the loop.
	Flushed func(client netip.Addr)
	Log     *slog.Logger
}

// A Loop's exported methods may be called from any goroutine. All else belongs to that of Run.
type Loop struct {
	config Config
	poller *socket.Poller
	// ctx is that of Run.
	ctx context.Context

	// queue has the functions that other goroutines have posted. Its mutex guards its fields.
	queue struct {
		sync.Mutex
		tasks  []func()
		closed bool
	}

	started time.Time
	// now is read once for each turn, and counts from started.
	now, nextTick, nextRetry time.Duration

	members  map[*members.Pod]*member
	owners   [slots.Count]*member
	held     slots.Set
	readOnly slots.Set
	barriers []barrier

	clients map[*client]struct{}
	// The queues have those with work to do, and waiting the clients that must try again later.
	clientQueue, waiting []*client
	linkQueue            []*link
	// leaving is when the clients began to be closed, or zero.
	leaving time.Duration

	parser     protocol.Parser
	scratch    []byte
	pool       pool
	budget     budget
	calls      int
	spareCalls *call

	counts   Counts
	sampling sampling
	slow     slowLog
	// event is the space in which a request is described to those two.
	event stats.Event
}

// New returns a Loop that holds every request until it is given a table. Run must be called.
func New(config Config) (*Loop, error) {
	poller, err := socket.NewPoller()
	if err != nil {
		return nil, err
	}
	poller.KeepProcessor = config.KeepProcessor
	return &Loop{
		config: config, poller: poller, started: time.Now(), held: slots.All(),
		members: map[*members.Pod]*member{}, clients: map[*client]struct{}{},
		parser: protocol.Parser{MaxValue: config.MaxItemSize},
		pool:   pool{maxIdle: idleBytes / config.Loops}, budget: newBudget(config),
	}, nil
}

// Run serves until ctx ends, and then drops whatever is left.
func (l *Loop) Run(ctx context.Context) {
	l.ctx = ctx
	for ctx.Err() == nil {
		l.poller.Wait(l.pollTimeout(), l.calls == 1)
		l.now = time.Since(l.started)
		l.poller.Dispatch()
		l.serveLinks()
		l.runPosted(false)
		l.keepTime()
		l.serveClientsAndLatecomers()
		l.serveLinks()
		l.passBarriers()
	}
	l.runPosted(true)
	for c := range l.clients {
		c.close()
	}
	for c := range l.clients {
		c.hangUp()
	}
	l.use(&members.Table{})
	l.passBarriers()
	l.poller.Close()
}

func (l *Loop) pollTimeout() time.Duration {
	switch {
	case len(l.clientQueue) > 0 || len(l.linkQueue) > 0:
		return 0
	case len(l.waiting) > 0:
		return max(l.nextRetry-l.now, 0)
	}
	return tickEvery
}

// serveClientsAndLatecomers looks once more before the members are written to. Replies take a while to write, and requests
// that have come meanwhile can then share the trip to their member, which costs many times what one more request does.
func (l *Loop) serveClientsAndLatecomers() {
	several := len(l.clientQueue) > 1
	l.serveClients()
	if several && len(l.linkQueue) > 0 {
		l.poller.Wait(0, false)
		l.poller.Dispatch()
		l.serveClients()
	}
}

// serveClients and serveLinks leave those that join a queue meanwhile for the next round.
func (l *Loop) serveClients() {
	n := len(l.clientQueue)
	for i := range n {
		l.clientQueue[i].serve()
	}
	l.clientQueue = slices.Delete(l.clientQueue, 0, n)
}

func (l *Loop) serveLinks() {
	n := len(l.linkQueue)
	for i := range n {
		l.linkQueue[i].serve()
	}
	l.linkQueue = slices.Delete(l.linkQueue, 0, n)
}

func (l *Loop) keepTime() {
	if l.now >= l.nextTick {
		l.nextTick = l.now + tickEvery
		l.checkLinks()
		l.evictStalled()
		l.evictUndelivered()
		l.checkDepartures()
		l.sampling.tick()
	}
	// This comes second, or those that only try again would look to evictStalled as if they had done something.
	if len(l.waiting) > 0 && l.now >= l.nextRetry {
		for _, c := range l.waiting {
			c.waiting = false
			c.enqueue()
		}
		l.waiting, l.nextRetry = slices.Delete(l.waiting, 0, len(l.waiting)), l.now+retryEvery
	}
}

// wakeWaiting has the waiting clients try again in the next turn.
func (l *Loop) wakeWaiting() { l.nextRetry = 0 }

// post has the loop's goroutine run a function. It reports false if the loop has ended.
func (l *Loop) post(task func()) bool {
	l.queue.Lock()
	defer l.queue.Unlock()
	if l.queue.closed {
		return false
	}
	l.queue.tasks = append(l.queue.tasks, task)
	if len(l.queue.tasks) == 1 {
		l.poller.Wake()
	}
	return true
}

func (l *Loop) runPosted(last bool) {
	l.queue.Lock()
	tasks := l.queue.tasks
	l.queue.tasks, l.queue.closed = nil, last
	l.queue.Unlock()
	for _, task := range tasks {
		task()
	}
}
