package secrets

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"iter"
	"slices"
	"time"

	"example.com/memcached-operator/internal/contract/credentials"
)

// backdate lets a client whose clock is behind accept what has just been made.
const backdate = time.Hour

// A keyedCertificate is a CA, or the certificate that a cache serves, with its private key.
type keyedCertificate struct {
	*x509.Certificate
	key *ecdsa.PrivateKey
}

func newAuthority(now time.Time) (keyedCertificate, error) {
	// Each has a name of its own, since some clients try only the first CA that has the issuer's name.
	return sign(&x509.Certificate{
		Subject:   pkix.Name{CommonName: "memcached CA " + rand.Text()[:10]},
		NotBefore: now.Add(-backdate), NotAfter: now.Add(authorityLifetime),
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
}

func (ca keyedCertificate) issue(names []string, now time.Time) (keyedCertificate, error) {
	return sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "memcached"}, DNSNames: names,
		NotBefore: now.Add(-backdate), NotAfter: ca.expiryOfIssue(now),
		BasicConstraintsValid: true, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, &ca)
}

// expiryOfIssue is when a certificate expires that the CA issues now.
func (ca keyedCertificate) expiryOfIssue(now time.Time) time.Time {
	return slices.MinFunc([]time.Time{now.Add(certificateLifetime), ca.NotAfter}, time.Time.Compare)
}

// sign gives template a new key. With no issuer, it signs itself.
func sign(template *x509.Certificate, issuer *keyedCertificate) (keyedCertificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return keyedCertificate{}, err
	}
	if issuer == nil {
		issuer = &keyedCertificate{template, key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Certificate, key.Public(), issuer.key)
	if err != nil {
		return keyedCertificate{}, err
	}
	certificate, err := x509.ParseCertificate(der)
	return keyedCertificate{certificate, key}, err
}

func madeAt(c *x509.Certificate) time.Time { return c.NotBefore.Add(backdate) }

func signs(ca, c *x509.Certificate) bool { return c != nil && c.CheckSignatureFrom(ca) == nil }

// decodeKeyed gives those certificates whose keys are there.
func decodeKeyed(certificates, keys []byte) (keyed []keyedCertificate) {
	for _, c := range decodeCertificates(certificates) {
		for der := range blocks(keys, "PRIVATE KEY") {
			parsed, _ := x509.ParsePKCS8PrivateKey(der)
			if key, is := parsed.(*ecdsa.PrivateKey); is && key.PublicKey.Equal(c.PublicKey) {
				keyed = append(keyed, keyedCertificate{c, key})
				break
			}
		}
	}
	return keyed
}

func encodeKeyed(keyed ...keyedCertificate) (certificates, keys []byte, err error) {
	for _, k := range keyed {
		der, err := x509.MarshalPKCS8PrivateKey(k.key)
		if err != nil {
			return nil, nil, err
		}
		certificates = append(certificates, encodeCertificates(k.Certificate)...)
		keys = append(keys, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})...)
	}
	return certificates, keys, nil
}

// decodeCertificates skips whatever else text holds, such as a private key.
func decodeCertificates(text []byte) (certificates []*x509.Certificate) {
	for der := range blocks(text, "CERTIFICATE") {
		if c, err := x509.ParseCertificate(der); err == nil {
			certificates = append(certificates, c)
		}
	}
	return certificates
}

func encodeCertificates(certificates ...*x509.Certificate) (text []byte) {
	for _, c := range certificates {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw})...)
	}
	return text
}

func blocks(text []byte, kind string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for block, rest := pem.Decode(credentials.Text(text)); block != nil; block, rest = pem.Decode(rest) {
			if block.Type == kind && !yield(block.Bytes) {
				return
			}
		}
	}
}
