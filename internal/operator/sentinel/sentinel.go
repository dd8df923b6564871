// Package sentinel carries out failovers. It runs in every pod of the operator, leader or not, and for a paused cache too.
//
// A failover must take seconds while a node is dead, so nothing in it waits for DNS, for the leader or for a watch. Relays ring
// when they have news, informers only say where to look, and each write is conditional on a read from the API server itself.
// Any number of sentinels can therefore work on one cache, beside the controller.
package sentinel

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;patch

// Timing is how often a cache's pods are asked.
type Timing struct {
	// Fast is the pause between polls when a cache has just become unsettled. It grows to Slow, which is also the pause while a doorbell is out.
	Fast, Slow time.Duration
	// Idle is the pause for a settled cache whose doorbells all work.
	Idle time.Duration
	// Vanished is how long a pod may run on after it was deleted by force.
	Vanished time.Duration
}

// ClusterTiming adds about half a second to a failover.
var ClusterTiming = Timing{Fast: 250 * time.Millisecond, Slow: 2 * time.Second, Idle: 5 * time.Minute, Vanished: rollout.FenceAfter}

// Options are a Sentinel's ways to the relays.
type Options struct {
	Ask  probe.Client
	Send probe.RecordSender
	// Listen may be nil, and then every cache is polled.
	Listen probe.Doorbell
	// Rang, if it is set, is called when a relay has news or its doorbell has broken. It must not block.
	Rang   func(cache client.ObjectKey)
	Timing Timing
}

// A Sentinel watches over every cache whose record names its members.
type Sentinel struct {
	Options

	informers client.Reader
	api       *api
	events    events.EventRecorder
	handlers  []toolscache.ResourceEventHandlerRegistration
	pods      podIndex
	running   sync.WaitGroup

	// mu guards all that follows.
	mu sync.Mutex
	// due has the caches that were woken before the start. ctx is nil until then.
	due      map[client.ObjectKey]bool
	ctx      context.Context
	watchers map[client.ObjectKey]*watcher
	// listening counts the doorbells that work, by address.
	listening map[string]int
}

// Setup adds a Sentinel to a manager whose informers hold the operator's own objects.
func Setup(mgr ctrl.Manager, options Options) (*Sentinel, error) {
	api, err := newAPI(mgr)
	if err != nil {
		return nil, fmt.Errorf("making the client for failovers: %w", err)
	}
	s := &Sentinel{
		Options: options, informers: mgr.GetCache(), api: api, events: mgr.GetEventRecorder(naming.Operator),
		due: map[client.ObjectKey]bool{}, watchers: map[client.ObjectKey]*watcher{}, listening: map[string]int{},
	}
	s.pods = podIndex{vanishedFor: options.Timing.Vanished, changed: s.wake, byCache: map[client.ObjectKey]*cachePods{}}
	return s, errors.Join(
		s.follow(mgr, &corev1.Pod{}, s.pods.note),
		s.follow(mgr, &corev1.ConfigMap{}, s.noteRecord),
		s.follow(mgr, &corev1.Secret{}, func(client.Object, bool) {}),
		s.follow(mgr, &cachev1alpha1.Memcached{}, s.noteCache),
		mgr.Add(s),
	)
}

// follow has note called with each version of each object of a kind.
func (s *Sentinel) follow(mgr ctrl.Manager, kind client.Object, note func(o client.Object, deleted bool)) error {
	informer, err := mgr.GetCache().GetInformer(context.Background(), kind)
	if err != nil {
		return fmt.Errorf("watching %T: %w", kind, err)
	}
	handler, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: func(o any) { note(objectOf(o), false) },
		UpdateFunc: func(before, after any) {
			was, is := objectOf(before), objectOf(after)
			if was.GetUID() != is.GetUID() || cacheOf(was) != cacheOf(is) {
				note(was, true)
			}
			note(is, false)
		},
		DeleteFunc: func(o any) { note(objectOf(o), true) },
	})
	s.handlers = append(s.handlers, handler)
	return err
}

func objectOf(item any) client.Object {
	if last, is := item.(toolscache.DeletedFinalStateUnknown); is {
		item = last.Obj
	}
	object, _ := item.(client.Object)
	return object
}

func cacheOf(o client.Object) client.ObjectKey {
	return types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetLabels()[naming.InstanceLabel]}
}

func (s *Sentinel) noteRecord(o client.Object, _ bool) {
	cache := cacheOf(o)
	if o.GetName() == resource.RecordName(named(cache)) {
		s.watch(cache)
	}
}

// noteCache is for a resource that its informer learns of after its record, or that has gone.
func (s *Sentinel) noteCache(o client.Object, deleted bool) {
	key := client.ObjectKeyFromObject(o)
	cache, _ := o.(*cachev1alpha1.Memcached)
	s.mu.Lock()
	watched := s.watchers[key] != nil
	s.mu.Unlock()
	if wanted := !deleted && cache.DeletionTimestamp == nil && mayBeRouted(cache); wanted != watched {
		s.watch(key)
	}
}

func named(key client.ObjectKey) *cachev1alpha1.Memcached {
	cache := &cachev1alpha1.Memcached{}
	cache.Namespace, cache.Name = key.Namespace, key.Name
	return cache
}

// NeedLeaderElection is false, since a new leader takes longer to elect than a failover may.
func (*Sentinel) NeedLeaderElection() bool { return false }

// startEvery spreads out the first rounds. A thousand at once would take a third more memory than the operator otherwise needs.
const startEvery = 10 * time.Millisecond

// Start runs until ctx ends.
func (s *Sentinel) Start(ctx context.Context) error {
	for _, handler := range s.handlers {
		if !toolscache.WaitForCacheSync(ctx.Done(), handler.HasSynced) {
			return nil
		}
	}
	s.mu.Lock()
	due := s.due
	s.ctx, s.due = log.IntoContext(ctx, log.FromContext(ctx).WithName("sentinel")), nil
	s.mu.Unlock()
	for cache := range due {
		s.watch(cache)
		sleep(ctx, startEvery)
	}

	<-ctx.Done()
	s.mu.Lock() // Whoever has found the context alive has started its watcher by now.
	s.watchers = nil
	s.mu.Unlock()
	s.running.Wait()
	return nil
}

// watch has a cache looked at now, and starts a watcher if it has none.
func (s *Sentinel) watch(cache client.ObjectKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch w := s.watchers[cache]; {
	case s.ctx == nil:
		s.due[cache] = true
	case w != nil:
		w.wake()
	case s.ctx.Err() == nil:
		w = newWatcher(s, cache)
		s.watchers[cache] = w
		ctx := log.IntoContext(s.ctx, log.FromContext(s.ctx).WithValues("namespace", cache.Namespace, "name", cache.Name))
		s.running.Go(func() { w.run(ctx) })
	}
}

// wake has a cache looked at now, if it has a watcher.
func (s *Sentinel) wake(cache client.ObjectKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.watchers[cache]; w != nil {
		w.wake()
	}
}

// retire forgets a watcher, unless it has been woken meanwhile, and reports whether it has.
func (s *Sentinel) retire(w *watcher) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(w.woken) > 0 {
		return false
	}
	delete(s.watchers, w.name)
	return true
}

// Listening reports whether the relay at an address would ring if it had news, and be missed if it died.
func (s *Sentinel) Listening(address string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.listening[address] > 0
}

func (s *Sentinel) countDoorbell(address string, change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listening[address] += change
	if s.listening[address] == 0 {
		delete(s.listening, address)
	}
}
