// Package pump moves bytes between connections without allocating, and
// holds no large buffer for a connection that is idle.
//
// Sockets are read by event loops, which call their Consumers. A Consumer is ordinary code that may wait for as long
// as it likes, if it calls Lane.StepAside first. Any other connection is read by the goroutine that called Feed.
package pump

import (
	"errors"
	"io"
	"net"
)

// waitingSize is the buffer that an idle connection keeps if it is in no event loop.
const waitingSize = 4 << 10

// A Consumer is given the bytes that have arrived, and returns how many it
// used. The rest, which must stay under 4 KiB, is given again with the next
// bytes. Its calls follow each other, but not all in one goroutine.
type Consumer func(chunk []byte) (used int, err error)

// Feed gives early, then everything read from src, to consume. It returns nil
// when src ends.
func Feed(src net.Conn, early []byte, consume Consumer) error {
	f := &feed{src: src, consume: consume}
	err := f.give(early)
	switch s := socketOf(src); {
	case err != nil:
	case s != nil:
		err = s.follow(f.drain)
	default:
		err = f.await()
	}
	if errors.Is(err, io.EOF) && !f.refused {
		return nil
	}
	return err
}

type feed struct {
	src     net.Conn
	consume Consumer
	// unused is what the Consumer has left, and refused says that it has failed.
	unused  []byte
	refused bool
}

// give passes a chunk on, which begins with the unused bytes, unless it has nothing more.
func (f *feed) give(chunk []byte) error {
	if len(chunk) == len(f.unused) {
		return nil
	}
	used, err := f.consume(chunk)
	f.unused, f.refused = append(f.unused[:0], chunk[used:]...), err != nil
	return err
}

// drain is for a source that never waits. It returns the error of the first read that gave nothing.
func (f *feed) drain() (err error) {
	for err == nil {
		borrowed := borrow()
		n := copy(borrowed.bytes, f.unused)
		// TLS gives one record at a time.
		for n < len(borrowed.bytes) && err == nil {
			var more int
			more, err = f.src.Read(borrowed.bytes[n:])
			n += more
		}
		if refusal := f.give(borrowed.bytes[:n]); refusal != nil {
			err = refusal
		}
		borrowed.giveBack()
	}
	return err
}

// await is for a source whose reads may wait for good, and so never get a large buffer.
func (f *feed) await() (err error) {
	own := make([]byte, waitingSize)
	// A read that fills its buffer is likely to be followed by more.
	for busy := false; err == nil; {
		borrowed, into := buffer{}, own
		if busy {
			borrowed = borrowSmall()
			into = borrowed.bytes
		}
		kept := copy(into, f.unused)
		var n int
		n, err = f.src.Read(into[kept:])
		busy = kept+n >= waitingSize
		if refusal := f.give(into[:kept+n]); refusal != nil {
			err = refusal
		}
		borrowed.giveBack()
	}
	return err
}
