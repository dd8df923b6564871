package secrets

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resource"
)

// A Maker keeps the Secrets of `tls: {}` and `auth: {}`. It remembers their content, so that a
// deleted one comes back as pods and clients have it. It writes nothing for a paused cache.
//
// The Secrets last as long as their cache, whatever its spec: an earlier revision
// may mount them, and a setting that is taken out and put back finds its clients still working.
type Maker struct {
	// mu guards known.
	mu    sync.Mutex
	known map[client.ObjectKey]remembered
}

// remembered has the data of one cache's Secrets, by their names.
type remembered struct {
	cache   types.UID
	secrets map[string]map[string][]byte
}

// Certificate makes or renews the CA and the certificate.
func (m *Maker) Certificate(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, now time.Time) (Served, error) {
	authorities, err := m.read(ctx, objects, cache, cache.CASecretName())
	if err != nil {
		return Served{}, err
	}
	serving, err := m.read(ctx, objects, cache, cache.TLSSecretName())
	if err != nil {
		return Served{}, err
	}
	if cache.Spec.Paused {
		return servedIn(serving), nil
	}
	next, err := renew(tlsData{authorities, serving}, certificateNames(cache.Name, cache.Namespace, clusterDomain()), now)
	if err != nil {
		return Served{}, fmt.Errorf("making the certificate: %w", err)
	}
	// The CA comes first, so that nothing is served or published whose key was not stored.
	if err := m.write(ctx, objects, cache, cache.CASecretName(), next.authorities); err != nil {
		return Served{}, err
	}
	if err := m.write(ctx, objects, cache, cache.TLSSecretName(), next.serving); err != nil {
		return Served{}, err
	}
	return servedIn(next.serving), nil
}

func servedIn(serving map[string][]byte) Served {
	certificate, _ := keyPair(serving, corev1.TLSCertKey, corev1.TLSPrivateKeyKey)
	return Served{certificate, serving[caCertificateKey]}
}

// Login makes or repairs the login. published is the binding's password, if it has one.
func (m *Maker) Login(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, published string) (Login, error) {
	stored, err := m.read(ctx, objects, cache, cache.AuthSecretName())
	if err != nil || cache.Spec.Paused {
		return Login{}, err
	}
	login := loginFrom(stored, cache.Spec.Auth.Username, published)
	return login, m.write(ctx, objects, cache, cache.AuthSecretName(), login.data())
}

// Forget drops what is remembered of a cache.
func (m *Maker) Forget(cache client.ObjectKey) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.known, cache)
}

func (m *Maker) read(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, name string) (map[string][]byte, error) {
	live, err := owned.Get(ctx, objects, &corev1.Secret{ObjectMeta: resource.Meta(cache, name)})
	if err != nil {
		return nil, err
	}
	if live != nil {
		return live.Data, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if last := m.known[client.ObjectKeyFromObject(cache)]; last.cache == cache.UID {
		return last.secrets[name], nil
	}
	return nil, nil
}

func (m *Maker) write(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached, name string, data map[string][]byte) error {
	if err := objects.Apply(ctx, &corev1.Secret{ObjectMeta: resource.Meta(cache, name), Data: data}); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil {
		m.known = map[client.ObjectKey]remembered{}
	}
	key := client.ObjectKeyFromObject(cache)
	if m.known[key].cache != cache.UID {
		m.known[key] = remembered{cache.UID, map[string]map[string][]byte{}}
	}
	m.known[key].secrets[name] = data
	return nil
}
