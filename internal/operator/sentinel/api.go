package sentinel

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// apiConnections bounds the calls that run at once when many caches fail together.
const apiConnections = 24

// apiTimeouts are those of a call's attempts. The later ones are for an API server that is slow, and not dead.
var apiTimeouts = [...]time.Duration{time.Second, time.Second, 2 * time.Second, 5 * time.Second}

// api is the sentinel's own way to the API server. The manager's client has all its calls on one
// HTTP/2 connection, and keeps that for 45 seconds after the node at the other end has died.
type api struct {
	client client.Client
	http   *http.Client
	// turns has a value for each call that runs.
	turns chan struct{}
}

func newAPI(mgr ctrl.Manager) (*api, error) {
	config := rest.CopyConfig(mgr.GetConfig())
	config.NextProtos, config.QPS = []string{"http/1.1"}, -1
	if config.Dial == nil {
		config.Dial = new(net.Dialer).DialContext // Or the connections would be shared with any like client.
	}
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	c, err := client.New(config, client.Options{HTTPClient: httpClient, Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	return &api{client: c, http: httpClient, turns: make(chan struct{}, apiConnections)}, err
}

// do makes a call, and again on a new connection while it gets no answer. It must be safe to repeat.
func (a *api) do(ctx context.Context, call func(context.Context, client.Client) error) (err error) {
	select {
	case a.turns <- struct{}{}:
		defer func() { <-a.turns }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for _, timeout := range apiTimeouts {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		err = call(attempt, a.client)
		cancel()
		_, unanswered := errors.AsType[*url.Error](err)
		if ctx.Err() != nil || !unanswered && !errors.Is(err, context.DeadlineExceeded) {
			break
		}
		utilnet.CloseIdleConnectionsFor(a.http.Transport)
	}
	return err
}
