package probe

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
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
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+report.WatchPath, nil)
	if err != nil {
		return err
	}
	dialer := net.Dialer{Timeout: connectTimeout, KeepAlive: -1}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()
	defer conn.Close()

	_ = conn.SetDeadline(time.Now().Add(connectTimeout))
	if err := request.Write(conn); err != nil {
		return err
	}
	limited := &io.LimitedReader{R: conn, N: headerLimit}
	response, err := http.ReadResponse(bufio.NewReaderSize(limited, 128), request) //nolint:bodyclose // Closing the body would read it to its end.
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the relay answered %d", response.StatusCode)
	}
	ring()
	lines := make([]byte, 64)
	for {
		limited.N = headerLimit
		_ = conn.SetDeadline(time.Now().Add(heartbeatTimeout))
		n, err := response.Body.Read(lines)
		if len(bytes.TrimSpace(lines[:n])) > 0 {
			ring()
		}
		if err != nil {
			return err
		}
	}
}
