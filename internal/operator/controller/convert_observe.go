package controller

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/convert"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/revision"
	"example.com/memcached-operator/internal/operator/rollout"
)

// A conversion is a convert.State, with the objects that it was made from.
type conversion struct {
	convert.State
	history revision.History
	// deployments and pods are the members' and the routers', with pods that have ended.
	deployments []*appsv1.Deployment
	pods        []*corev1.Pod
	// addresses is one more than the highest member whose Service leads to the routers.
	addresses int
}

// mayConvert is false for nearly every reconcile, which then reads nothing for a change of the router.
func (r *reconciler) mayConvert(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached) (bool, error) {
	spec := &cache.Spec
	if cache.Status.Selector != "" {
		return cache.Status.RouterChange != nil || cache.RunsRouted() != spec.Routed() || spec.Routed() && *spec.Size == 0, nil
	}
	// Either the cache is new, or its status has been lost.
	history, err := r.liveHistory(ctx, objects, cache)
	return len(history) > 0, err
}

func (r *reconciler) liveHistory(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached) (revision.History, error) {
	var live appsv1.ControllerRevisionList
	if err := r.Live.List(ctx, &live, client.InNamespace(cache.Namespace), client.MatchingLabels(resource.Labels(cache))); err != nil {
		return nil, fmt.Errorf("listing the ControllerRevisions: %w", err)
	}
	return historyOf(objects, live.Items)
}

// observeConversion asks the API server itself. To an informer that lags, a pod which serves could seem to be gone.
func (r *reconciler) observeConversion(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached) (c conversion, err error) {
	var (
		live        cachev1alpha1.Memcached
		record      corev1.ConfigMap
		binding     corev1.Secret
		deployments appsv1.DeploymentList
		pods        corev1.PodList
		services    corev1.ServiceList
	)
	for name, object := range map[string]client.Object{cache.Name: &live, resource.RecordName(cache): &record, resource.BindingName(cache): &binding} {
		if err := r.Live.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: name}, object); client.IgnoreNotFound(err) != nil {
			return c, fmt.Errorf("reading %s: %w", name, err)
		}
	}
	if live.ResourceVersion != cache.ResourceVersion {
		return c, fault.ErrStale
	}
	// Deployments come before pods, so that one which starts a last pod and goes is not missed with it.
	for _, list := range []client.ObjectList{&deployments, &pods, &services} {
		if err := r.Live.List(ctx, list, client.InNamespace(cache.Namespace), client.MatchingLabels(resource.MemberAndRouterLabels(cache))); err != nil {
			return c, fmt.Errorf("listing the cache's objects: %w", err)
		}
	}
	c.history, err = r.liveHistory(ctx, objects, cache)
	if err != nil {
		return c, err
	}

	token := sha256.Sum256(fmt.Append(nil, cache.UID, "/", cache.Generation))
	c.State = convert.State{Spec: &cache.Spec, Change: cache.Status.RouterChange, Routed: cache.RunsRouted(), Token: fmt.Sprintf("e%x", token[:4]), Now: time.Now()}
	if record.Name != "" && objects.Owns(&record) {
		c.Record, _, _ = resource.RecordIn(&record) // The usual plan reports one that cannot be read.
	}
	roster, stored := resource.RosterIn(&binding)
	c.Leftovers = stored && (len(roster.Leaving) > 0 || !slices.Equal(roster.Members, []int{0}) || !slices.Contains(roster.Fresh, 0))
	movedIn := meta.FindStatusCondition(cache.Status.Conditions, cachev1alpha1.ConditionMovedIn)
	c.Forwards = movedIn != nil && movedIn.Reason == cachev1alpha1.ReasonForwarding && cache.Status.Router != nil && cache.Status.Router.ReadyReplicas > 0
	c.addDeployments(cache, objects, deployments.Items)
	c.addPods(cache, pods.Items)
	c.addServices(cache, objects, services.Items)
	if cache.Status.Selector == "" {
		c.inferKind()
	}
	if cache.Spec.Routed() && !c.Routed {
		_, err = owned.Get(ctx, objects, resource.RouterService(cache))
		c.NameTaken = fault.Reason(err) != ""
	}
	return c, fault.Unexpected(err)
}

