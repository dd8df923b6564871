package resource

import (
	"cmp"
	"net"

	corev1 "k8s.io/api/core/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
)

const (
	sourceCADir   = "/etc/relay/source-ca"
	sourceAuthDir = "/etc/relay/source-auth"
)

// Source is what a spec asks of the record. The address reaches the pods only there, so a change restarts nothing, and no command line has it.
func Source(spec *cachev1alpha1.MemcachedSpec) slots.Source {
	in := spec.MoveIn
	if in == nil {
		return slots.Source{}
	}
	source := slots.Source{Address: in.Address, Login: in.AuthSecretName != "", Phase: slots.Forwarding}
	if in.CASecretName != "" {
		host, _, _ := net.SplitHostPort(in.Address) // The CRD has checked it.
		source.ServerName = cmp.Or(in.ServerName, host, in.Address)
	}
	if in.Switched {
		source.Phase = slots.Switched
	}
	return source
}

// addSource gives a member's relay the source's Secrets. They are optional, so that a pod still starts once they have gone with the source.
func addSource(in *cachev1alpha1.MoveIn, pod *corev1.PodSpec, c *corev1.Container) {
	optional := func(name cachev1alpha1.ObjectName, keys ...string) corev1.VolumeSource {
		volume := secretVolume(string(name))
		for _, key := range keys {
			volume.Secret.Items = append(volume.Secret.Items, corev1.KeyToPath{Key: key, Path: key})
		}
		volume.Secret.Optional = new(true)
		return volume
	}
	if in != nil && in.CASecretName != "" {
		mount(pod, "source-ca", sourceCADir, optional(in.CASecretName, "ca.crt"), c)
		c.Args = append(c.Args, "--source-ca="+sourceCADir+"/ca.crt")
	}
	if in != nil && in.AuthSecretName != "" {
		mount(pod, "source-auth", sourceAuthDir, optional(in.AuthSecretName, "username", "password"), c)
		c.Args = append(c.Args, "--source-auth-dir="+sourceAuthDir)
	}
}
