package resource

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
)

const (
	tlsDir         = "/etc/relay/tls"
	clientCADir    = "/etc/relay/client-ca"
	authDir        = "/etc/relay/auth"
	handoverKeyDir = "/etc/relay/handover"
	spoolDir       = "/var/spool/relay"
)

// routedLingerSeconds is short because routers turn to a member's new pod as it takes over.
const routedLingerSeconds = 5

func lingerSeconds(spec *cachev1alpha1.MemcachedSpec) int32 {
	if spec.WarmHandover == nil {
		return routedLingerSeconds
	}
	return spec.WarmHandover.LingerSeconds
}

func hasRelay(spec *cachev1alpha1.MemcachedSpec) bool {
	return spec.Warm() || spec.TLS != nil || spec.Auth != nil
}

// relayContainer also adds the relay's volumes to pod.
func relayContainer(cache *cachev1alpha1.Memcached, defaults Defaults, pod *corev1.PodSpec) corev1.Container {
	spec := &cache.Spec
	c := container(spec, RelayContainer, defaults.RelayImage)
	c.Command = []string{"/relay"}
	c.Args = []string{
		fmt.Sprintf("--listen=:%d", spec.ContainerPort),
		fmt.Sprintf("--status-listen=:%d", naming.RelayStatusPort),
		"--backend=" + socketPath,
		"--unanswered-file=" + unansweredFile,
		fmt.Sprintf("--max-connections=%d", spec.MaxConnections),
		fmt.Sprintf("--threads=%d", spec.Threads),
	}
	c.Ports = []corev1.ContainerPort{port(clientPortName, spec.ContainerPort), port(relayStatusPortName, naming.RelayStatusPort)}
	c.ReadinessProbe = relayReadiness()
	c.Resources = relayResources(spec)
	heap := relayHeap(spec, c.Resources.Limits.Memory().Value())
	c.Env = []corev1.EnvVar{{Name: "GOMEMLIMIT", Value: strconv.FormatInt(heap, 10)}}

	if spec.Routed() {
		c.Args = append(c.Args, routedArgs(cache)...)
		addSource(spec.MoveIn, pod, &c)
	} else {
		addFrontend(cache, pod, &c)
	}
	if spec.Warm() {
		addHandover(cache, pod, &c)
	}
	if hasExporter(spec) {
		shieldExporter(&c)
	}
	return c
}

// addFrontend has the container that clients reach end their TLS and their login.
func addFrontend(cache *cachev1alpha1.Memcached, pod *corev1.PodSpec, c *corev1.Container) {
	spec := &cache.Spec
	if tls := spec.TLS; tls != nil {
		keys := TLSKeysOf(tls)
		mount(pod, "tls", tlsDir, secretVolume(cache.TLSSecretName(),
			corev1.KeyToPath{Key: keys.Certificate, Path: corev1.TLSCertKey}, corev1.KeyToPath{Key: keys.PrivateKey, Path: corev1.TLSPrivateKeyKey}), c)
		c.Args = append(c.Args, "--tls-dir="+tlsDir)
		addHosts(cache, c)
		if tls.ClientCASecretName != "" {
			// Only the certificate: the Secret may hold the authority's key too.
			mount(pod, "client-ca", clientCADir, secretVolume(string(tls.ClientCASecretName), corev1.KeyToPath{Key: keys.ClientCA, Path: "ca.crt"}), c)
			c.Args = append(c.Args, "--tls-client-ca="+clientCADir+"/ca.crt")
		}
		if tls.AllowPlaintext {
			c.Args = append(c.Args, "--tls-allow-plaintext")
		}
	}
	if spec.Auth != nil {
		mount(pod, "auth", authDir, secretVolume(cache.AuthSecretName()), c)
		c.Args = append(c.Args, authArgs(spec.Auth)...)
	}
}

