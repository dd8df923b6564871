package resource

import (
	corev1 "k8s.io/api/core/v1"

	"example.com/memcached-operator/internal/contract/credentials"
)

const (
	bindingTLS = "tls"
	bindingCA  = "ca.crt"
)

// A Connection is what the binding tells a client besides the addresses.
type Connection struct {
	TLS bool
	// CA has certificates in PEM, and never a key.
	CA string
	// Username and Password are those of a made login. A user's own stays in its Secret, which may have other readers.
	Username, Password string
}

// ConnectionIn reads a binding Secret, which may be nil.
func ConnectionIn(binding *corev1.Secret) Connection {
	if binding == nil {
		return Connection{}
	}
	data := binding.Data
	return Connection{len(data[bindingTLS]) > 0, string(data[bindingCA]), string(data[credentials.UsernameKey]), string(data[credentials.PasswordKey])}
}

// AddTo gives a binding Secret the keys that have a value, and returns it.
func (c Connection) AddTo(binding *corev1.Secret) *corev1.Secret {
	for key, value := range map[string]string{bindingCA: c.CA, credentials.UsernameKey: c.Username, credentials.PasswordKey: c.Password} {
		if value != "" {
			binding.Data[key] = []byte(value)
		}
	}
	if c.TLS {
		binding.Data[bindingTLS] = []byte("true")
	}
	return binding
}
