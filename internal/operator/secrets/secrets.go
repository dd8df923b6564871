// Package secrets checks the users' Secrets that a cache's pods mount, and makes those that the users leave to the operator.
package secrets

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/operator/resource"
)

// Served is a cache's certificate, which is nil unless it has a usable one.
type Served struct {
	Certificate *x509.Certificate
	// CA has the certificates, in PEM, that clients should trust. A user's Secret may have none.
	CA []byte
}

// Check reads each Secret through live, so that no informer has to hold the
// namespace's other Secrets. It stalls on one that a new pod could not start
// with, and tells nothing of that Secret's content. It returns the user's certificate.
func Check(ctx context.Context, live client.Reader, cache *cachev1alpha1.Memcached) (served Served, err error) {
	check := func(name cachev1alpha1.ObjectName, field string, validate func(map[string][]byte) error) error {
		if name == "" {
			return nil
		}
		var secret corev1.Secret
		err := live.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: string(name)}, &secret)
		switch {
		case apierrors.IsNotFound(err):
			err = errors.New("it does not exist in this namespace")
		case err != nil:
			return fmt.Errorf("reading Secret %s: %w", name, err)
		default:
			err = validate(secret.Data)
		}
		if err != nil {
			return fault.Stalling(cachev1alpha1.ReasonSecretUnusable,
				fmt.Errorf("Secret %s, named in %s, cannot be used: %w. Running members are left alone until you fix it", name, field, err)) //nolint:staticcheck // Secret is a kind.
		}
		return nil
	}
	var errs []error
	if t := cache.Spec.TLS; t != nil {
		keys := resource.TLSKeysOf(t)
		errs = append(errs,
			check(t.SecretName, "spec.tls.secretName", func(data map[string][]byte) (err error) {
				served.Certificate, err = keyPair(data, keys.Certificate, keys.PrivateKey)
				served.CA = publishedCA(t, data)
				return err
			}),
			check(t.ClientCASecretName, "spec.tls.clientCASecretName", func(data map[string][]byte) error { return authority(data, keys.ClientCA) }))
	}
	if auth := cache.Spec.Auth; auth != nil {
		source := credentials.Source{UsernameKey: string(auth.UsernameKey), PasswordKey: string(auth.PasswordKey), Username: auth.Username}
		errs = append(errs, check(auth.SecretName, "spec.auth.secretName", func(data map[string][]byte) error { return login(data, source) }))
	}
	// Once the items have moved, the source's Secrets may go with it.
	if in := cache.Spec.MoveIn; in != nil && cache.Status.MoveInPhase != string(slots.Moved) {
		errs = append(errs,
			check(in.CASecretName, "spec.moveIn.caSecretName", func(data map[string][]byte) error { return authority(data, "ca.crt") }),
			check(in.AuthSecretName, "spec.moveIn.authSecretName", func(data map[string][]byte) error { return login(data, credentials.Source{}) }))
	}
	return served, errors.Join(errs...)
}

// publishedCA copies only certificates, whatever else the key holds. It is empty where ca.crt is
// the clients' CA and has not signed the cache's certificate, since clients could not verify the cache with it.
func publishedCA(t *cachev1alpha1.TLS, data map[string][]byte) []byte {
	authorities, chain := decodeCertificates(data[caCertificateKey]), decodeCertificates(data[resource.TLSKeysOf(t).Certificate])
	signsChain := slices.ContainsFunc(authorities, func(ca *x509.Certificate) bool {
		return slices.ContainsFunc(chain, func(c *x509.Certificate) bool { return c.Equal(ca) || signs(ca, c) })
	})
	if t.ClientCASecretName == t.SecretName && !signsChain {
		return nil
	}
	return encodeCertificates(authorities...)
}

func keyPair(data map[string][]byte, certificateKey, privateKey string) (*x509.Certificate, error) {
	if err := hasKeys(data, certificateKey, privateKey); err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(credentials.Text(data[certificateKey]), credentials.Text(data[privateKey]))
	if err != nil {
		return nil, fmt.Errorf("%s and %s are no PEM key pair (%w)", certificateKey, privateKey, err)
	}
	return pair.Leaf, nil
}

func authority(data map[string][]byte, key string) error {
	if err := hasKeys(data, key); err != nil {
		return err
	}
	if !x509.NewCertPool().AppendCertsFromPEM(credentials.Text(data[key])) {
		return fmt.Errorf("%s holds no PEM certificate", key)
	}
	return nil
}

func login(data map[string][]byte, source credentials.Source) error {
	required := slices.DeleteFunc(source.Keys(), func(key string) bool { return key == credentials.PreviousPasswordKey })
	if err := hasKeys(data, required...); err != nil {
		return err
	}
	_, err := source.Parse(data)
	return err
}

func hasKeys(data map[string][]byte, keys ...string) error {
	for _, key := range keys {
		if _, present := data[key]; !present {
			return fmt.Errorf("it has no key %s", key)
		}
	}
	return nil
}