// addHosts tells the container which names a renewed certificate must keep.
func addHosts(cache *cachev1alpha1.Memcached, c *corev1.Container) {
	hosts := []string{cache.Name}
	if !cache.Spec.Routed() {
		member := cache.Name + "-$(ORDINAL)"
		hosts = []string{member, member + "." + headlessName(cache)}
	}
	for _, host := range hosts {
		c.Args = append(c.Args, "--tls-host="+host+".$(POD_NAMESPACE).svc")
	}
	// Every other container has these for its handover.
	if !cache.Spec.Warm() {
		c.Env = append(c.Env, podField("POD_NAMESPACE", "metadata.namespace"), podField("ORDINAL", "metadata.labels['"+naming.MemberLabel+"']"))
	}
}

// TLSKeys are the keys of a cache's TLS Secrets.
type TLSKeys struct{ Certificate, PrivateKey, ClientCA string }

// TLSKeysOf fills in the usual names.
func TLSKeysOf(tls *cachev1alpha1.TLS) TLSKeys {
	return TLSKeys{
		cmp.Or(string(tls.CertificateKey), corev1.TLSCertKey), cmp.Or(string(tls.PrivateKeyKey), corev1.TLSPrivateKeyKey), cmp.Or(string(tls.ClientCAKey), "ca.crt"),
	}
}

func authArgs(auth *cachev1alpha1.Auth) []string {
	args := []string{"--auth-dir=" + authDir}
	for _, flag := range [][2]string{{"username-key", string(auth.UsernameKey)}, {"password-key", string(auth.PasswordKey)}, {"username", auth.Username}} {
		if flag[1] != "" {
			// The kubelet would take $(NAME) for a variable.
			args = append(args, "--auth-"+flag[0]+"="+strings.ReplaceAll(flag[1], "$", "$$"))
		}
	}
	if auth.AllowAnonymous {
		args = append(args, "--auth-allow-anonymous")
	}
	return args
}

// relayReadiness also serves for the memcached behind a relay, whose socket the kubelet cannot reach.
func relayReadiness() *corev1.Probe {
	return readiness(corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/readyz", Port: intstr.FromInt32(naming.RelayStatusPort)}})
}

// addHandover takes what differs between members and namespaces from the
// downward API, so that one stored template serves them all.
func addHandover(cache *cachev1alpha1.Memcached, pod *corev1.PodSpec, c *corev1.Container) {
	mount(pod, "handover", handoverKeyDir, secretVolume(HandoverKeyName(cache)), c)
	mount(pod, "spool", spoolDir, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}, c)
	c.Ports = append(c.Ports, port(handoverPortName, handoverPort))
	c.Env = append(c.Env,
		podField("POD_NAME", "metadata.name"),
		podField("POD_NAMESPACE", "metadata.namespace"),
		podField("POD_IP", "status.podIP"),
		podField("ORDINAL", "metadata.labels['"+naming.MemberLabel+"']"),
		podField("NONCE", "metadata.annotations['"+NonceAnnotation+"']"),
	)
	member := cache.Name + "-$(ORDINAL)"
	c.Args = append(c.Args,
		fmt.Sprintf("--handover-listen=:%d", handoverPort),
		"--handover-key-file="+handoverKeyDir+"/"+handoverKeyField,
		"--member-id=$(POD_NAMESPACE)/"+member+"/$(NONCE)",
		"--peers-host="+cache.Name+peersInfix+"$(ORDINAL).$(POD_NAMESPACE).svc",
		"--permits-host="+LeasesName(cache)+".$(POD_NAMESPACE).svc",
		"--member-host="+member+".$(POD_NAMESPACE).svc",
		"--pod-name=$(POD_NAME)",
		"--pod-ip=$(POD_IP)",
		"--spool-dir="+spoolDir,
		fmt.Sprintf("--grace-period=%ds", *pod.TerminationGracePeriodSeconds),
		fmt.Sprintf("--linger=%ds", lingerSeconds(&cache.Spec)),
	)
}

func podField(name, path string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}}
}

// secretVolume shows the given keys of a Secret, or all of them.
func secretVolume(name string, keys ...corev1.KeyToPath) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name, Items: keys}}
}
