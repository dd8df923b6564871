package loop

import (
	"errors"
	"time"

	"example.com/memcached-operator/internal/dataplane/deadline"
	"example.com/memcached-operator/internal/dataplane/wire"
	"example.com/memcached-operator/internal/router/members"
	"example.com/memcached-operator/internal/router/protocol"
	"example.com/memcached-operator/internal/router/socket"
)

// redialAfter is the least time between two calls to a pod, unless it sends a new advertisement.
const redialAfter = 200 * time.Millisecond

// What a client is told of a write that failed. The first is certain not to have happened.
const (
	neverSent      = "no member is serving this key"
	outcomeUnknown = "the connection to this key's member was lost"
)

var (
	errPodLost = errors.New("the pod is no longer followed")
	errNoReply = errors.New("the pod does not reply")
)

// A link is a connection to a member, and the calls that it has yet to answer, in order.
type link struct {
	loop     *Loop
	pod      *members.Pod
	protocol wire.Protocol
	counts   *MemberCounts

	// socket is nil while there is no connection.
	socket *socket.Socket
	// membership puts the socket's writes under a deadline.
	membership deadline.Membership
	// failing says that the last try came to nothing, so requests do not wait for the next.
	dialing, failing, retired, queued bool
	dialed                            time.Duration

	in, out buffer
	// sealed is the output that goes before out, and sealedBytes its memory.
	sealed      []segment
	sealedBytes int
	// inbound is the link's part of the budget's.
	inbound int

	first, last *call
	// sent and ended count the calls.
	sent, ended uint64
	// progress is when the member last sent something, or came to owe a reply.
	progress time.Duration
	// wrote is the turn of the last write, and quiet what the kernel said in the turn in which it was last asked.
	wrote time.Duration
	quiet struct {
		asked, sinceSent, sinceReceived time.Duration
		known                           bool
	}
	// typical is about the size of the largest recent reply.
	typical int

	// line is the get at the end of out, to which more keys can be added.
	line struct {
		verb       protocol.Verb
		keys, size int
	}
	// trailer is a line that must come before the next reply.
	trailer string
}

// usable reports that a request would be sent, now or once the connection is open.
func (k *link) usable() bool { return k.socket != nil || k.dialing && !k.failing }

func (k *link) enqueue() {
	if !k.queued {
		k.queued, k.loop.linkQueue = true, append(k.loop.linkQueue, k)
	}
}

func (k *link) serve() {
	k.queued = false
	if k.socket == nil {
		return
	}
	err := k.read()
	if err == nil {
		err = k.write()
	}
	if err != nil {
		k.lose(err)
	}
}

// renew forgets earlier failures, since the pod has changed.
func (k *link) renew() {
	k.failing = false
	k.dial()
}

func (k *link) retire() {
	k.retired, k.dialing = true, false
	k.lose(errPodLost)
}

func (k *link) check() {
	switch now := k.loop.now; {
	case k.socket == nil && now-k.dialed >= redialAfter:
		k.dial()
	case k.socket != nil && k.first != nil && now-k.progress > k.loop.config.ReplyTimeout:
		k.lose(errNoReply)
	}
}

func (k *link) dial() {
	if k.socket != nil || k.dialing || k.retired {
		return
	}
	l := k.loop
	k.dialing, k.dialed = true, l.now
	go func() {
		var s *socket.Socket
		conn, membership, err := l.config.Cache.Connect(l.ctx, k.pod)
		if err == nil {
			s, err = socket.Detach(conn)
		}
		if posted := l.post(func() { k.connected(s, membership, err) }); posted {
			return
		}
		membership.Leave()
		if err == nil {
			s.Close()
		}
	}()
}

func (k *link) connected(s *socket.Socket, membership deadline.Membership, err error) {
	if err == nil {
		err = errPodLost
		if !k.retired {
			err = k.loop.poller.Add(s, k.enqueue)
		}
		if err != nil {
			s.Close()
		}
	}
	k.dialing, k.failing = false, err != nil
	if k.failing {
		go membership.Leave()
		k.lose(err)
		return
	}
	k.socket, k.membership, k.progress = s, membership, k.loop.now
	k.fitSocket()
	k.enqueue()
}

// lose fails every call. None is sent again, since a write may have been carried out.
func (k *link) lose(cause error) {
	l, wasOpen := k.loop, k.socket != nil
	if wasOpen {
		k.socket.Close()
		k.socket = nil
		if k.first != nil {
			l.counts.LostLinks++
			l.config.Log.Warn("lost a connection to a member", "address", k.pod.Address, "unanswered", k.sent-k.ended, "error", cause)
		}
		// A connection that has lasted is replaced at once. One that has not may be cut again and again.
		k.failing = l.now-k.dialed < redialAfter
		if !k.failing {
			k.dial()
		}
	}
	k.releaseBuffers()
	k.line.keys, k.trailer = 0, ""
	var writes []*call
	for k.first != nil {
		c := k.pop()
		switch {
		case !wasOpen:
			l.fail(c, neverSent)
		case c.spec.Repeatable:
			l.fail(c, outcomeUnknown)
		default:
			writes = append(writes, c)
		}
	}
	l.failAfterDeadline(writes, k.membership)
	k.membership = deadline.Membership{}
	l.wakeWaiting()
}

func (k *link) pop() *call {
	c := k.first
	k.first, c.nextOnLink = c.nextOnLink, nil
	if k.first == nil {
		k.last = nil
	}
	k.ended++
	return c
}
