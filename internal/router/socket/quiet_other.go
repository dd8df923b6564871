//go:build !linux

package socket

import "time"

// Quiet is how long ago the kernel last sent and received data, which only Linux tells.
func (*Socket) Quiet() (sinceSent, sinceReceived time.Duration, known bool) { return 0, 0, false }
