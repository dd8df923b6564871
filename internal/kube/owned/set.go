// Package owned writes the objects that a custom resource owns: with
// server-side apply, only when something differs, and never over a foreign one.
package owned

import (
	"context"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"example.com/memcached-operator/internal/kube/fault"
)

// Writer is an operator's access to the cluster.
type Writer struct {
	// Client reads from the informers, which must keep this manager's managedFields.
	Client client.Client
	// Live reads from the API server.
	Live client.Reader
	// Manager is the field manager's name.
	Manager string

	written writeLog
}

// NewWriter returns a Writer that uses the clients of mgr.
func NewWriter(mgr ctrl.Manager, fieldManager string) Writer {
	return Writer{Client: mgr.GetClient(), Live: mgr.GetAPIReader(), Manager: fieldManager, written: writeLog{cache.NewExpiring()}}
}

// NewLiveWriter returns a Writer that relies on no informer, for a client that has none.
func NewLiveWriter(c client.Client, fieldManager string) Writer {
	return Writer{Client: c, Live: c, Manager: fieldManager, written: writeLog{cache.NewExpiring()}}
}

// Set is one owner's objects during one reconcile.
type Set struct {
	Writer

	owner  client.Object
	labels labels.Selector
	// seen makes a write conditional on the very read that a decision rested
	// on. A nil entry is an object that the API server said is absent.
	seen map[key]client.Object
	// refused spares the API server 255 more creations after a quota refuses one.
	refused map[schema.GroupVersionKind]error
}

type key struct {
	kind schema.GroupVersionKind
	name client.ObjectKey
}

func (k key) String() string { return k.kind.Kind + " " + k.name.Name }

// For starts a reconcile of owner. An object with no controller is adopted if
// it carries all of ownerLabels, since backups strip owner references.
func (w Writer) For(owner client.Object, ownerLabels map[string]string) *Set {
	return &Set{
		Writer:  w,
		owner:   owner,
		labels:  labels.SelectorFromValidatedSet(ownerLabels),
		seen:    map[key]client.Object{},
		refused: map[schema.GroupVersionKind]error{},
	}
}

// Get returns the owner's object of the type and name of like, or nil if there
// is none. A foreign one gives a stalling error, and one on its way out a waiting error.
func Get[T client.Object](ctx context.Context, s *Set, like T) (T, error) {
	var none T
	k, err := s.keyOf(like)
	if err != nil {
		return none, err
	}
	live, known := s.seen[k]
	if !known {
		live, err = s.read(ctx, k, like)
		if err != nil {
			return none, err
		}
		s.seen[k] = live
	}
	if live == nil {
		return none, nil
	}
	if err := s.claim(k, live); err != nil {
		return none, err
	}
	typed, _ := live.(T)
	return typed, nil
}

// read falls back to the API server, because the informers hold only labelled
// objects: to them, a foreign object looks absent. They also lag behind our own writes.
func (s *Set) read(ctx context.Context, k key, like client.Object) (client.Object, error) {
	live := empty(like)
	err := s.Client.Get(ctx, k.name, live)
	if apierrors.IsNotFound(err) || err == nil && s.written.supersedes(k, live) {
		live = empty(like)
		err = s.Live.Get(ctx, k.name, live)
	}
	if err != nil {
		return nil, client.IgnoreNotFound(fmt.Errorf("reading %s: %w", k, err))
	}
	return live, nil
}

// Owns says whether live is the owner's, or may be adopted by it.
func (s *Set) Owns(live client.Object) bool {
	if controller := metav1.GetControllerOfNoCopy(live); controller != nil {
		return controller.UID == s.owner.GetUID()
	}
	return s.labels.Matches(labels.Set(live.GetLabels()))
}

func (s *Set) claim(k key, live client.Object) error {
	if s.Owns(live) && live.GetDeletionTimestamp() == nil {
		return nil
	}
	if s.Owns(live) || s.isPredecessor(metav1.GetControllerOfNoCopy(live)) {
		return leaving(k.String())
	}
	return clash(k)
}

// isPredecessor says whether ref is a deleted owner of our kind and name, whose
// objects the garbage collector is about to remove.
func (s *Set) isPredecessor(ref *metav1.OwnerReference) bool {
	k, err := s.keyOf(s.owner)
	return err == nil && ref != nil && ref.Name == k.name.Name &&
		schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind() == k.kind.GroupKind()
}

// Delete removes live if it is the owner's and is not going already.
func (s *Set) Delete(ctx context.Context, live client.Object) error {
	if !s.Owns(live) || live.GetDeletionTimestamp() != nil {
		return nil
	}
	k, err := s.keyOf(live)
	if err != nil {
		return err
	}
	if s.written.supersedes(k, live) {
		current, err := s.read(ctx, k, live)
		if current == nil || current.GetDeletionTimestamp() != nil {
			return err
		}
		return fault.ErrStale
	}
	err = s.Client.Delete(ctx, live, client.PropagationPolicy(metav1.DeletePropagationBackground),
		client.Preconditions{UID: new(live.GetUID()), ResourceVersion: new(live.GetResourceVersion())})
	if err == nil {
		s.written.note(k, write{version: live.GetResourceVersion(), deleted: true})
	}
	return classify(k, client.IgnoreNotFound(err))
}

func (s *Set) keyOf(object client.Object) (key, error) {
	kind, err := apiutil.GVKForObject(object, s.Client.Scheme())
	return key{kind, client.ObjectKeyFromObject(object)}, err
}

func empty(like client.Object) client.Object {
	object, _ := reflect.TypeAssert[client.Object](reflect.New(reflect.TypeOf(like).Elem()))
	return object
}
