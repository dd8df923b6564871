package v1alpha1

// The Secrets that the operator makes have "memcached" in their names, because
// an application tends to have a NAME-tls or a NAME-auth of its own.

// MakesCertificate says whether the operator makes the CA and the certificate.
func (s *MemcachedSpec) MakesCertificate() bool { return s.TLS != nil && s.TLS.SecretName == "" }

// MakesLogin says whether the operator makes the login.
func (s *MemcachedSpec) MakesLogin() bool { return s.Auth != nil && s.Auth.SecretName == "" }

// TLSSecretName names the Secret with the certificate of a cache that has spec.tls.
func (m *Memcached) TLSSecretName() string {
	if m.Spec.MakesCertificate() {
		return m.Name + "-memcached-tls"
	}
	return string(m.Spec.TLS.SecretName)
}

// CASecretName names the Secret with the keys of the CAs that the operator makes. No pod mounts it.
func (m *Memcached) CASecretName() string { return m.Name + "-memcached-ca" }

// AuthSecretName names the Secret with the login of a cache that has spec.auth.
func (m *Memcached) AuthSecretName() string {
	if m.Spec.MakesLogin() {
		return m.Name + "-memcached-auth"
	}
	return string(m.Spec.Auth.SecretName)
}
