// Package epoll is how the event loops of the relay and the router wait for their sockets. It is empty except on Linux.
//
// Go's own poller costs each request a goroutine switch and a read that finds nothing. It also wakes
// whenever a Unix socket has been read by its peer, and has other threads look for work each time.
package epoll
