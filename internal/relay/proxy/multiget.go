package proxy

import (
	"bytes"
	"sync/atomic"

	"example.com/memcached-operator/internal/dataplane/wire"
)

// memcached keeps 1.3 KB for each key of a get until the whole reply has been read, and never
// frees it. So the relay asks for a long get's keys in batches, each once the last has been
// delivered. A client then holds no more of memcached's memory than one batch takes.
const (
	batchKeys = 128
	// longGetBudget is for the lines of all long gets under way. One that does not fit is passed on whole.
	longGetBudget = 16 << 20
)

var longGetBytes atomic.Int64

// A longGet is the line of a get, as far as it has come. Nothing is sent before its
// end, since a client may not read any reply until it has written all of its request.
type longGet struct{ line []byte }

// add reports false, and adds nothing, if the budget is used up.
func (g *longGet) add(part []byte) bool {
	if longGetBytes.Add(int64(len(part))) > longGetBudget {
		longGetBytes.Add(-int64(len(part)))
		return false
	}
	g.line = append(g.line, part...)
	return true
}

func (g *longGet) drop() {
	longGetBytes.Add(-int64(len(g.line)))
	g.line = nil
}

// mayBeLong says whether a request is a get that has, or may turn out to have, more than one batch of keys.
func mayBeLong(request *wire.Request, whole bool) bool {
	return request.IsGet && (!whole || len(request.Head) > 2*batchKeys && bytes.Count(request.Head, []byte(" ")) > batchKeys)
}

// gather takes a part of a long get out of the stream, and sends the get once it is whole.
// If it cannot be kept, what has been gathered is sent as it is, and the rest streams after it.
func (s *session) gather(at int, part []byte) error {
	l := s.link.Load()
	if err := s.flush(at); err != nil {
		return err
	}
	now := s.proxy.routing.Load()
	served := now.served
	if !s.longGet.add(part) {
		defer s.longGet.drop()
		if served != nil {
			return errNotServed
		}
		return l.sendGet(s.longGet.line)
	}
	s.splice.Skip(len(part))
	if !s.framer.Between() {
		return nil
	}
	defer s.longGet.drop()
	if served != nil && l.to.Place == Here && !wire.GetWithin(s.longGet.line, served) {
		return errNotServed
	}
	if now.replicas != nil {
		wire.EachKeyOfGet(s.longGet.line, func(key []byte) bool {
			now.replicas.NoteRead(key)
			return true
		})
	}
	return l.getInBatches(s.longGet.line)
}

// getInBatches gives the client the reply that memcached would have given to the whole line.
func (l *link) getInBatches(line []byte) error {
	command, keys, ok := wire.SplitGet(line)
	if !ok {
		return l.sendGet(line)
	}
	// Only from here on can the replies be known to be those of this get.
	if !l.await(reads) {
		return errLinkLost
	}
	defer l.batch.Store(noBatch)
	var request []byte
	for {
		var some []byte
		some, keys = wire.CutKeys(keys, batchKeys)
		request = append(append(append(request[:0], command...), some...), "\r\n"...)
		if len(keys) == 0 {
			l.batch.Store(noBatch)
			return l.sendGet(request)
		}
		l.note(wire.Read)
		l.batch.Store(batchUnderWay)
		if !l.awaitAfter(request) {
			return errLinkLost
		}
		if l.batch.Load() != batchEnded {
			return nil // memcached sent an error in place of END, and that ends the get.
		}
	}
}

func (l *link) sendGet(line []byte) error {
	l.note(wire.Read)
	_, err := l.toServer.Write(line)
	return err
}

// The values of link.batch.
const (
	noBatch int32 = iota
	// batchUnderWay means that the next END is not the client's.
	batchUnderWay
	batchEnded
)
