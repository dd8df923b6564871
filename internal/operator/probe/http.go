package probe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// A relayClient calls one relay's status port. It takes no proxy and follows no redirect.
// It lasts for one exchange, so that no connection is kept to a pod that may go.
type relayClient struct {
	*http.Client
	address string
}

func relayAt(address string) relayClient {
	return relayClient{address: address, Client: &http.Client{
		Transport:     &http.Transport{MaxResponseHeaderBytes: headerLimit, DisableCompression: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// call gives at most limit bytes of a response that has the wanted status.
func (c relayClient) call(ctx context.Context, method, path string, body []byte, wanted int, limit int64) ([]byte, http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+c.address+path, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	response, err := c.Do(request)
	if err != nil {
		if failed, is := errors.AsType[*url.Error](err); is {
			err = failed.Err // Callers name the pod, which says more than its URL.
		}
		return nil, nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != wanted {
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 256))
		return nil, nil, fmt.Errorf("the relay answered %d, %q", response.StatusCode, bytes.TrimSpace(reason))
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, limit))
	return text, response.Header, err
}

func (c relayClient) post(ctx context.Context, path string, body []byte) error {
	_, _, err := c.call(ctx, http.MethodPost, path, body, http.StatusNoContent, 0)
	return err
}

func get[T any](ctx context.Context, c relayClient, path string, limit int64) (result T, _ http.Header, _ error) {
	text, header, err := c.call(ctx, http.MethodGet, path, nil, http.StatusOK, limit)
	if err != nil {
		return result, nil, err
	}
	err = json.Unmarshal(text, &result)
	return result, header, err
}
