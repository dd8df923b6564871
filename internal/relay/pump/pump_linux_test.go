package pump

import (
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/secrettest"
)

// A joined connection has its near end in the one event loop that all of these tests share.
type joined struct {
	Lane
	near, far net.Conn
}

func socketPair(t *testing.T) (ends [2]net.Conn) {
	descriptors, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	require.NoError(t, err)
	for i, fd := range descriptors {
		file := os.NewFile(uintptr(fd), "")
		conn, err := net.FileConn(file)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		ends[i] = stream.Detachable(conn)
		t.Cleanup(func() { _ = ends[i].Close() })
	}
	require.NoError(t, ends[1].SetDeadline(time.Now().Add(await.Timeout)))
	return ends
}

func join(t *testing.T, secure bool) joined {
	ends := socketPair(t)
	j := joined{near: ends[0], far: ends[1]}
	if secure {
		certificate := secrettest.NewCertificate(t)
		pair, err := tls.X509KeyPair([]byte(certificate.PEM), []byte(certificate.KeyPEM))
		require.NoError(t, err)
		server, client := tls.Server(j.near, &tls.Config{Certificates: []tls.Certificate{pair}}), tls.Client(j.far, certificate.Trusted())
		go func() { _ = client.Handshake() }()
		require.NoError(t, server.Handshake())
		j.near, j.far = server, client
	}
	j.Lane = Join(j.near)
	require.NotZero(t, j.Lane)
	return j
}

// feed returns once the socket waits for an event, so that it is the loop which calls consume.
func (j joined) feed(t *testing.T, consume Consumer) <-chan error {
	ended := make(chan error, 1)
	go func() { ended <- Feed(j.near, nil, consume) }()
	s := socketOf(j.near)
	await.Condition(t, "the socket to be idle", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.idle
	})
	return ended
}

func (j joined) send(t *testing.T, text string) {
	_, err := io.WriteString(j.far, text)
	require.NoError(t, err)
}

func assertLoopServes(t *testing.T) {
	t.Helper()
	other := join(t, false)
	other.feed(t, other.near.Write)
	other.send(t, "echo")
	_, err := io.ReadFull(other.far, make([]byte, len("echo")))
	assert.NoError(t, err)
}

