package transfer

import "context"

// Barrier returns nil when the replica has stored, or will never get, each value that was fetched before the call.
// The values of the round under way are fetched again. It waits for a connection, since that ends all earlier ones.
func (b *Backlog) Barrier(ctx context.Context) error {
	defer context.AfterFunc(ctx, b.Wake)()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.flushed = b.round
	for ticket := (Ticket{}); !ticket.acknowledged(); b.progress.Wait() {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if b.link != nil && ticket.link != b.link {
			ticket = b.link.send()
		}
	}
	return nil
}