// inferKind stands in for a status that has been lost. Pods of both kinds mean that this was halfway through a change.
func (c *conversion) inferKind() {
	var direct, routed bool
	for _, m := range c.Members {
		direct, routed = direct || !m.Routed, routed || m.Routed
	}
	for _, pod := range c.Pods {
		isRouted := pod.Role == convert.Routed || pod.Role == convert.Router
		direct, routed = direct || !isRouted, routed || isRouted
	}
	switch {
	case direct && routed:
		c.Change = &cachev1alpha1.RouterChange{Enabled: c.Routed, Phase: cachev1alpha1.ChangeStopping, Token: c.Token}
		c.Change.Since.Time = c.Now
	case direct || routed:
		c.Routed = routed
	}
}

func (c *conversion) addDeployments(cache *cachev1alpha1.Memcached, objects *owned.Set, deployments []appsv1.Deployment) {
	for i := range deployments {
		d := &deployments[i]
		ordinal, isMember := ordinalOf(d)
		switch {
		case !objects.Owns(d):
			continue
		case d.Name == resource.RouterName(cache):
			c.HasRouters = true
		case isMember && d.Name == naming.MemberName(cache.Name, ordinal):
			m := convert.Member{Ordinal: ordinal, Routed: isRouted(&d.Spec.Template.Spec)}
			if runs := c.history.WithTemplate(rollout.Member{Deployment: d}.TemplateID()); runs != nil {
				m.Plain, m.MemoryBytes = !runs.Relay(), runs.Settings.Spec.Memory.Value()
				m.Warm = runs.Warm() && resource.HasLease(&runs.Template.ObjectMeta) && (!m.Routed || !runs.PredatesMembership())
			}
			c.Members = append(c.Members, m)
		default:
			continue
		}
		c.deployments = append(c.deployments, d)
	}
}

func isRouted(pod *corev1.PodSpec) bool {
	return slices.ContainsFunc(pod.Containers, func(c corev1.Container) bool {
		return c.Name == resource.RelayContainer && slices.Contains(c.Args, "--routed")
	})
}

// roleOf reports false for a pod that only shares some of the cache's labels.
func roleOf(cache *cachev1alpha1.Memcached, pod *corev1.Pod) (convert.Role, bool) {
	has := func(set map[string]string) bool {
		return labels.SelectorFromValidatedSet(set).Matches(labels.Set(pod.Labels))
	}
	switch _, isMember := ordinalOf(pod); {
	case has(naming.RouterLabels(cache.Name)):
		return convert.Router, true
	case !isMember:
		return convert.Source, has(resource.SourceLabels(cache))
	case isRouted(&pod.Spec):
		return convert.Routed, true
	}
	return convert.Direct, true
}

func (c *conversion) addPods(cache *cachev1alpha1.Memcached, pods []corev1.Pod) {
	for i := range pods {
		pod := rollout.Pod{Pod: &pods[i]}
		role, ours := roleOf(cache, pod.Pod)
		if !ours {
			continue
		}
		c.pods = append(c.pods, pod.Pod)
		// Kubernetes also fails the pods of a node that has been deleted, which may run on.
		running := slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.State.Running != nil })
		if !pod.Ended() || running {
			c.Pods = append(c.Pods, convert.Pod{
				Name: pod.Name, Role: role, Started: running || pod.Ready(), Ready: pod.Ready(), Terminating: pod.Terminating(),
				Marked: pod.Labels[resource.SourceLabel] != "",
			})
		}
	}
}

func (c *conversion) addServices(cache *cachev1alpha1.Memcached, objects *owned.Set, services []corev1.Service) {
	var atSource []string
	for i := range services {
		s := &services[i]
		if s.Spec.Selector[resource.SourceLabel] != "" {
			atSource = append(atSource, s.Name)
		}
		if ordinal, is := ordinalOf(s); is && ordinal < resource.MostMembers && objects.Owns(s) && resource.LeadsToRouters(s) {
			c.addresses = max(c.addresses, ordinal+1)
		}
	}
	c.AtSource = slices.Contains(atSource, naming.MemberName(cache.Name, 0)) && slices.Contains(atSource, resource.HeadlessService(cache).Name)
}
