package v1alpha1

import (
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// WarmHandover keeps a member's items when its pod is replaced by a rollout, a
// drain or a deletion. The cluster needs room for one more pod meanwhile.
type WarmHandover struct {
	// Enabled turns the handover on. Turning it on or off replaces the pods cold.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=301,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +required
	Enabled bool `json:"enabled"`

	// LingerSeconds is how long a replaced pod keeps forwarding to its
	// successor. For clients that use SRV names, it should cover their refresh
	// period and 35 s more.
	// +kubebuilder:default=100
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=3600
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=302,xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	LingerSeconds int32 `json:"lingerSeconds,omitempty"`
}

// TLS describes the certificates of a cache. Renewed ones are served without a restart.
//
// +kubebuilder:validation:XValidation:fieldPath=".secretName",rule="has(self.secretName) || !has(self.certificateKey) && !has(self.privateKeyKey)",message="is needed with certificateKey or privateKeyKey"
type TLS struct {
	// SecretName names a Secret in this namespace with tls.crt and tls.key. Without
	// it, the operator makes and renews a CA and a certificate.
	// +kubebuilder:validation:MinLength=1
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=601,displayName="Certificate Secret",xDescriptors="urn:alm:descriptor:io.kubernetes:Secret"
	// +optional
	SecretName ObjectName `json:"secretName,omitempty"`

	// ClientCASecretName names a Secret with ca.crt, and may equal secretName.
	// When set, TLS clients must show a certificate that it signed.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=602,displayName="Client CA Secret",xDescriptors="urn:alm:descriptor:io.kubernetes:Secret"
	// +optional
	ClientCASecretName ObjectName `json:"clientCASecretName,omitempty"`

	// CertificateKey is the certificate's key in secretName, if it is not tls.crt.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=604,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:text","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	CertificateKey SecretKey `json:"certificateKey,omitempty"`

	// PrivateKeyKey is the private key's key in secretName, if it is not tls.key.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=605,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:text","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	PrivateKeyKey SecretKey `json:"privateKeyKey,omitempty"`

	// ClientCAKey is the authority's key in clientCASecretName, if it is not ca.crt.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=606,displayName="Client CA Key",xDescriptors={"urn:alm:descriptor:com.tectonic.ui:text","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	ClientCAKey SecretKey `json:"clientCAKey,omitempty"`

	// AllowPlaintext also admits clients without TLS, and so without a
	// certificate, on the same port, while they move over.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=603,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +optional
	AllowPlaintext bool `json:"allowPlaintext,omitempty"`
}

// Auth describes the login, which serves text-protocol and SASL PLAIN clients at once.
//
// +kubebuilder:validation:XValidation:fieldPath=".usernameKey",rule="!has(self.username) || !has(self.usernameKey)",message="has no use beside username: remove one of the two"
// +kubebuilder:validation:XValidation:fieldPath=".secretName",rule="has(self.secretName) || !has(self.usernameKey) && !has(self.passwordKey)",message="is needed with usernameKey or passwordKey"
type Auth struct {
	// SecretName names a Secret in this namespace with username and password,
	// and optionally previous-password, which is accepted too. Without it, the
	// operator makes a login, and puts it in the binding.
	// +kubebuilder:validation:MinLength=1
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=701,displayName="Login Secret",xDescriptors="urn:alm:descriptor:io.kubernetes:Secret"
	// +optional
	SecretName ObjectName `json:"secretName,omitempty"`

	// UsernameKey is the user name's key in the Secret, if it is not username.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=704,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:text","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	UsernameKey SecretKey `json:"usernameKey,omitempty"`

	// PasswordKey is the password's key in the Secret, if it is not password.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=705,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:text","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	PasswordKey SecretKey `json:"passwordKey,omitempty"`

	// Username is the user name, for a made login or a Secret that holds only the password.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^[!-~]*$')",message="a user name holds no spaces, and only ASCII"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=703,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:text","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	Username string `json:"username,omitempty"`

	// AllowAnonymous also admits clients that do not log in, while they move over.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=702,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +optional
	AllowAnonymous bool `json:"allowAnonymous,omitempty"`
}

// SecretKey is the name of one key of a Secret.
//
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[.]?[-_A-Za-z0-9][-._A-Za-z0-9]*$`
type SecretKey string

// Mesh is a service mesh that carries traffic between pods on a port of its own.
//
// +kubebuilder:validation:Enum=Linkerd;IstioAmbient
type Mesh string

// The meshes. Istio with sidecars keeps the ports as they are, and needs no setting.
const (
	MeshLinkerd      Mesh = "Linkerd"
	MeshIstioAmbient Mesh = "IstioAmbient"
)

// NetworkPolicy lists who may connect. An empty list admits nobody.
type NetworkPolicy struct {
	// Clients may reach containerPort.
	// +kubebuilder:validation:MaxItems=1024
	// +listType=atomic
	// +optional
	Clients []networkingv1.NetworkPolicyPeer `json:"clients,omitempty"`

	// Scrapers may reach the metrics ports.
	// +listType=atomic
	// +optional
	Scrapers []networkingv1.NetworkPolicyPeer `json:"scrapers,omitempty"`

	// Mesh also lets clients, scrapers and the cache's own pods reach the port of that
	// mesh's proxy. It leads to every other port, so only the mesh's own policies can then tell them apart.
	// +optional
	Mesh Mesh `json:"mesh,omitempty"`
}

// DisruptionBudget tunes the cache's PodDisruptionBudget.
type DisruptionBudget struct {
	// Enabled can be set to false to have no budget.
	// +kubebuilder:default=true
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1301,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// StuckAfterSeconds is how long a member that is down may hold up a drain.
	// After that the budget leaves it out, and one more member may go.
	// +kubebuilder:default=600
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=86400
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1302,xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	StuckAfterSeconds int32 `json:"stuckAfterSeconds,omitempty"`
}

// Extstore is a disk tier that lasts as long as its pod.
type Extstore struct {
	// Size is each member's room on disk, from 1Gi to 64Ti. Keys stay in memory.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 1073741824 && self <= 70368744177664 : isQuantity(self) && !quantity(self).isLessThan(quantity('1Gi')) && !quantity(self).isGreaterThan(quantity('64Ti'))",message="must be from 1Gi to 64Ti, with its unit, as in 10Gi"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1001,xDescriptors="urn:alm:descriptor:com.tectonic.ui:text"
	// +required
	Size resource.Quantity `json:"size"`

	// StorageClassName asks for an ephemeral volume of this class. Without it
	// the tier is an emptyDir on the node's disk, and the pod requests that much ephemeral-storage.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1002,displayName="Storage Class",xDescriptors="urn:alm:descriptor:io.kubernetes:StorageClass"
	// +optional
	StorageClassName ObjectName `json:"storageClassName,omitempty"`
}

// Monitoring describes the exporter and, where the Prometheus Operator's kinds
// exist, a PodMonitor and a PrometheusRule.
type Monitoring struct {
	// Enabled adds the exporter. Its failure takes no member out of service.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=801,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +required
	Enabled bool `json:"enabled"`

	// Image of memcached_exporter. The default is the official one that this
	// operator was released with.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=804,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:text","urn:alm:descriptor:com.tectonic.ui:advanced"}
	// +optional
	Image Image `json:"image,omitempty"`

	// Resources of the exporter. The defaults are 10m of CPU and 48Mi of memory.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=805,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	Resources Resources `json:"resources,omitzero"`

	// Labels are added to the PodMonitor and PrometheusRule, so that your
	// Prometheus selects them. A change restarts nothing.
	// +kubebuilder:validation:MaxProperties=64
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=803,xDescriptors="urn:alm:descriptor:com.tectonic.ui:advanced"
	// +optional
	Labels map[string]LabelValue `json:"labels,omitempty"`

	// Alerts can be set to false to have no PrometheusRule. A change restarts nothing.
	// +kubebuilder:default=true
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=802,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +optional
	Alerts *bool `json:"alerts,omitempty"`
}
