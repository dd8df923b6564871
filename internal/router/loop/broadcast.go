package loop

import (
	"bytes"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/router/protocol"
)

// broadcast carries out a request for the whole cache, in a goroutine of its own. That comes
// after all of the client's earlier requests, and before its later ones, as it would in one memcached.
func (c *client) broadcast(r *protocol.Request) bool {
	if c.calls > 0 {
		return false
	}
	l, action, spec, head, group := c.loop, r.Action, r.Spec, bytes.Clone(r.Head), string(r.Key)
	pending := c.add(&spec)
	pending.head, c.broadcasting = append(pending.head, head...), true
	go func() {
		reply, err := l.askMembers(action, &spec, head, group)
		if action == protocol.Flush && l.config.Flushed != nil {
			l.config.Flushed(c.address)
		}
		l.post(func() {
			c.broadcasting = false
			switch {
			case pending.client == nil:
				l.recycle(pending)
			case err != nil:
				l.counts.member(stats.UnknownMember).Outcomes[stats.Write][stats.NoMember]++
				c.finishFailed(pending, err.Error())
			default:
				c.finish(pending, spec.ForClient(head, reply))
				c.enqueue()
			}
		})
	}()
	return true
}

func (l *Loop) askMembers(action protocol.Action, spec *protocol.ReplySpec, head []byte, group string) ([]byte, error) {
	switch cache := l.config.Cache; action {
	case protocol.Flush:
		return spec.Flushed(head), cache.Flush(l.ctx)
	case protocol.Version:
		version, err := cache.Version()
		return spec.AppendVersion(nil, head, version), err
	case protocol.Discover:
		node, err := l.config.Node(l.ctx)
		if err != nil {
			// No member is at fault.
			reply, _ := spec.AppendFailure(nil, head, err.Error())
			return reply, nil
		}
		return spec.Cluster(head, node), nil
	default:
		lines, err := cache.Stats(group)
		return spec.Stats(head, group, lines), err
	}
}
