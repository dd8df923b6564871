package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/contract/naming"
)

// maxMembers is the API's limit on size. It bounds what a mislabelled pod can add.
const maxMembers = 256

// A Cache is a Memcached resource with its pods, as they were at one moment. Its spec has the size and memory that the autoscaler has chosen.
type Cache struct {
	*cachev1alpha1.Memcached
	// Members are those that should exist, and any beyond them that still run.
	Members []Member
	// Leaving are the members beyond those, whose pods are being deleted. Clients may still reach them.
	Leaving []Member
	// Routers are the routers' running pods, the newest first.
	Routers []*Pod

	cluster *Cluster
	// login reads the cache's Secret once, and only if some pod asks for it.
	login func() (*login, error)
}

type login struct{ username, password string }

// A Member is one of a cache's servers.
type Member struct {
	Name string
	// Pods are those that run, the newest first. There are two around a handover.
	Pods []*Pod
}

// Cache reads one.
func (c *Cluster) Cache(ctx context.Context, namespace, name string) (*Cache, error) {
	cache := &cachev1alpha1.Memcached{}
	if err := c.client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, cache); err != nil {
		return nil, explain(err, "get", cachesResource, namespace)
	}
	pods, err := c.pods(ctx, namespace, labels.Set{naming.InstanceLabel: name})
	if err != nil {
		return nil, err
	}
	return c.assemble(ctx, cache, pods[client.ObjectKeyFromObject(cache)]), nil
}

// Caches reads those of one namespace, or of all if it is empty.
func (c *Cluster) Caches(ctx context.Context, namespace string) ([]*Cache, error) {
	listed, err := c.List(ctx, namespace)
	if err != nil {
		return nil, err
	}
	pods, err := c.pods(ctx, namespace, nil)
	if err != nil {
		return nil, err
	}
	caches := make([]*Cache, len(listed))
	for i := range listed {
		caches[i] = c.assemble(ctx, &listed[i], pods[client.ObjectKeyFromObject(&listed[i])])
	}
	return caches, nil
}

// pods lists the operator's running pods by their cache, the newest first.
func (c *Cluster) pods(ctx context.Context, namespace string, selector labels.Set) (map[client.ObjectKey][]*corev1.Pod, error) {
	var list corev1.PodList
	selector = labels.Merge(selector, labels.Set{naming.ManagedByLabel: naming.Operator})
	if err := c.client.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabels(selector), running); err != nil {
		return nil, explain(err, "list", "pods", namespace)
	}
	slices.SortStableFunc(list.Items, func(a, b corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
	pods := map[client.ObjectKey][]*corev1.Pod{}
	for i := range list.Items {
		pod := &list.Items[i]
		cache := client.ObjectKey{Namespace: pod.Namespace, Name: pod.Labels[naming.InstanceLabel]}
		pods[cache] = append(pods[cache], pod)
	}
	return pods, nil
}

var running = client.MatchingFields{"status.phase": string(corev1.PodRunning)}

func (c *Cluster) assemble(ctx context.Context, object *cachev1alpha1.Memcached, pods []*corev1.Pod) *Cache {
	object.ApplyRouterInEffect()
	object.ApplyChoice()
	cache := &Cache{Memcached: object, cluster: c}
	cache.login = sync.OnceValues(func() (*login, error) { return cache.readLogin(ctx) })
	members, routers := map[int][]*Pod{}, labels.SelectorFromSet(naming.RouterLabels(object.Name))
	for _, pod := range pods {
		if ordinal, err := strconv.Atoi(pod.Labels[naming.MemberLabel]); err == nil {
			members[ordinal] = append(members[ordinal], cache.newPod(pod))
		} else if routers.Matches(labels.Set(pod.Labels)) {
			cache.Routers = append(cache.Routers, cache.newPod(pod))
		}
	}
	for ordinal := range maxMembers {
		switch member := (Member{Name: naming.MemberName(object.Name, ordinal), Pods: members[ordinal]}); {
		case ordinal < int(*object.Spec.Size) || slices.ContainsFunc(member.Pods, (*Pod).Staying):
			cache.Members = append(cache.Members, member)
		case len(member.Pods) > 0:
			cache.Leaving = append(cache.Leaving, member)
		}
	}
	return cache
}

// ClientFacing are the pods to which clients may be connected, with those that are on their way out.
func (c *Cache) ClientFacing() (pods []*Pod) {
	if c.Spec.Routed() {
		return c.Routers
	}
	for _, member := range c.Members {
		pods = append(pods, member.Pods...)
	}
	return pods
}

// Restart asks the operator to replace every member's pod, one at a time.
func (c *Cache) Restart(ctx context.Context) error {
	changed := c.DeepCopy()
	// With whole seconds, a second restart could have the value of the first.
	metav1.SetMetaDataAnnotation(&changed.ObjectMeta, cachev1alpha1.RestartedAtAnnotation, time.Now().UTC().Format(time.RFC3339Nano))
	// Flux removes the fields of every manager whose name begins with "kubectl", perhaps before the operator has seen them.
	err := c.cluster.client.Patch(ctx, changed, client.MergeFrom(c.Memcached), client.FieldOwner("memcached-plugin"))
	return explain(err, "patch", cachesResource, c.Namespace)
}

func (c *Cache) readLogin(ctx context.Context) (*login, error) {
	auth := c.Spec.Auth
	if auth == nil {
		return nil, errors.New("the pod asks for a login that the cache no longer has: wait for the rollout to end")
	}
	name := c.AuthSecretName()
	if c.Spec.MakesLogin() && c.Status.Binding != nil {
		// During a rotation, some pods lack the password in the login's own Secret.
		name = c.Status.Binding.Name
	}
	secret, err := c.secret(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("reading the cache's login: %w", err)
	}
	source := credentials.Source{UsernameKey: string(auth.UsernameKey), PasswordKey: string(auth.PasswordKey), Username: auth.Username}
	username, password, err := source.Login(secret.Data)
	if err != nil {
		return nil, fmt.Errorf("the login in Secret %s: %w", secret.Name, err)
	}
	return &login{username, password}, nil
}
