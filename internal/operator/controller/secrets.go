package controller

import (
	"context"
	"errors"
	"net"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/kube/owned"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
	"example.com/memcached-operator/internal/operator/secrets"
)

// observeBinding gives nil if there is none. A name that is taken leaves it absent, and writing it reports why.
func observeBinding(ctx context.Context, objects *owned.Set, cache *cachev1alpha1.Memcached) (*corev1.Secret, error) {
	binding, err := owned.Get(ctx, objects, &corev1.Secret{ObjectMeta: resource.Meta(cache, resource.BindingName(cache))})
	return binding, fault.Unexpected(err)
}

// keepSecrets checks the user's Secrets and writes the made ones, before any pod needs them. It adds to the
// state what the binding should tell clients. Of a Secret that cannot be had, the binding keeps what it has.
func (r *reconciler) keepSecrets(ctx context.Context, objects *owned.Set, state rollout.State, binding *corev1.Secret) (rollout.State, error) {
	cache := state.Cache
	served, err := secrets.Check(ctx, r.Live, cache)
	if cache.Spec.MakesCertificate() {
		var madeErr error
		served, madeErr = r.maker.Certificate(ctx, objects, cache, state.Now)
		err = errors.Join(err, madeErr)
	}
	state.Certificate = served.Certificate

	published, next := resource.ConnectionIn(binding), resource.Connection{}
	// While clients may do without, they are told of TLS or a login only when every pod has it.
	early := binding != nil && !state.Done()
	if tls := cache.Spec.TLS; tls != nil {
		next.TLS, next.CA = published.TLS || !tls.AllowPlaintext || !early, published.CA
		if served.Certificate != nil {
			next.CA = string(served.CA)
		}
	}
	if cache.Spec.MakesLogin() {
		login, loginErr := r.maker.Login(ctx, objects, cache, published.Password)
		err = errors.Join(err, loginErr)
		switch {
		case loginErr != nil:
			next.Username, next.Password = published.Username, published.Password
		case published.Password != "" || !cache.Spec.Auth.AllowAnonymous || !early:
			next.Username = login.Username
			next.Password = login.ToPublish(published.Password, func(fingerprint string) bool { return r.allLoaded(ctx, state, fingerprint) })
			state.PasswordPending = next.Password != login.Password
		}
	}
	state.Hold, state.Connection = err != nil, next
	return state, err
}

func (r *reconciler) allLoaded(ctx context.Context, state rollout.State, fingerprint string) bool {
	return !slices.ContainsFunc(state.Admitting(), func(pod rollout.Pod) bool {
		return pod.Status.PodIP == "" || r.pods.Login(ctx, net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(naming.RelayStatusPort))) != fingerprint
	})
}