func randomBytes(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func TestAConsumerThatWaitsHoldsUpNobodyAndMissesNothing(t *testing.T) {
	j, chunks := join(t, false), make(chan string)
	ended := j.feed(t, func(chunk []byte) (int, error) {
		j.StepAside()
		chunks <- "waiting"
		chunks <- string(chunk)
		return len(chunk), nil
	})
	j.send(t, "first")
	require.Equal(t, "waiting", <-chunks)

	// The events for these come and go while the Consumer waits.
	j.send(t, "second")
	require.NoError(t, j.far.Close())
	assertLoopServes(t)

	assert.Equal(t, []string{"first", "waiting", "second"}, []string{<-chunks, <-chunks, <-chunks})
	assert.NoError(t, <-ended)
}

func TestAWriteThatWaitsHoldsUpNobodyAndCanBeEnded(t *testing.T) {
	data := randomBytes(0, 4<<20)
	for name, test := range map[string]struct {
		end  func(joined)
		want error
	}{
		"by a reader":    {func(j joined) { _, _ = io.CopyN(io.Discard, j.far, int64(len(data)-1)) }, nil},
		"by Close":       {func(j joined) { _ = j.near.Close() }, net.ErrClosed},
		"by CloseWrite":  {func(j joined) { stream.CloseWrite(j.near) }, unix.EPIPE},
		"by a deadline":  {func(j joined) { _ = j.near.SetWriteDeadline(time.Now().Add(time.Millisecond)) }, os.ErrDeadlineExceeded},
		"by the far end": {func(j joined) { _ = j.far.Close() }, unix.EPIPE},
	} {
		t.Run(name, func(t *testing.T) {
			j, written := join(t, false), make(chan error, 1)
			j.feed(t, func(chunk []byte) (int, error) {
				_, err := j.near.Write(data)
				written <- err
				return len(chunk), nil
			})
			j.send(t, "request")
			_, err := j.far.Read(make([]byte, 1))
			require.NoError(t, err)
			assertLoopServes(t)
			require.Empty(t, written)

			test.end(j)

			assert.ErrorIs(t, <-written, test.want)
		})
	}
}

func TestAWriteToAServerInNoLoopHoldsUpNobody(t *testing.T) {
	j := join(t, false)
	near, far := net.Pipe()
	defer far.Close()
	j.feed(t, j.ToServer(j.Add(near)).Write)

	j.send(t, "request")
	_, err := far.Read(make([]byte, 1))
	require.NoError(t, err)

	assertLoopServes(t)
}

func TestAnIdleFeedEndsWithItsConnectionOrItsDeadline(t *testing.T) {
	for want, end := range map[error]func(net.Conn) error{
		net.ErrClosed:          net.Conn.Close,
		os.ErrDeadlineExceeded: func(conn net.Conn) error { return conn.SetReadDeadline(time.Now()) },
	} {
		j := join(t, false)
		ended := j.feed(t, io.Discard.Write)
		require.NoError(t, end(j.near))
		assert.ErrorIs(t, <-ended, want)
	}
}

// Each connection is echoed by a Consumer that leaves bytes over and steps aside at random, so the lead changes hands all the time.
func TestEveryByteIsGivenOnceAndInOrder(t *testing.T) {
	for seed := range byte(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			data, j := randomBytes(seed, 2<<20), join(t, seed%2 == 1)
			leaving, left := rand.New(rand.NewPCG(uint64(seed), 1)), len(data)
			ended := j.feed(t, func(chunk []byte) (int, error) {
				if leaving.IntN(4) == 0 {
					j.StepAside()
				}
				if len(chunk) < left {
					chunk = chunk[:len(chunk)-leaving.IntN(min(len(chunk), waitingSize))]
				}
				left -= len(chunk)
				return j.near.Write(chunk)
			})
			go func() {
				sizes := rand.New(rand.NewPCG(uint64(seed), 2))
				for rest := data; len(rest) > 0; {
					n, err := j.far.Write(rest[:min(len(rest), 1+sizes.IntN(1<<sizes.IntN(20)))])
					if !assert.NoError(t, err) {
						return
					}
					rest = rest[n:]
				}
				stream.CloseWrite(j.far)
			}()

			got := make([]byte, len(data))
			_, err := io.ReadFull(j.far, got)

			require.NoError(t, err)
			assert.True(t, bytes.Equal(data, got))
			assert.NoError(t, <-ended)
		})
	}
}

func TestStalledConnectionsShareFewLargeBuffersAndLoseNothing(t *testing.T) {
	data := randomBytes(0, 2*largeSize)

	// The second round shows that the first gave its buffers back.
	for range 2 {
		var running sync.WaitGroup
		first, resume, held := make(chan int), make(chan struct{}), map[int]int{}
		for range 3 * mostLarge {
			j := join(t, false)
			j.send(t, string(data))
			require.NoError(t, j.far.Close())
			running.Go(func() {
				var got []byte
				assert.NoError(t, Feed(j.near, nil, func(chunk []byte) (int, error) {
					if got == nil {
						j.StepAside()
						first <- len(chunk)
						<-resume
					}
					used := len(chunk)
					if len(got)+used < len(data) {
						used -= waitingSize - 1
					}
					got = append(got, chunk[:used]...)
					return used, nil
				}))
				assert.True(t, bytes.Equal(data, got))
			})
			held[<-first]++
		}
		close(resume)
		running.Wait()
		assert.Equal(t, map[int]int{largeSize: mostLarge, smallSize: 2 * mostLarge}, held)
	}
}
