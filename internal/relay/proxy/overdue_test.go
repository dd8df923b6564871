package proxy

import (
	"bufio"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/testing/bubble"
)

// A stuckServer is a connection to a memcached thread that has taken a request and is not running,
// which a test cannot arrange in a real memcached whose other threads go on.
type stuckServer struct{ net.Conn }

func (stuckServer) CloseWrite() error { return nil }

func TestWritesWaitWhileMemcachedMayStillCarryOutThoseOfAClientThatWasCutOff(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		servers, requests := make(chan net.Conn, 3), make(chan string, 3)
		p := New(time.Second, func() bool { return true })
		p.Set(Route{To: &Destination{Dial: func() (net.Conn, error) {
			near, far := net.Pipe()
			servers <- far
			go func() {
				for lines := bufio.NewScanner(far); lines.Scan(); {
					requests <- lines.Text()
				}
			}()
			return stuckServer{near}, nil
		}}})
		send := func(request string) {
			client, far := net.Pipe()
			go p.Serve(far, nil)
			_, err := io.WriteString(client, request+"\r\n")
			require.NoError(t, err)
			synctest.Wait()
		}
		send("delete first")
		require.Equal(t, "delete first", <-requests)
		stuck := <-servers

		p.all()[0].cut()
		send("delete second")
		send("get third")

		assert.Equal(t, "get third", <-requests)
		assert.Empty(t, requests)
		require.NoError(t, stuck.Close())
		assert.Equal(t, "delete second", <-requests)
		p.Drop()
	})
}
