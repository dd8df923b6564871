package router

import (
	"runtime"
	"runtime/debug"

	"example.com/memcached-operator/internal/router/loop"
)

// Dedicate sets Go's runtime up for a process that runs one router and nothing else.
func (c *Config) Dedicate() {
	c.dedicated = true
	// A busy event loop keeps its processor while it waits, so the rest of the router needs one more.
	runtime.GOMAXPROCS(c.withDefaults().Threads + 1)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), SoftMemoryLimit(*c)))
}

// SoftMemoryLimit is what a router needs when its budgets are full. Without it, Go would let the garbage grow to as much again.
func SoftMemoryLimit(config Config) int64 {
	const runtimeBytes = 8 << 20
	config = config.withDefaults()
	eachClient := 16 << 10
	buffers := loop.Memory(loop.Config{MaxItemSize: config.MaxItemSize, Loops: config.Threads})
	if config.Frontend.TLSDir != "" {
		// Each loop has two connections to each of up to 64 members, and they have TLS too.
		const tlsBytes, links = 48 << 10, 2 * 64
		eachClient += tlsBytes
		buffers += config.Threads * links * tlsBytes
	}
	return int64(runtimeBytes + buffers + config.Frontend.MaxConnections*eachClient)
}

// KernelMemory is the most that the kernel holds in the sockets of a router's clients and members.
func KernelMemory(config Config) int64 {
	config = config.withDefaults()
	return int64(loop.KernelMemory(loop.Config{Loops: config.Threads, WideClients: config.WideClients}, config.Frontend.MaxConnections))
}
