package source

import (
	"context"
	"crypto/x509"
	"errors"
	"net"
	"net/netip"
	"syscall"
)

// A Trouble says, for a user, what is wrong with a source. It is in our own words, and the same at each attempt.
type Trouble string //nolint:errname // It is the word that the reports use.

func (t Trouble) Error() string { return string(t) }

const (
	errForbidden   Trouble = "its address is link-local, multicast or unspecified"
	errNoName      Trouble = "its name does not resolve"
	errRefused     Trouble = "it refuses connections"
	errUnreachable Trouble = "it cannot be reached; check that every NetworkPolicy and firewall lets the cache's pods through"
	errNoCA        Trouble = "the pod has no PEM certificate from spec.moveIn.caSecretName yet"
	errWrongName   Trouble = "its certificate is for another name; set spec.moveIn.serverName"
	errWrongCA     Trouble = "its certificate is not signed by the CA in spec.moveIn.caSecretName"
	errInvalid     Trouble = "its certificate has expired, or is not valid for a server"
	errNoTLS       Trouble = "it does not speak TLS 1.2 or later; remove spec.moveIn.caSecretName if it has no TLS"
	errSilent      Trouble = "it takes connections, but does not answer; set spec.moveIn.caSecretName if it wants TLS"
	errFull        Trouble = "it has too many connections"
	errStranger    Trouble = "it does not answer as memcached does"
	errNoMeta      Trouble = "it has no meta commands, which the routers need"
	errRouter      Trouble = "it is the router of a cache, and not one memcached"
	errWantsLogin  Trouble = "it wants a login; set spec.moveIn.authSecretName"
	errNoLogin     Trouble = "the pod has no username and password from spec.moveIn.authSecretName yet"
	errWrongLogin  Trouble = "it refuses the login in spec.moveIn.authSecretName"
	errNoBinary    Trouble = "it does not speak the binary protocol"
	errSASL        Trouble = "it speaks only the binary protocol, as memcached does with SASL, and that cannot list keys"
	errNoStats     Trouble = "it does not give memcached's statistics"
	errNoDump      Trouble = "it refuses lru_crawler metadump, as memcached does with -X or no_lru_crawler"
	errBusy        Trouble = "its crawler is busy with another client's dump"
)

// TroubleOf is empty for nil.
func TroubleOf(err error) string {
	if trouble, is := errors.AsType[Trouble](err); is || err == nil {
		return string(trouble)
	}
	return string(errSilent)
}

func dialTrouble(err error) error {
	if trouble, is := errors.AsType[Trouble](err); is {
		return trouble
	}
	if _, is := errors.AsType[*net.DNSError](err); is {
		return errNoName
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return errRefused
	}
	return errUnreachable
}

func tlsTrouble(err error) error {
	switch {
	case errors.As(err, new(x509.HostnameError)):
		return errWrongName
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return errWrongCA
	case errors.As(err, new(x509.CertificateInvalidError)):
		return errInvalid
	}
	return errNoTLS
}

// Dial is the Dial of a Config in a cluster.
func Dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error { return permit(resolved) }}
	return dialer.DialContext(ctx, network, address)
}

// permit judges what a name has resolved to. No memcached is where a cloud keeps its metadata service.
func permit(resolved string) error {
	to, err := netip.ParseAddrPort(resolved)
	if ip := to.Addr().Unmap(); err != nil || ip.IsLinkLocalUnicast() || ip.IsMulticast() || ip.IsUnspecified() {
		return errForbidden
	}
	return nil
}
