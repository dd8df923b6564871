// Package events tells people what happened, in the log and in a Kubernetes Event.
package events

import (
	"cmp"
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// noteBytes is the most that the API server takes in an Event's note.
const noteBytes = 1024

// An Event is one thing that happened to a resource.
type Event struct {
	Type, Reason, Message string
	// Action is what the operator did, or empty for "Reconcile".
	Action string
	// Related may be nil. Events of one reason about one version of a resource are merged, unless this differs.
	Related runtime.Object
	// ID is for Store, and tells the Event from all others of its resource.
	ID string
}

func Normal(reason, message string) Event {
	return Event{Type: corev1.EventTypeNormal, Reason: reason, Message: message}
}

func Warning(reason, message string) Event {
	return Event{Type: corev1.EventTypeWarning, Reason: reason, Message: message}
}

// About gives the Event with a related object.
func (e Event) About(related runtime.Object) Event {
	e.Related = related
	return e
}

// Emit logs all of each message, and puts as much of it as fits in a Kubernetes Event.
func Emit(ctx context.Context, recorder events.EventRecorder, resource runtime.Object, all ...Event) {
	for _, e := range all {
		log.FromContext(ctx).Info(e.Message, "reason", e.Reason)
		recorder.Eventf(resource, e.Related, e.Type, e.Reason, e.action(), "%s", note(e.Message))
	}
}

func (e Event) action() string { return cmp.Or(e.Action, "Reconcile") }

func note(message string) string {
	return strings.ToValidUTF8(message[:min(len(message), noteBytes)], "")
}
