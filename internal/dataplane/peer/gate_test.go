package peer_test

import (
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/peertest"
)

func TestAStrangerCannotMakeAPodGatherALongHandshake(t *testing.T) {
	_, pod := peertest.Serve(t)
	conn, err := net.Dial("tcp", pod.String())
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(await.Timeout/2)))

	// Each record has 16 KiB, and the first begins a certificate message of 192 KiB.
	record := make([]byte, 5+16<<10)
	copy(record, "\x16\x03\x03\x40\x00\x0b\x03\x00\x00")
	for range 2 {
		_, _ = conn.Write(record)
	}

	_, err = io.Copy(io.Discard, conn)
	assert.NotErrorIs(t, err, os.ErrDeadlineExceeded)
}
