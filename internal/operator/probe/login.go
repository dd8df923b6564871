package probe

import "context"

// Login asks the relay or router at an address for the fingerprint of its password. It is empty if there is no answer.
func (m *Monitor) Login(ctx context.Context, address string) string {
	ctx, cancel := context.WithTimeout(ctx, m.timing.Call)
	defer cancel()
	status, _ := m.ask(ctx, Target{Address: address, Relay: true})
	return status.Login
}
