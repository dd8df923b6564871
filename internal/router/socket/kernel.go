package socket

import "example.com/memcached-operator/internal/dataplane/stream"

// Unacknowledged is how much of the socket's output the kernel holds.
func (s *Socket) Unacknowledged() int { return stream.Unacknowledged(s.fd) }

// SetReceiveBuffer is that of package stream.
func (s *Socket) SetReceiveBuffer(size int) { stream.SetReceiveBuffer(s.fd, size) }

// SetSendBuffer is that of package stream.
func (s *Socket) SetSendBuffer(size int) { stream.SetSendBuffer(s.fd, size) }

// ResetOnClose has the kernel drop the output that it holds when the socket is closed.
func (s *Socket) ResetOnClose() { stream.SetReset(s.fd) }
