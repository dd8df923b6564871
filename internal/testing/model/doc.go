// Package model has only tests. They explore every interleaving of a routed cache's steps, with the real
// slots.Record, membership.State and ownership.State, for up to four pods and the key of one slot.
//
// Any step may wait for ever, which covers freezes and every partition. The operator may drop anybody at any time, and
// hear from any of the members, so no result depends on good detection. What the relay does with items is modelled
// here, in the order in which it must do it. The history checks of package routed show that it does.
//
// The leases of all members together have too many states. So a scenario follows those of one member, and
// checks that it has none once a later generation is confirmed. Any other member may serve until just then.
package model
