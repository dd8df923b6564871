//go:build !linux

package stream

import "syscall"

// Receive reads from a socket that never blocks.
func Receive(fd uintptr, into []byte) (int, error) { return syscall.Read(int(fd), into) }

// Send writes to a socket that never blocks.
func Send(fd uintptr, data []byte) (int, error) { return syscall.Write(int(fd), data) }

func boundUnsent(int) {}

// Unacknowledged is not known here.
func Unacknowledged(int) int { return 0 }

func unclampWindow(_, _ int) {}
