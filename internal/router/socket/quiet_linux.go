package socket

import (
	"time"

	"golang.org/x/sys/unix"
)

// Quiet is how long ago the kernel last sent and received data, to a few milliseconds.
func (s *Socket) Quiet() (sinceSent, sinceReceived time.Duration, known bool) {
	info, err := unix.GetsockoptTCPInfo(s.fd, unix.IPPROTO_TCP, unix.TCP_INFO)
	// A sandbox's kernel may fill in only some of the fields.
	if err != nil || info.Data_segs_in == 0 {
		return 0, 0, false
	}
	return time.Duration(info.Last_data_sent) * time.Millisecond, time.Duration(info.Last_data_recv) * time.Millisecond, true
}
