package resource

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

const (
	handoverKeyField = "key"
	handoverKeyBytes = 32
)

// Binding carries the server list in the layout of servicebinding.io. A Connection adds the rest.
func Binding(cache *cachev1alpha1.Memcached, endpoints []string) *corev1.Secret {
	var host string
	if len(endpoints) > 0 {
		host, _, _ = strings.Cut(endpoints[0], ":")
	} else if *cache.Spec.Size == 0 {
		host = MemberHost(cache, 0) // Applications read it once, and it will be right when the cache is scaled up.
	}
	return &corev1.Secret{
		ObjectMeta: Meta(cache, BindingName(cache)),
		Type:       "servicebinding.io/memcached",
		Data: map[string][]byte{
			"type":     []byte("memcached"),
			"provider": []byte(naming.Operator),
			"host":     []byte(host),
			"port":     []byte(strconv.Itoa(int(cache.Spec.ContainerPort))),
			"servers":  []byte(strings.Join(endpoints, ",")),
		},
	}
}

// HandoverKeyOf gives the key in a Secret, or nil if there is no Secret or no usable key.
func HandoverKeyOf(live *corev1.Secret) []byte {
	if live == nil || len(live.Data[handoverKeyField]) < handoverKeyBytes {
		return nil
	}
	return live.Data[handoverKeyField]
}

// HandoverKey holds the key by which the cache's relays know each other.
func HandoverKey(cache *cachev1alpha1.Memcached, key []byte) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: Meta(cache, HandoverKeyName(cache)), Data: map[string][]byte{handoverKeyField: key}}
}
