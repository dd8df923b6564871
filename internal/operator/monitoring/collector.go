package monitoring

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("memcached_operator_cache_"+name, help, append([]string{"namespace", "cache"}, labels...), nil)
}

var (
	desiredMembers = describe("desired_members", "Members that spec.size asks for, or that the autoscaler has chosen.")
	readyMembers   = describe("ready_members", "Members that take writes.")
	updatedMembers = describe("updated_members", "Members that have been given the current spec.")
	maxConnections = describe("max_connections", "Clients that each member, or each router, can hold, from spec.maxConnections.")
	conditions     = describe("condition", "1 if the condition is True, else 0.", "condition", "reason")

	desiredRouters = describe("desired_routers", "Routers that spec.router.replicas asks for.")
	readyRouters   = describe("ready_routers", "Routers that take clients.")
	resizing       = describe("resizing", "1 while a cache with a router has a resize that is due or under way.")
	resizeSlots    = describe("resize_slots", "Slots that the resize must move, or 0 with no resize.")
	movedSlots     = describe("resize_moved_slots", "Slots that the resize has moved, or 0 with no resize.")
	copies         = describe("copies", "Copies of each item that are in effect.")
	protectedSlots = describe("protected_slots", "Slots, of 1024, that have their second copy.")
	capacity       = describe("capacity_bytes", "Room for distinct items in the whole cache.")
)

// collector reads the informer at each scrape, so a deleted cache leaves no series.
type collector struct{ informers client.Reader }

// Start serves the metrics while this replica leads, so that each cache is reported once.
func (c collector) Start(ctx context.Context) error {
	if err := metrics.Registry.Register(c); err != nil {
		return err
	}
	<-ctx.Done()
	metrics.Registry.Unregister(c)
	return nil
}

func (collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		desiredMembers, readyMembers, updatedMembers, maxConnections, conditions,
		desiredRouters, readyRouters, resizing, resizeSlots, movedSlots, copies, protectedSlots, capacity, failovers, failoverSeconds,
	} {
		out <- desc
	}
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var caches cachev1alpha1.MemcachedList
	if err := c.informers.List(ctx, &caches, client.UnsafeDisableDeepCopy); err != nil {
		out <- prometheus.NewInvalidMetric(desiredMembers, err)
		return
	}
	for i := range caches.Items {
		cache := &caches.Items[i]
		gauge := func(desc *prometheus.Desc, value int32, labels ...string) {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), append([]string{cache.Namespace, cache.Name}, labels...)...)
		}
		gauge(desiredMembers, cache.Spec.Autoscaling.Size(ptr.Deref(cache.Spec.Size, 1), cache.Status.Autoscaling))
		gauge(readyMembers, cache.Status.ReadyMembers)
		gauge(updatedMembers, cache.Status.UpdatedMembers)
		gauge(maxConnections, cache.Spec.MaxConnections)
		for _, condition := range cache.Status.Conditions {
			gauge(conditions, oneIf(condition.Status == metav1.ConditionTrue), condition.Type, condition.Reason)
		}
		if cache.Spec.Routed() {
			resize := ptr.Deref(cache.Status.Resize, cachev1alpha1.Resize{})
			gauge(desiredRouters, cache.Routers())
			gauge(readyRouters, ptr.Deref(cache.Status.Router, cachev1alpha1.RouterStatus{}).ReadyReplicas)
			gauge(resizing, oneIf(cache.Status.Resize != nil))
			gauge(resizeSlots, resize.Slots)
			gauge(movedSlots, resize.MovedSlots)
			collectCopies(cache, out)
			c.collectFailovers(ctx, cache, out)
		}
	}
}

func collectCopies(cache *cachev1alpha1.Memcached, out chan<- prometheus.Metric) {
	router := ptr.Deref(cache.Status.Router, cachev1alpha1.RouterStatus{})
	// It is 0 until the operator has reported one.
	room, _ := apiresource.ParseQuantity(router.Capacity)
	for desc, value := range map[*prometheus.Desc]int64{copies: int64(router.Copies), protectedSlots: int64(router.ProtectedSlots), capacity: room.Value()} {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), cache.Namespace, cache.Name)
	}
}

func oneIf(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}
