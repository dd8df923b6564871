package stream

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Receive reads from a socket that never blocks.
func Receive(fd uintptr, into []byte) (int, error) {
	return transfer(syscall.SYS_RECVFROM, fd, into, 0)
}

// Send writes to a socket that never blocks.
func Send(fd uintptr, data []byte) (int, error) {
	return transfer(syscall.SYS_SENDTO, fd, data, syscall.MSG_NOSIGNAL)
}

// transfer skips the kernel's file layer, and does not tell the scheduler: these
// sockets never block, so it would only hand the processor to another thread for nothing.
func transfer(call, fd uintptr, data []byte, flags uintptr) (int, error) {
	n, _, errno := syscall.RawSyscall6(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), flags, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

func boundUnsent(fd int) {
	_ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, UnsentBytes)
}

// Unacknowledged is how much of what has been written to a TCP socket the kernel still holds.
func Unacknowledged(fd int) int {
	held, _ := unix.IoctlGetUint32(fd, unix.SIOCOUTQ)
	if held == 0 {
		return 0
	}
	// The count outlasts a reset, which has freed the bytes. The state is the first byte of TCP_INFO.
	if state, _ := unix.GetsockoptByte(fd, unix.IPPROTO_TCP, unix.TCP_INFO); state == unix.BPF_TCP_CLOSE {
		return 0
	}
	return int(held)
}

// unclampWindow lets the window follow a larger receive buffer. Some kernels would keep the clamp that went with the first.
func unclampWindow(fd, size int) {
	_ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_WINDOW_CLAMP, size)
}
