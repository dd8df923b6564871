package cachetest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/dataplane/peer"
)

// A StatusPort is where the kubelet, Prometheus and the operator reach a relay or a router.
type StatusPort struct {
	Ordinal  int
	HostPort netip.AddrPort
	Dial     peer.Dialer
	Timeout  time.Duration
	// Withdrawn says that neither DNS nor the operator renews the relay's lease.
	Withdrawn atomic.Bool
	// Exited says that no relay runs, as the kubelet would tell the operator.
	Exited atomic.Bool

	// late says that it has kept the operator waiting, and has not answered since.
	late atomic.Bool
}

// ask sends a request: a POST if there is a body. The status is 0 if nobody answers.
func (s *StatusPort) ask(path string, body []byte) (status int, _ http.Header, answer string) {
	client := http.Client{Timeout: s.Timeout, Transport: &http.Transport{DisableKeepAlives: true, DialContext: s.Dial}}
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, _ := http.NewRequest(method, "http://"+s.HostPort.String()+path, bytes.NewReader(body))
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, ""
	}
	defer response.Body.Close()
	s.late.Store(false)
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header, string(text)
}

// Page gets a page. The status is 0 if nobody answers.
func (s *StatusPort) Page(path string) (status int, text string) { return s.Post(path, nil) }

// Post is Page with a body.
func (s *StatusPort) Post(path string, body []byte) (status int, answer string) {
	status, _, answer = s.ask(path, body)
	return status, answer
}

// Ready is the verdict of the readiness probe.
func (s *StatusPort) Ready() bool {
	status, _ := s.Page("/readyz")
	return status == http.StatusOK
}

// Metrics is the page that Prometheus scrapes.
func (s *StatusPort) Metrics() string {
	_, page := s.Page("/metrics")
	return page
}

// Report is the zero value if the relay does not answer.
func (s *StatusPort) Report() (status report.Status) {
	_, page := s.Page("/status")
	_ = json.Unmarshal([]byte(page), &status)
	return status
}

// Challenge has the relay issue one for the renewal of its lease.
func (s *StatusPort) Challenge() string {
	_, header, _ := s.ask("/status", nil)
	return header.Get(report.ChallengeHeader)
}

// Signed signs a renewal as the operator does.
func (s *StatusPort) Signed(renewal report.Renewal) report.Renewal {
	return renewal.Signed([]byte(HandoverKey), s.HostPort.Addr())
}

// Renew reports whether the relay has accepted the renewal.
func (s *StatusPort) Renew(renewal report.Renewal) bool {
	body, _ := json.Marshal(renewal)
	status, _ := s.Post(report.RenewalPath, body)
	return status == http.StatusNoContent
}
