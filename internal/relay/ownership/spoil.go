package ownership

import "example.com/memcached-operator/internal/contract/slots"

// Spoil says that memcached may have old items in some slots. Those that the member serves wait for a purge.
func (s State) Spoil(some slots.Set) State { return s.stop(some) }
