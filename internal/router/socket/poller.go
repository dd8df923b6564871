package socket

import "syscall"

// A Poller waits for any of its sockets. Only Wake may be called from another goroutine.
type Poller struct {
	// KeepProcessor is that of package epoll.
	KeepProcessor bool

	system
	// sockets are by descriptor.
	sockets []*Socket
	// A byte written to wakeWriter makes wakeReader readable.
	wakeReader *Socket
	wakeWriter int
}

// NewPoller returns a Poller with no sockets.
func NewPoller() (*Poller, error) {
	p := &Poller{}
	if err := p.open(); err != nil {
		return nil, err
	}
	pair, err := socketPair()
	if err != nil {
		p.shut()
		return nil, err
	}
	p.wakeReader, p.wakeWriter = &Socket{fd: pair[0], writable: true}, pair[1]
	var wakes [64]byte
	err = p.Add(p.wakeReader, func() {
		for n := len(wakes); n == len(wakes); {
			n, _ = p.wakeReader.Read(wakes[:])
		}
	})
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func socketPair() ([2]int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return pair, err
	}
	for _, fd := range pair {
		syscall.CloseOnExec(fd)
		_ = syscall.SetNonblock(fd, true)
	}
	return pair, nil
}

// Add has Dispatch call ready each time that the socket has turned readable or writable.
func (p *Poller) Add(s *Socket, ready func()) error {
	if err := p.watch(s.fd); err != nil {
		return err
	}
	if missing := s.fd + 1 - len(p.sockets); missing > 0 {
		p.sockets = append(p.sockets, make([]*Socket, missing)...)
	}
	p.sockets[s.fd], s.poller, s.ready = s, p, ready
	return nil
}

// Wake ends the current Wait, or the next.
func (p *Poller) Wake() { _, _ = syscall.Write(p.wakeWriter, []byte{0}) }

// Close leaves the sockets open.
func (p *Poller) Close() {
	p.wakeReader.Close()
	_ = syscall.Close(p.wakeWriter)
	p.shut()
}

func (p *Poller) notify(fd int32, readable, writable, hungUp bool) {
	if s := p.sockets[fd]; s != nil {
		s.hungUp = s.hungUp || hungUp
		s.readable = s.readable || readable || hungUp
		s.writable = s.writable || writable || hungUp
		s.ready()
	}
}
