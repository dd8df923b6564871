package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/memcached-operator/internal/dataplane/admin"
)

// A Pod is one that runs, of a member or a router. What it can be asked is read from the
// pod itself, since during a rollout, and under an earlier release's template, the spec does not say.
//
// Its methods are not for several goroutines at once. Their connections last until their context ends.
type Pod struct {
	*corev1.Pod

	cache *Cache
	// forward connects to a port of the pod's loopback interface.
	forward func(ctx context.Context, port int) (net.Conn, error)
	// relay and memcached connect on first use and stay connected, since each connection costs a request to the API server and the kubelet.
	relay     *http.Client
	memcached *admin.Conn
}

func (c *Cache) newPod(pod *corev1.Pod) *Pod {
	forward := func(ctx context.Context, port int) (net.Conn, error) { return c.cluster.forward(ctx, pod, port) }
	return &Pod{Pod: pod, cache: c, forward: forward, relay: newRelayClient(forward, c.cluster.certificates...)}
}

// Staying says that the pod is not being deleted.
func (p *Pod) Staying() bool { return p.DeletionTimestamp == nil }

// relayArgs are nil if memcached takes its clients itself.
func (p *Pod) relayArgs() []string {
	for _, c := range p.Spec.Containers {
		if len(c.Command) > 0 && c.Command[0] == "/relay" {
			return slices.Concat(c.Command, c.Args)
		}
	}
	return nil
}

func (p *Pod) hasRelay() bool { return p.relayArgs() != nil }

func (p *Pod) hasFlag(name string) bool {
	return slices.ContainsFunc(p.relayArgs(), func(arg string) bool { return arg == name || strings.HasPrefix(arg, name+"=") })
}

func (p *Pod) needsTLS() bool { return p.hasFlag("--tls-dir") && !p.hasFlag("--tls-allow-plaintext") }
func (p *Pod) needsLogin() bool {
	return p.hasFlag("--auth-dir") && !p.hasFlag("--auth-allow-anonymous")
}

func (p *Pod) needsCertificate() bool { return p.needsTLS() && p.hasFlag("--tls-client-ca") }

// handsOver is true of a router too.
func (p *Pod) handsOver() bool { return p.hasFlag("--handover-key-file") }

// ErrNeedsCertificate means that the user has given none.
var ErrNeedsCertificate = errors.New("the cache admits only clients with a certificate: give one with --cache-cert and --cache-key")

func (p *Pod) checkCertificate() error {
	if p.needsCertificate() && len(p.cache.cluster.certificates) == 0 {
		return ErrNeedsCertificate
	}
	return nil
}

// clientTLS checks no certificate. The API server and the kubelet establish which pod this is, and the last hop is inside
// that pod. Checking its certificate would add nothing, and take the right to read the Secret with its private key.
func clientTLS(certificates []tls.Certificate) *tls.Config {
	return &tls.Config{InsecureSkipVerify: true, Certificates: certificates}
}

// dial connects to the clients' port.
func (p *Pod) dial(ctx context.Context) (net.Conn, error) {
	if err := p.checkCertificate(); err != nil {
		return nil, err
	}
	conn, err := p.forward(ctx, int(p.cache.Spec.ContainerPort))
	if err == nil && p.needsTLS() {
		conn = tls.Client(conn, clientTLS(p.cache.cluster.certificates))
	}
	return conn, err
}

// asClient connects as an application would.
func (p *Pod) asClient(ctx context.Context) (*admin.Conn, error) {
	if p.memcached != nil {
		return p.memcached, nil
	}
	conn, err := p.dial(ctx)
	if err != nil {
		return nil, err
	}
	memcached := admin.NewConn(conn)
	if p.needsLogin() {
		l, err := p.cache.login()
		if err != nil {
			return nil, err
		}
		token := l.username + " " + l.password
		if err := memcached.Expect(fmt.Sprintf("set login 0 0 %d\r\n%s", len(token), token), "STORED"); err != nil {
			return nil, fmt.Errorf("logging in: %w", err)
		}
	}
	p.memcached = memcached
	return memcached, nil
}

// Flush empties a member or, if the pod is a router, all of them.
func (p *Pod) Flush(ctx context.Context) error {
	conn, err := p.asClient(ctx)
	if err != nil {
		return err
	}
	if p.handsOver() {
		// A router, or a relay with warm handover, answers only when it has removed every item.
		return conn.Expect("flush_all", "OK")
	}
	return conn.FlushEverything(ctx)
}
