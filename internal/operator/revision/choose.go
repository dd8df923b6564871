package revision

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/operator/resource"
)

// baseline counts the releases whose update is required, because the pods before them can
// give a wrong value. A release marks its update so by adding one. The first was 0.3.0.
const baseline = 1

// Choice is the revision that a cache should run.
type Choice struct {
	Target *Revision
	// Update identifies what the user can accept, if anything. It Replaces the pods, Closes the cache to other namespaces, or both.
	Update           string
	Replaces, Closes bool
	// Required says that the cache has yet to finish an update that it takes by itself. No other is offered meanwhile.
	// Cold says that this empties the members, because their relays are obsolete.
	Required, Cold bool
}

// Choose keeps a stored template for as long as the settings stay the same, through restarts too.
// The latest is what this operator makes of them, with its defaults.
//
// Only spec.acceptUpdate closes a cache that is open. Every other way to the latest template can
// be taken with nobody looking, or for another purpose, and so must not cut off a client.
func Choose(cache *cachev1alpha1.Memcached, defaults resource.Defaults, history History, remains Remains) (Choice, error) {
	spec, restarts := &cache.Spec, history.restartsOf(cache)
	latest, err := history.render(cache, defaults, restarts, history.closed(cache, remains))
	if err != nil {
		return Choice{}, err
	}
	offered := latest
	if !latest.Closed {
		offered, err = history.render(cache, defaults, restarts, true)
		if err != nil {
			return Choice{}, err
		}
	}
	kept, err := history.keep(latest.Settings, spec.AcceptUpdate, restarts)
	if err != nil {
		return Choice{}, err
	}

	choice := Choice{Target: kept}
	switch {
	case spec.AcceptUpdate == offered.updateID():
		choice.Target = offered
	case kept == nil:
		choice.Target = latest
	case kept.hasPodsOf(&latest.content):
	case spec.UpdatePolicy == cachev1alpha1.UpdateAutomatic:
		choice.Target = latest
	case kept.mustGiveWayTo(latest) && (!spec.Paused || slices.Contains(history, latest)):
		choice.Target = latest
	}
	choice.Required = slices.ContainsFunc(history, func(r *Revision) bool { return r.mustGiveWayTo(latest) })
	if choice.Required {
		choice.Cold = slices.ContainsFunc(history, (*Revision).obsolete)
		return choice, nil
	}
	choice.Replaces = !choice.Target.hasPodsOf(&latest.content)
	choice.Closes = resource.Access(spec, spec.RequiresLogin(), choice.Target.Closed) == cachev1alpha1.ReasonOpenUntilUpdated
	if choice.Replaces || choice.Closes {
		choice.Update = offered.updateID()
	}
	return choice, nil
}

// mustGiveWayTo leaves out pods that do not hand over, unless they are obsolete: replacing them would empty the cache unasked.
func (r *Revision) mustGiveWayTo(latest *Revision) bool {
	return r.obsolete() || r.Baseline < baseline && r.Warm() && latest.Warm() && !r.hasPodsOf(&latest.content)
}

// obsolete says that the pods' relay is from before release 0.2.0, the oldest that this operator works with.
// Such a revision names no release, but only there does a memcached behind a relay have no readiness probe.
func (r *Revision) obsolete() bool {
	unprobed := func(c corev1.Container) bool { return c.Name == resource.MemcachedContainer && c.ReadinessProbe == nil }
	return r.Baseline == 0 && r.Relay() && slices.ContainsFunc(r.Template.Spec.InitContainers, unprobed)
}

// render gives the revision that this operator makes of a cache's settings.
func (h History) render(cache *cachev1alpha1.Memcached, defaults resource.Defaults, restarts restarts, closed bool) (*Revision, error) {
	c := content{
		Settings: settingsOf(cache), Template: resource.Template(cache, defaults), Router: resource.RouterTemplate(cache, defaults),
		Baseline: baseline, Closed: closed,
	}
	// Before the restart is marked, so that one does not change what there is to accept.
	text, err := json.Marshal(content{Template: c.Template, Router: c.Router, Closed: closed})
	if err != nil {
		return nil, fmt.Errorf("encoding the pod template: %w", err)
	}
	c.Update = "u" + digest(text)
	return h.revisionOf(c.restarted(restarts))
}

// keep gives the stored pods for the settings, restarted if they have to be, or nil if there are none.
func (h History) keep(s settings, accepted string, restarts restarts) (*Revision, error) {
	same := slices.DeleteFunc(slices.Clone(h), func(r *Revision) bool { return !equality.Semantic.DeepEqual(r.Settings.Spec, s.Spec) })
	if len(same) == 0 {
		return nil, nil
	}
	base := cmp.Or(
		// The operator may have been upgraded again since the user accepted an update.
		same.first(func(r *Revision) bool { return r.updateID() == accepted }),
		same.first(func(r *Revision) bool { return r.RestartedAt() == restarts.last }),
		same[0],
	)
	if base.RestartedAt() == restarts.last || restarts.last == "" {
		return base, nil
	}
	return h.revisionOf(base.restarted(restarts))
}

// updateID is the value of spec.acceptUpdate that stands for c. It starts with a letter, so that YAML never takes it for a number.
func (c *content) updateID() string {
	switch {
	case c.Update != "":
		return c.Update
	case c.Router == nil:
		return "u" + c.ID
	}
	return "u" + digest([]byte(c.ID+c.RouterID))
}

func (c *content) hasPodsOf(other *content) bool {
	return equality.Semantic.DeepEqual(c.Template, other.Template) && equality.Semantic.DeepEqual(c.Router, other.Router)
}

// revisionOf finds or makes the revision of c, and gives its templates their IDs. It compares meanings,
// not digests, since a later client library may serialize the same pod otherwise.
func (h History) revisionOf(c content) (_ *Revision, err error) {
	c.Format, c.ID, c.RouterID = format, "", ""
	r := &Revision{content: c, number: 1}
	for _, old := range h {
		r.number = old.number + 1
		sameMember, sameRouter := equality.Semantic.DeepEqual(old.Template, c.Template), equality.Semantic.DeepEqual(old.Router, c.Router)
		if sameMember && sameRouter && old.Closed == c.Closed && equality.Semantic.DeepEqual(old.Settings, c.Settings) {
			return old, nil
		}
		if sameMember {
			r.ID, r.Template = old.ID, old.Template
		}
		if sameRouter {
			r.RouterID, r.Router = old.RouterID, old.Router
		}
	}
	if r.ID == "" {
		r.ID, err = templateID(&c.Template)
	}
	if err == nil && r.RouterID == "" && c.Router != nil {
		r.RouterID, err = templateID(c.Router)
	}
	if err != nil {
		return nil, fmt.Errorf("encoding the pod template: %w", err)
	}
	r.stored, err = json.Marshal(r.content)
	if err != nil {
		return nil, fmt.Errorf("encoding the revision: %w", err)
	}
	r.Name = c.Template.Labels[naming.InstanceLabel] + "-" + digest(r.stored)
	return r, nil
}

func templateID(template *corev1.PodTemplateSpec) (string, error) {
	text, err := json.Marshal(template)
	return digest(text), err
}

// PredatesMembership says that the pods are of release 0.2.0 or earlier, whose relays read only format 1 of the record.
func (r *Revision) PredatesMembership() bool { return r.Baseline == 0 }
