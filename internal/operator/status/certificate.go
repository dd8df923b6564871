package status

import (
	"crypto/x509"
	"fmt"
	"strings"
	"time"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/resource"
	"example.com/memcached-operator/internal/operator/rollout"
)

// certificate says whether clients can verify the cache's certificate, and will for a while yet.
func certificate(s rollout.State) (valid bool, f finding) {
	c := s.Certificate
	subject := "the certificate in Secret " + s.Cache.TLSSecretName()
	date := func(t time.Time) string { return t.UTC().Format(time.RFC3339) }
	unnamed, what := firstUnnamed(s)
	// Issuers renew with a third of the lifetime left, so a tenth means that a renewal has failed.
	warning := min(14*24*time.Hour, c.NotAfter.Sub(c.NotBefore)/10)
	switch {
	case s.Now.After(c.NotAfter):
		return false, finding{cachev1alpha1.ReasonExpired, subject + " expired at " + date(c.NotAfter) + ": renew it"}
	case s.Now.Add(time.Minute).Before(c.NotBefore):
		return false, finding{cachev1alpha1.ReasonNotYetValid, subject + " is not valid before " + date(c.NotBefore) + ": check the issuer's clock"}
	case unnamed != "":
		return false, finding{cachev1alpha1.ReasonMemberNotNamed, fmt.Sprintf("%s does not name %s, so clients cannot verify %s: add that name, or *.%s.svc",
			subject, unnamed, what, s.Cache.Namespace)}
	case s.Now.Add(warning).After(c.NotAfter):
		return false, finding{cachev1alpha1.ReasonExpiresSoon, subject + " expires at " + date(c.NotAfter) + ": renew it"}
	}
	return true, finding{cachev1alpha1.ReasonValid, subject + " is valid until " + date(c.NotAfter)}
}

// firstUnnamed gives a host that clients connect to and the certificate lacks, and what it is, or nothing.
func firstUnnamed(s rollout.State) (host, what string) {
	cache := s.Cache
	if cache.Spec.Routed() {
		if host := resource.RouterHost(cache); !names(s.Certificate, cache, host) {
			return host, "the cache"
		}
		return "", ""
	}
	for _, m := range s.Members {
		if host := resource.MemberHost(cache, m.Ordinal); !names(s.Certificate, cache, host, resource.PodHost(cache, m.Ordinal)) {
			return host, "that member"
		}
	}
	return "", ""
}

// names says whether a certificate has any of the names by which a client may know a Service:
// one of its hosts, in full with any cluster domain, or shortened.
func names(c *x509.Certificate, cache *cachev1alpha1.Memcached, hosts ...string) bool {
	service, _, _ := strings.Cut(hosts[0], ".")
	for _, name := range c.DNSNames {
		name = strings.ToLower(name)
		if rest, wild := strings.CutPrefix(name, "*."); wild {
			name = service + "." + rest
		}
		for _, host := range hosts {
			if strings.HasPrefix(host+".", name+".") || strings.HasPrefix(name, host+".") {
				return true
			}
		}
		// A name outside the cluster, such as a load balancer's, begins with the Service's.
		if strings.HasPrefix(name, service+".") && !strings.Contains(name+".", ".svc.") && cache.Spec.Service.Type != "" {
			return true
		}
	}
	return false
}
