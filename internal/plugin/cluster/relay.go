package cluster

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/stats"
)

// bodyLimit holds the addresses of a hundred thousand clients.
const bodyLimit = 8 << 20

var errOldRelay = errors.New("its relay is too old for this plugin: set spec.acceptUpdate to status.availableUpdate")

// callerKey carries a request's context to the dialer, which http.Transport gives one that does not end with it.
type callerKey struct{}

// newRelayClient returns a client that reaches each port through forward. It follows no redirect, and takes no proxy.
func newRelayClient(forward func(ctx context.Context, port int) (net.Conn, error), certificates ...tls.Certificate) *http.Client {
	dial := func(ctx context.Context, _, address string) (net.Conn, error) {
		return forward(ctx.Value(callerKey{}).(context.Context), int(netip.MustParseAddrPort(address).Port()))
	}
	return &http.Client{
		Transport:     &http.Transport{DialContext: dial, TLSClientConfig: clientTLS(certificates), DisableCompression: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// do asks the relay or router, with a login unless that is nil. The caller must close the result.
func (p *Pod) do(ctx context.Context, method, address string, body io.Reader, as *login) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(context.WithValue(ctx, callerKey{}, ctx), method, address, body)
	if err != nil {
		return nil, err
	}
	if as != nil {
		// A user name may hold a colon, which basic authentication would take for its end.
		request.SetBasicAuth(url.QueryEscape(as.username), as.password)
	}
	response, err := p.relay.Do(request)
	switch {
	case err != nil:
		// This takes off the URL, whose port would make one cause look different for each pod.
		return nil, errors.Unwrap(err)
	case response.StatusCode == http.StatusOK:
		return response.Body, nil
	}
	defer response.Body.Close()
	complaint, _ := io.ReadAll(io.LimitReader(response.Body, bodyLimit))
	if response.StatusCode == http.StatusNotFound {
		return nil, errOldRelay
	}
	return nil, fmt.Errorf("the relay answered %s: %.200s", response.Status, strings.TrimSpace(string(complaint)))
}

func (p *Pod) get(ctx context.Context, port uint16, path string, as *login) ([]byte, error) {
	body, err := p.do(ctx, http.MethodGet, fmt.Sprint("http://127.0.0.1:", port, path), http.NoBody, as)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(io.LimitReader(body, bodyLimit))
}

// public reads a path of the relay's status port.
func (p *Pod) public(ctx context.Context, path string) ([]byte, error) {
	return p.get(ctx, naming.RelayStatusPort, path, nil)
}

// private reads a path of the port that tells keys and clients.
func (p *Pod) private(ctx context.Context, path string) ([]byte, error) {
	port, as, err := p.privatePort(ctx, stats.PrivatePortPath)
	if err != nil {
		return nil, err
	}
	return p.get(ctx, port, path, as)
}

// privatePort asks for the number of a loopback port, and gives the login that it needs, if any.
func (p *Pod) privatePort(ctx context.Context, path string) (port uint16, as *login, err error) {
	port, err = decode[uint16](p.public(ctx, path))
	if err == nil && p.needsLogin() {
		as, err = p.cache.login()
	}
	return port, as, err
}

func decode[T any](body []byte, err error) (result T, _ error) {
	if err == nil {
		err = json.Unmarshal(body, &result)
	}
	return result, err
}
