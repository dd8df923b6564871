// Package revision freezes a cache's pod template, so that an operator which
// would render it differently restarts nothing.
package revision

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/operator/resource"
)

// format is the version of what a ControllerRevision holds.
const format = 1

// Revision is a pod template and the settings that it came from.
type Revision struct {
	content

	// Name is the ControllerRevision's.
	Name   string
	number int64
	// stored is content as written. The API server forbids changing one byte of it.
	stored []byte
}

type content struct {
	Format   int      `json:"format"`
	Settings settings `json:"settings"`
	// ID identifies Template. Two revisions share it when their settings render alike.
	ID       string                 `json:"id"`
	Template corev1.PodTemplateSpec `json:"template"`
	// Router is the routers' pod template, if the cache has routers. RouterID identifies it.
	RouterID string                  `json:"routerID,omitempty"`
	Router   *corev1.PodTemplateSpec `json:"router,omitempty"`

	// Revisions from before 0.3.0 have none of the rest.

	// Update is the value of spec.acceptUpdate that stands for these pods, whether or not they have been restarted.
	Update string `json:"update,omitempty"`
	// Baseline is that of the operator which rendered the templates.
	Baseline int `json:"baseline,omitempty"`
	// Closed says that the cache may have the default NetworkPolicy: it was created with it, or its user has accepted it.
	Closed bool `json:"closed,omitempty"`
	// EarlierRestarts are digests of the values that Settings.RestartedAt has had.
	EarlierRestarts []string `json:"earlierRestarts,omitempty"`
}

// settings is the part of a resource that shapes its pods.
type settings struct {
	Spec        cachev1alpha1.MemcachedSpec `json:"spec"`
	RestartedAt string                      `json:"restartedAt,omitempty"`
}

// settingsOf clears what restarts nothing, so a new field counts unless it is
// listed here and in withSettings. One that counts must have no default in the CRD: the default
// would appear in every stored resource, and look like a change.
func settingsOf(cache *cachev1alpha1.Memcached) settings {
	spec := cache.Spec.DeepCopy()
	spec.Size, spec.MinReadySeconds, spec.Paused = nil, nil, false
	spec.UpdatePolicy, spec.AcceptUpdate, spec.AcceptEmptyCache = "", "", ""
	spec.ResizePolicy = ""
	if spec.Autoscaling != nil {
		spec.Autoscaling = &cachev1alpha1.Autoscaling{}
	}
	spec.CommonLabels, spec.CommonAnnotations = nil, nil
	spec.NetworkPolicy, spec.DisruptionBudget, spec.Service = nil, cachev1alpha1.DisruptionBudget{}, cachev1alpha1.Service{}
	spec.ClientNamespaces = nil
	if spec.WarmHandover != nil && !spec.WarmHandover.Enabled {
		spec.WarmHandover = nil
	}
	if spec.Routed() {
		spec.Router.Replicas, spec.Router.ScaleInPolicy, spec.Router.DisruptionBudget = nil, "", cachev1alpha1.RouterBudget{}
		spec.Router.Copies, spec.Router.FailoverAfterSeconds = 0, 0
	} else {
		spec.Router = nil
	}
	if spec.Monitoring != nil && spec.Monitoring.Enabled {
		spec.Monitoring.Labels, spec.Monitoring.Alerts = nil, nil
	} else {
		spec.Monitoring = nil
	}
	return settings{Spec: *spec}
}

// Warm says whether the revision's pods hand over.
func (r *Revision) Warm() bool { return resource.HandsOver(&r.Template.ObjectMeta) }

// Relay says whether the revision's pods have a relay.
func (r *Revision) Relay() bool {
	return slices.ContainsFunc(r.Template.Spec.Containers, func(c corev1.Container) bool { return c.Name == resource.RelayContainer })
}

// Object is the ControllerRevision that stores r.
func (r *Revision) Object(cache *cachev1alpha1.Memcached) *appsv1.ControllerRevision {
	return &appsv1.ControllerRevision{
		ObjectMeta: resource.Meta(cache, r.Name),
		Revision:   r.number,
		Data:       runtime.RawExtension{Raw: r.stored},
	}
}

// History is a cache's stored revisions, oldest first. Revisions are dropped
// when a rollout ends, so the first is the last that every member ran.
type History []*Revision

// Read decodes a cache's ControllerRevisions. It passes over those of other programs. It
// stalls on one of ours that it cannot read, as going on without it would restart its pods.
func Read(objects []appsv1.ControllerRevision) (History, error) {
	var history History
	for i := range objects {
		r := &Revision{Name: objects[i].Name, number: objects[i].Revision, stored: objects[i].Data.Raw}
		err := json.Unmarshal(r.stored, &r.content)
		if err == nil && r.Template.Spec.TerminationGracePeriodSeconds == nil {
			err = errors.New("it has no pod template")
		}
		if err == nil && r.Settings.Spec.Routed() && r.Router == nil {
			err = errors.New("it has no pod template for the routers")
		}
		switch {
		case r.Format == 0:
		case r.Format > format:
			return nil, fault.Stalling(cachev1alpha1.ReasonRevisionUnreadable,
				fmt.Errorf("ControllerRevision %s has format %d, and this operator reads up to %d: upgrade the operator", r.Name, r.Format, format))
		case err != nil:
			return nil, fault.Stalling(cachev1alpha1.ReasonRevisionUnreadable,
				fmt.Errorf("ControllerRevision %s cannot be read (%w): restore it from a backup, or delete it, which may start a rollout", r.Name, err))
		default:
			history = append(history, r)
		}
	}
	slices.SortFunc(history, func(a, b *Revision) int { return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.Name, b.Name)) })
	return history, nil
}

// WithTemplate finds a revision by its template's ID, or gives nil.
func (h History) WithTemplate(id string) *Revision {
	return h.first(func(r *Revision) bool { return r.ID == id })
}

func (h History) newest() *Revision {
	if len(h) == 0 {
		return nil
	}
	return h[len(h)-1]
}

func (h History) first(match func(*Revision) bool) *Revision {
	if at := slices.IndexFunc(h, match); at >= 0 {
		return h[at]
	}
	return nil
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:5])
}
