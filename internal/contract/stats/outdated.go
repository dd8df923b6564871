package stats

import "net/netip"

// OutdatedPath, on the private port, gives a list of Outdated. Release 0.2.0 does not have it.
const OutdatedPath = "/outdated"

// The ways in which a client can be behind a change that the cache is making.
const (
	OldPassword = "old_password"
	NoLogin     = "no_login"
	NoTLS       = "no_tls"
)

// Outdated is an address that is connected in one of those ways, or was in the last hour and has not caught up since.
type Outdated struct {
	Address netip.Addr `json:"address"`
	Reason  string     `json:"reason"`
	// Connections are those that are open.
	Connections int `json:"connections"`
	// IdleSeconds is the time since the last one closed, and 0 while one is open.
	IdleSeconds int64 `json:"idleSeconds"`
}
