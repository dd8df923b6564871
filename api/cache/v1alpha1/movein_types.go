package v1alpha1

// MoveIn names the memcached server whose items a new cache takes over.
type MoveIn struct {
	// Address is the source's HOST:PORT. Only the cache's members connect to it.
	// +kubebuilder:validation:MaxLength=259
	// +kubebuilder:validation:XValidation:rule="self.matches('^([A-Za-z0-9][-.A-Za-z0-9]*|[[][0-9A-Fa-f:.]+[]]):[1-9][0-9]{0,4}$') && int(self.substring(self.lastIndexOf(':') + 1)) < 65536",message="must be one HOST:PORT, such as memcached.shop.svc:11211"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1501,xDescriptors="urn:alm:descriptor:com.tectonic.ui:text"
	// +required
	Address string `json:"address"`

	// Switched says that no client uses the source any more. The items then move, and there is no way back.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1502,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +optional
	Switched bool `json:"switched,omitempty"`

	// AuthSecretName names a Secret with the source's username and password.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1503,xDescriptors="urn:alm:descriptor:io.kubernetes:Secret"
	// +optional
	AuthSecretName ObjectName `json:"authSecretName,omitempty"`

	// CASecretName names a Secret whose ca.crt signed the source's certificate, and turns TLS on.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1504,displayName="CA Secret",xDescriptors="urn:alm:descriptor:io.kubernetes:Secret"
	// +optional
	CASecretName ObjectName `json:"caSecretName,omitempty"`

	// ServerName is the name in that certificate, if it is not the address's host.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[-.A-Za-z0-9]*$`
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1505,xDescriptors="urn:alm:descriptor:com.tectonic.ui:text"
	// +optional
	ServerName string `json:"serverName,omitempty"`
}

// ConditionMovedIn is there while the cache has spec.moveIn, and true when the source can go.
const ConditionMovedIn = "MovedIn"

// The reasons of MovedIn. The last two are those of a true one.
const (
	// ReasonConnecting means that no member has tried the source yet.
	ReasonConnecting = "Connecting"
	// ReasonForwarding means that both addresses show the source's items, and that the cache waits for spec.moveIn.switched.
	ReasonForwarding = "Forwarding"
	// ReasonSourceUnusable means that the members cannot reach the source, log in to it, or speak with it. It is also a reason of Stalled.
	ReasonSourceUnusable = "SourceUnusable"
	// ReasonCannotListKeys means that requests reach the source, but that its items could not be copied. It is also a reason of Stalled.
	ReasonCannotListKeys = "CannotListKeys"
	// ReasonItemsDoNotFit means that the source has more than the cache has room for. It is also a reason of Stalled.
	ReasonItemsDoNotFit = "ItemsDoNotFit"
	// ReasonAwaitingQuiet means that the cache makes sure that nobody else writes to the source, before it copies.
	ReasonAwaitingQuiet = "AwaitingQuiet"
	// ReasonWriterLeft means that somebody else writes to the source, although spec.moveIn.switched is set. It is also a reason of Stalled.
	ReasonWriterLeft = "WriterLeft"
	// ReasonCopying means that the items are on their way.
	ReasonCopying = "Copying"
	// ReasonMoved means that no request goes to the source any more.
	ReasonMoved = "Moved"
	// ReasonItemsLeftBehind is ReasonMoved for a cache that has had to do without some or all of the items.
	ReasonItemsLeftBehind = "ItemsLeftBehind"
)

// ReasonMovingIn is the reason of Ready and Reconciling while a move from another memcached needs more time.
const ReasonMovingIn = "MovingIn"
