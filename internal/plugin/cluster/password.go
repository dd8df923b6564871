package cluster

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/stats"
)

// A Rotation is where a made password stands.
type Rotation struct {
	// Begun says that the cache accepts an old password beside the new one.
	Begun bool
	// Published says that the binding has the new one.
	Published bool

	cache  *Cache
	secret *corev1.Secret
}

// Rotation reads the Secret of a made login, and the binding.
func (c *Cache) Rotation(ctx context.Context) (Rotation, error) {
	secret, err := c.secret(ctx, c.AuthSecretName())
	if err != nil {
		return Rotation{}, err
	}
	binding, err := c.binding(ctx)
	if err != nil {
		return Rotation{}, err
	}
	return Rotation{
		Begun:     len(secret.Data[credentials.PreviousPasswordKey]) > 0,
		Published: string(binding.Data[credentials.PasswordKey]) == string(secret.Data[credentials.PasswordKey]),
		cache:     c, secret: secret,
	}, nil
}

// Begin adds a new password. The operator publishes it once every pod has it.
func (r Rotation) Begin(ctx context.Context) error {
	changed := r.secret.DeepCopy()
	if len(changed.Data[credentials.PasswordKey]) == 0 {
		return fmt.Errorf("there is no password in Secret %s yet: is the operator running?", changed.Name)
	}
	changed.Data[credentials.PreviousPasswordKey] = changed.Data[credentials.PasswordKey]
	changed.Data[credentials.PasswordKey] = []byte(credentials.NewPassword())
	return r.write(ctx, changed)
}

// Finish removes the old password.
func (r Rotation) Finish(ctx context.Context) error {
	changed := r.secret.DeepCopy()
	delete(changed.Data, credentials.PreviousPasswordKey)
	return r.write(ctx, changed)
}

// write fails if the Secret has changed since it was read, so that two commands at once cannot push out the password that clients have.
func (r Rotation) write(ctx context.Context, changed *corev1.Secret) error {
	err := r.cache.cluster.client.Patch(ctx, changed, client.MergeFromWithOptions(r.secret, client.MergeFromWithOptimisticLock{}))
	return explain(err, "patch", "secrets/"+changed.Name, changed.Namespace)
}

// LoadedBy says whether a pod accepts the new password.
func (r Rotation) LoadedBy(ctx context.Context, p *Pod) (bool, error) {
	status, err := decode[report.Status](p.public(ctx, "/status"))
	return status.Login == credentials.Fingerprint(r.secret.Data), err
}

// Outdated lists the pod's clients that use an old password, or do without the TLS or the login that it offers.
// A relay of release 0.2.0 lists none.
func (p *Pod) Outdated(ctx context.Context) ([]stats.Outdated, error) {
	if !p.hasFlag("--auth-dir") && !p.hasFlag("--tls-allow-plaintext") {
		return nil, nil
	}
	outdated, err := decode[[]stats.Outdated](p.private(ctx, stats.OutdatedPath))
	if errors.Is(err, errOldRelay) {
		return nil, nil
	}
	return outdated, err
}

func (c *Cache) binding(ctx context.Context) (*corev1.Secret, error) {
	if c.Status.Binding == nil {
		return nil, errors.New("the cache has no binding yet: wait until it is ready")
	}
	return c.secret(ctx, c.Status.Binding.Name)
}

func (c *Cache) secret(ctx context.Context, name string) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	err := c.cluster.client.Get(ctx, client.ObjectKey{Namespace: c.Namespace, Name: name}, secret)
	return secret, explain(err, "get", "secrets/"+name, c.Namespace)
}
