package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MyCRD is an application that listens on port 80, with an optional cache.
// It runs as the Deployment NAME-deploy.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=mycrds,shortName=myc
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.availableReplicas
// +kubebuilder:printcolumn:name="Desired",type=integer,JSONPath=".spec.replicas"
// +kubebuilder:printcolumn:name="Available",type=integer,JSONPath=".status.availableReplicas"
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=".status.conditions[?(@.type==\"Ready\")].reason"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Image",type=string,JSONPath=".status.image",priority=1
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="metadata.name must have at most 63 characters, because it labels the pods"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.cache) || has(self.spec.cache.name) || self.metadata.name.matches('^[a-z][-a-z0-9]{0,48}$')",message="metadata.name must start with a letter, hold no dots and have at most 49 characters, because the cache is named after it; or name a cache in spec.cache.name"
// +operator-sdk:csv:customresourcedefinitions:displayName="Application",resources={{Deployment,v1,""},{Pod,v1,""},{Memcached,v1alpha1,""},{Event,v1,""}}
type MyCRD struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the application that you want. Every field is optional.
	// +kubebuilder:default={}
	// +optional
	Spec MyCRDSpec `json:"spec,omitzero"`

	// Status is the application as the operator last saw it.
	// +kubebuilder:default={observedGeneration: 0}
	// +optional
	Status MyCRDStatus `json:"status,omitzero"`
}

// MyCRDList is a list of applications.
//
// +kubebuilder:object:root=true
type MyCRDList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []MyCRD `json:"items"`
}

// MyCRDSpec describes an application.
type MyCRDSpec struct {
	// Replicas is the number of pods.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:podCount"
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// Image is the application, nginx:1.25.3 by default. It runs as the user
	// that it names, and is available once it listens on port 80.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^[!-~]*$')",message="an image reference holds no spaces, and only ASCII"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:text"
	// +optional
	Image string `json:"image,omitempty"`

	// Cache gives the pods a Memcached's addresses in MEMCACHED_SERVERS, separated
	// by commas. When the list changes, a rolling update replaces the pods.
	// +operator-sdk:csv:customresourcedefinitions:type=spec
	// +optional
	Cache *Cache `json:"cache,omitempty"`
}

// Cache names an existing Memcached or, with no name, asks for one called
// NAME-cache, which is deleted with the application.
//
// +kubebuilder:validation:XValidation:fieldPath=".size",rule="!has(self.name) || !has(self.size)",message="is for a cache that this resource creates: remove it, or remove name"
// +kubebuilder:validation:XValidation:fieldPath=".router",rule="!has(self.name) || !has(self.router)",message="is for a cache that this resource creates: remove it, or remove name"
// +kubebuilder:validation:XValidation:fieldPath=".size",rule="!has(self.router) || !self.router || !has(self.size) || self.size <= 64",message="must be at most 64 with a router"
// +kubebuilder:validation:XValidation:fieldPath=".router",rule="has(self.name) || has(oldSelf.name) || (has(self.router) && self.router) == (has(oldSelf.router) && oldSelf.router)",message="cannot change for a cache that exists: remove spec.cache, wait until the cache has gone, and add it again"
// +kubebuilder:validation:XValidation:fieldPath=".copies",rule="!has(self.copies) || has(self.router) && self.router && (self.copies == 1 || has(self.size) && self.size >= 2)",message="needs router, and a size of 2 or more for two copies"
type Cache struct {
	// Name is an existing Memcached in this namespace. It is never changed or deleted.
	// +kubebuilder:validation:MaxLength=55
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')",message="must be the name of a Memcached in this namespace: lower-case letters, digits and '-'"
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:text"
	// +optional
	Name string `json:"name,omitempty"`

	// Size is the number of members of the cache to create. Without it the cache
	// starts with one, and you can scale the Memcached itself.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=256
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	Size *int32 `json:"size,omitempty"`

	// Router gives the cache to create one address, so that a change of its
	// size loses no key and replaces none of the application's pods.
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
	// +optional
	Router bool `json:"router,omitempty"`

	// Copies is how many members of the cache to create have each item. With 2 the keys survive the loss of a node.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2
	// +operator-sdk:csv:customresourcedefinitions:type=spec,xDescriptors="urn:alm:descriptor:com.tectonic.ui:number"
	// +optional
	Copies int32 `json:"copies,omitempty"`
}

// MyCRDStatus is the observed state of an application.
type MyCRDStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	// +operator-sdk:csv:customresourcedefinitions:type=status
	// +optional
	ObservedGeneration int64 `json:"observedGeneration"`

	// AvailableReplicas is the number of pods that listen on port 80.
	// +operator-sdk:csv:customresourcedefinitions:type=status,xDescriptors="urn:alm:descriptor:com.tectonic.ui:podCount"
	// +optional
	AvailableReplicas int32 `json:"availableReplicas"`

	// Image is spec.image, or the default in its place.
	// +operator-sdk:csv:customresourcedefinitions:type=status,xDescriptors="urn:alm:descriptor:text"
	// +optional
	Image string `json:"image,omitempty"`

	// CacheServers is the server list that new pods are given.
	// +listType=atomic
	// +operator-sdk:csv:customresourcedefinitions:type=status
	// +optional
	CacheServers []string `json:"cacheServers,omitempty"`

	// Conditions are Ready, Reconciling and Stalled. They cover the cache too.
	// +listType=map
	// +listMapKey=type
	// +operator-sdk:csv:customresourcedefinitions:type=status,xDescriptors="urn:alm:descriptor:io.kubernetes.conditions"
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
