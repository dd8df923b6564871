package sentinel

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/memcached-operator/internal/kube/fault"
)

// These bound the calls that run at once when many caches fail, or change, together.
const (
	urgentCalls  = 20
	routineCalls = 4
)

// routineTimeout is that of a routine call's only attempt.
const routineTimeout = 2 * time.Second

// errBusy means that a routine call is left for a later round.
var errBusy = fmt.Errorf("the API server is busy: %w", fault.ErrStale)

// apiTimeouts are those of a call's attempts. The later ones are for an API server that is slow, and not dead.
var apiTimeouts = [...]time.Duration{time.Second, time.Second, 2 * time.Second, 5 * time.Second}

// api is the sentinel's own way to the API server. The manager's client has all its calls on one
// HTTP/2 connection, and keeps that for 45 seconds after the node at the other end has died.
type api struct {
	client client.Client
	http   *http.Client
	// urgent and routine have a value for each call that runs.
	urgent, routine chan struct{}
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
	return &api{client: c, http: httpClient, urgent: make(chan struct{}, urgentCalls), routine: make(chan struct{}, routineCalls)}, err
}

// try makes a call that no failover waits for. It neither queues nor repeats, which would add to the load of a busy API server.
func (a *api) try(ctx context.Context, call func(context.Context, client.Client) error) error {
	select {
	case a.routine <- struct{}{}:
		defer func() { <-a.routine }()
	default:
		return errBusy
	}
	ctx, cancel := context.WithTimeout(ctx, routineTimeout)
	defer cancel()
	err := call(ctx, a.client)
	if errors.Is(err, context.DeadlineExceeded) {
		return errBusy
	}
	return err
}

// do makes an urgent call, and again on a new connection while it gets no answer. It must be safe to repeat.
func (a *api) do(ctx context.Context, call func(context.Context, client.Client) error) (err error) {
	select {
	case a.urgent <- struct{}{}:
		defer func() { <-a.urgent }()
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
