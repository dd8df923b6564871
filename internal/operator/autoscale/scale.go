package autoscale

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/operator/autoscale/decision"
)

const mebibyte = 1 << 20

// A scale is a cache in the decision's terms, whose amounts are members or mebibytes.
type scale struct {
	decision.Policy
	inMembers bool
	// members and mebibytes are what the main controller works towards.
	members, mebibytes int64
	// copies is how many a routed cache should keep of each item. copiesHeld says that the second waits for room.
	copies     int64
	copiesHeld bool
}

// scaleOf gives no ceiling and no times for a cache without spec.autoscaling.
func scaleOf(cache *cachev1alpha1.Memcached) scale {
	spec, aim := &cache.Spec, cache.Spec.Autoscaling
	s := scale{
		inMembers: spec.Routed(),
		members:   int64(aim.Size(*spec.Size, cache.Status.Autoscaling)),
		mebibytes: new(aim.Memory(*spec.Memory, cache.Status.Autoscaling)).Value() / mebibyte,
	}
	if s.inMembers {
		ready := meta.FindStatusCondition(cache.Status.Conditions, cachev1alpha1.ConditionReady)
		s.Floor, s.copies = int64(*spec.Size), int64(max(1, spec.Router.Copies))
		s.copiesHeld = ready != nil && ready.Reason == cachev1alpha1.ReasonCopiesHeld
	} else {
		s.Floor = s.amountOf(spec.Memory)
	}
	if aim == nil {
		return s
	}
	s.Retention, s.ScaleDownDelay = time.Duration(aim.RetentionSeconds)*time.Second, time.Duration(aim.ScaleDownDelaySeconds)*time.Second
	if s.inMembers {
		s.Ceiling = int64(*aim.MaxSize)
	} else {
		s.Ceiling = s.amountOf(aim.MaxMemory)
	}
	return s
}

// decide goes by the evictions, except that a cache grows to make room for a second copy.
func (s scale) decide(seen observation) decision.Verdict {
	v := decision.Decide(s.Policy, s.current(), seen.members)
	if s.copiesHeld && seen.fit != unknownFit {
		v.Amount = max(v.Amount, min(max(seen.fit, s.current()+1), s.Ceiling))
	}
	return v
}

func (s scale) current() int64 {
	if s.inMembers {
		return s.members
	}
	return s.mebibytes
}

func (s scale) amountOf(quantity *resource.Quantity) int64 {
	if s.inMembers {
		return quantity.Value()
	}
	return quantity.Value() / mebibyte
}

func (s scale) quantity(amount int64) *resource.Quantity {
	if s.inMembers {
		return resource.NewQuantity(amount, resource.DecimalSI)
	}
	return resource.NewQuantity(amount*mebibyte, resource.BinarySI)
}

func (s scale) choose(status *cachev1alpha1.AutoscalingStatus, amount int64) {
	if s.inMembers {
		status.Size, status.Memory = new(int32(amount)), nil
	} else {
		status.Size, status.Memory = nil, s.quantity(amount)
	}
}

// field is the name of what changes, and ceilingField that of its ceiling.
func (s scale) field() string {
	if s.inMembers {
		return "size"
	}
	return "memory"
}

func (s scale) ceilingField() string {
	if s.inMembers {
		return "maxSize"
	}
	return "maxMemory"
}

// step describes one, as in "memory from 64Mi to 128Mi".
func (s scale) step(from, to int64) string {
	return fmt.Sprintf("%s from %s to %s", s.field(), s.quantity(from), s.quantity(to))
}
