package probe

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"example.com/memcached-operator/internal/contract/report"
)

const (
	// A dead relay is noticed after heartbeatTimeout, which leaves the status time to turn within 30 seconds.
	heartbeatTimeout = report.WatchHeartbeatSeconds*time.Second + 3*time.Second
	connectTimeout   = 2 * time.Second
	headerLimit      = 16 << 10
)

// A Doorbell holds one GET of a relay's report.WatchPath, and returns why that has ended.
// It calls ring once the relay has accepted it, and then whenever the relay has news.
type Doorbell func(ctx context.Context, address string, ring func()) error

// Listen is the Doorbell that uses the network. The operator holds thousands, so it
// does without an http.Transport, which has two more goroutines and 8 KiB of buffers for each.
func Listen(ctx context.Context, address string, ring func()) error {
	var b *doorbell
	var err error
	// Connecting needs a deep stack, which the caller's goroutine would keep for as long as it listens.
	var connecting sync.WaitGroup
	connecting.Go(func() { b, err = connect(ctx, address) })
	connecting.Wait()
	if err != nil {
		return err
	}
	defer b.conn.Close()
	stop := context.AfterFunc(ctx, func() { _ = b.conn.Close() })
	defer stop()

	ring()
	lines := make([]byte, 64)
	for {
		b.limited.N = headerLimit
		_ = b.conn.SetDeadline(time.Now().Add(heartbeatTimeout))
		n, err := b.body.Read(lines)
		if len(bytes.TrimSpace(lines[:n])) > 0 {
			ring()
		}
		if err != nil {
			return err
		}
	}
}

type doorbell struct {
	conn net.Conn
	// limited bounds what one read of body takes from conn.
	limited *io.LimitedReader
	body    io.Reader
}

func connect(ctx context.Context, address string) (*doorbell, error) {
	dialer := net.Dialer{Timeout: connectTimeout, KeepAlive: -1}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(connectTimeout))
	// A write that fails shows in the read.
	_, _ = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", report.WatchPath, address)
	limited := &io.LimitedReader{R: conn, N: headerLimit}
	response, err := http.ReadResponse(bufio.NewReaderSize(limited, 128), nil) //nolint:bodyclose // Closing the body would read it to its end.
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the relay answered %d", response.StatusCode)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return &doorbell{conn, limited, response.Body}, nil
}
