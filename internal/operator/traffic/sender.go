package traffic

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/vitals"
	"example.com/memcached-operator/internal/operator/resource"
)

// sender says who sent a flush, or nothing. It names only pods of the cache's own namespace, since whoever may read the cache reads this.
func (r *reconciler) sender(ctx context.Context, cache *cachev1alpha1.Memcached, sealed []byte) string {
	var secret corev1.Secret
	if err := r.client.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: resource.HandoverKeyName(cache)}, &secret); err != nil {
		return ""
	}
	address := vitals.OpenAddress(resource.HandoverKeyOf(&secret), sealed)
	switch {
	case !address.IsValid():
		return ""
	case address.IsLoopback():
		return address.String() + " (a port-forward, as kubectl memcached uses, or a mesh's sidecar)"
	}
	// The informer has only the operator's own pods.
	var pods corev1.PodList
	at := client.MatchingFields{"status.podIP": address.String(), "status.phase": string(corev1.PodRunning)}
	if err := r.live.List(ctx, &pods, client.InNamespace(cache.Namespace), at); err != nil || len(pods.Items) != 1 || pods.Items[0].Spec.HostNetwork {
		return address.String()
	}
	return fmt.Sprintf("%s (pod %s)", address, pods.Items[0].Name)
}
