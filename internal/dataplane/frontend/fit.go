package frontend

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A fit is how well a certificate serves the clients of a pod. A higher one is better.
type fit int

const (
	// invalid is outside its dates, or not for a server.
	invalid fit = iota
	unnamed
	// namedOtherwise has a host only in another form, such as with the cluster's domain.
	namedOtherwise
	// named has the host that the binding gives.
	named
)

// fitOf also says what is lacking. The first of the hosts is the binding's.
func fitOf(c *x509.Certificate, hosts []string, now time.Time) (_ fit, lacks string) {
	switch {
	case now.After(c.NotAfter):
		return invalid, "has expired"
	case now.Before(c.NotBefore):
		return invalid, "is not valid yet"
	case len(c.ExtKeyUsage) > 0 && !slices.Contains(c.ExtKeyUsage, x509.ExtKeyUsageServerAuth) && !slices.Contains(c.ExtKeyUsage, x509.ExtKeyUsageAny):
		return invalid, "is not for servers"
	case len(hosts) == 0 || c.VerifyHostname(hosts[0]) == nil:
		return named, ""
	case slices.ContainsFunc(hosts, func(host string) bool { return namesSomeForm(c, host) }):
		return namedOtherwise, "does not name " + hosts[0]
	}
	return unnamed, "does not name " + hosts[0]
}

// namesSomeForm says whether a certificate has the host with any domain after it, or shortened.
func namesSomeForm(c *x509.Certificate, host string) bool {
	service, _, _ := strings.Cut(host, ".")
	return slices.ContainsFunc(c.DNSNames, func(name string) bool {
		name = strings.ToLower(name)
		if rest, wild := strings.CutPrefix(name, "*."); wild {
			name = service + "." + rest
		}
		return strings.HasPrefix(host+".", name+".") || strings.HasPrefix(name, host+".")
	})
}

// keepBetterFit leaves the current certificate in next if next's own would turn away clients that it serves.
// The clients' CAs are next's either way, so that a bad renewal keeps nobody in who was to be shut out.
func keepBetterFit(current, next *tls.Config, hosts []string, now time.Time) (*tls.Config, error) {
	was, _ := fitOf(current.Certificates[0].Leaf, hosts, now)
	is, lacks := fitOf(next.Certificates[0].Leaf, hosts, now)
	if is >= was {
		return next, nil
	}
	next.Certificates = current.Certificates
	return next, fmt.Errorf("the new certificate %s", lacks)
}
