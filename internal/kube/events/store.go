package events

import (
	"context"
	"os"

	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/reference"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Store is for Events that must outlast the operator's pod, which takes those that Emit has queued with it.
// It returns when the API server has them. Each is named by its ID, so another pod can store it again to no effect.
// A refusal is only logged, since a quota on Events must not hold up the caller.
func Store(ctx context.Context, c client.Client, controller string, resource client.Object, all ...Event) {
	for _, e := range all {
		err := create(ctx, c, controller, resource, e)
		if apierrors.IsAlreadyExists(err) {
			continue
		}
		log.FromContext(ctx).Info(e.Message, "reason", e.Reason)
		if err != nil {
			log.FromContext(ctx).Error(err, "Cannot store an Event", "reason", e.Reason)
		}
	}
}

func create(ctx context.Context, c client.Client, controller string, resource client.Object, e Event) error {
	regarding, err := reference.GetReference(c.Scheme(), resource)
	if err != nil {
		return err
	}
	pod, err := os.Hostname()
	if err != nil {
		return err
	}
	return c.Create(ctx, &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: resource.GetNamespace(), Name: resource.GetName() + "." + e.ID},
		EventTime:  metav1.NowMicro(), ReportingController: controller, ReportingInstance: controller + "-" + pod,
		Regarding: *regarding, Type: e.Type, Reason: e.Reason, Action: e.action(), Note: note(e.Message),
	})
}
