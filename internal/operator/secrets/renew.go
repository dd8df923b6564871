package secrets

import (
	"crypto/x509"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	year = 365 * 24 * time.Hour

	certificateLifetime = year
	// renewBefore is how much of that is left at a renewal, and so how long the operator may be away.
	renewBefore = certificateLifetime / 3

	authorityLifetime = 10 * year
	// succeedBefore is how much of that is left when the next CA is made and published.
	succeedBefore = 2 * year
	// trustedAfter is how long a CA is published before it signs. Many applications read the CA only as they start.
	trustedAfter = year
	// servedFor is far longer than a kubelet takes to give a pod a new certificate.
	servedFor = 24 * time.Hour
)

const (
	caCertificateKey = "ca.crt"
	caPrivateKey     = "ca.key"
)

// tlsData is the content of the two Secrets of a made certificate.
type tlsData struct {
	// authorities has the CAs that can sign, and their keys.
	authorities map[string][]byte
	// serving has the certificate, its key, and every CA that clients should trust.
	serving map[string][]byte
}

// renew gives what the Secrets should hold now, which is the same bytes unless something is due. Either may be
// empty, damaged or from a backup: the certificate is made again from the CA, and outlasts the loss of the CA's key.
func renew(stored tlsData, names []string, now time.Time) (tlsData, error) {
	authorities := slices.DeleteFunc(decodeKeyed(stored.authorities[caCertificateKey], stored.authorities[caPrivateKey]),
		func(ca keyedCertificate) bool { return !ca.IsCA || now.After(ca.NotAfter) })
	if !slices.ContainsFunc(authorities, func(ca keyedCertificate) bool { return ca.NotAfter.Sub(now) > succeedBefore }) {
		successor, err := newAuthority(now)
		if err != nil {
			return tlsData{}, err
		}
		authorities = append(authorities, successor)
	}
	var trusted []*x509.Certificate
	for _, ca := range authorities {
		trusted = append(trusted, ca.Certificate)
	}
	keyless := slices.DeleteFunc(decodeCertificates(stored.serving[caCertificateKey]), func(ca *x509.Certificate) bool {
		return now.After(ca.NotAfter) || slices.ContainsFunc(trusted, ca.Equal)
	})

	served := usableCertificate(stored.serving, slices.Concat(keyless, trusted), now)
	if issuer := dueFrom(authorities, served.Certificate, names, now); issuer != nil {
		var err error
		if served, err = issuer.issue(names, now); err != nil {
			return tlsData{}, err
		}
	}
	// A CA whose key is lost stays for as long as a pod may serve a certificate of it.
	keyless = slices.DeleteFunc(keyless, func(ca *x509.Certificate) bool {
		return !signs(ca, served.Certificate) && now.Sub(madeAt(served.Certificate)) > servedFor
	})

	caCertificates, caKeys, err := encodeKeyed(authorities...)
	if err != nil {
		return tlsData{}, err
	}
	certificate, key, err := encodeKeyed(served)
	return tlsData{
		authorities: map[string][]byte{caCertificateKey: caCertificates, caPrivateKey: caKeys},
		serving: map[string][]byte{
			corev1.TLSCertKey: certificate, corev1.TLSPrivateKeyKey: key, caCertificateKey: encodeCertificates(slices.Concat(keyless, trusted)...),
		},
	}, err
}

// usableCertificate is zero unless the Secret has one that a client of those CAs accepts.
func usableCertificate(serving map[string][]byte, trusted []*x509.Certificate, now time.Time) keyedCertificate {
	for _, c := range decodeKeyed(serving[corev1.TLSCertKey], serving[corev1.TLSPrivateKeyKey]) {
		if now.Before(c.NotAfter) && slices.ContainsFunc(trusted, func(ca *x509.Certificate) bool { return signs(ca, c.Certificate) }) {
			return c
		}
	}
	return keyedCertificate{}
}

// dueFrom gives the CA that should issue a certificate now, or nil if served, which may be nil, stays.
// The authorities are in the order in which they were made.
func dueFrom(authorities []keyedCertificate, served *x509.Certificate, names []string, now time.Time) *keyedCertificate {
	named := served != nil && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(served.DNSNames, name) })
	if named && served.NotAfter.Sub(now) > renewBefore {
		return nil
	}
	for _, ca := range slices.Backward(authorities) {
		known := signs(ca.Certificate, served) || now.Sub(madeAt(ca.Certificate)) >= trustedAfter
		if known && (!named || ca.expiryOfIssue(now).After(served.NotAfter)) {
			return &ca
		}
	}
	if served == nil {
		return &authorities[0]
	}
	// No CA that clients know can help, since its key was lost or the operator was away for long.
	// They get half of the time that is left to learn of the newest.
	newest := authorities[len(authorities)-1]
	if now.Sub(madeAt(newest.Certificate)) >= served.NotAfter.Sub(now) {
		return &newest
	}
	return nil
}
