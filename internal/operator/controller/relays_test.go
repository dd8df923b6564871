package controller

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/probe"
	"example.com/memcached-operator/internal/operator/resource"
)

// releasedRelay is the image in the revisions of release 0.2.0.
const releasedRelay = "relay:0"

// relays stands in for the relays of a cache with a router. The nodes' lock guards it.
type relays struct {
	// byOrdinal outlasts a member's pods, as a handover lets its record and slots.
	byOrdinal map[int]*relay
	// frozen keeps every move from ending, and every replica from filling.
	frozen bool
	// usedBytes is what the items of each member's own slots take.
	usedBytes int64
	// trouble and purging are what each relay says of its moves.
	trouble string
	purging bool
	// unleased keeps the members from granting each other leases.
	unleased bool
	// source is what the first member says of the memcached that the cache takes over from.
	source report.Source
}

type relay struct {
	pod       *corev1.Pod
	record    slots.Record
	serving   slots.Set
	challenge string
	// id is empty for a relay of release 0.2.0.
	id     slots.ID
	filled slots.Set
	late   []slots.Replica
	// dead says that it answers neither the operator nor the other members.
	dead, onProbation bool
}

// restart is what becomes of a relay whose container starts again.
func (r *relays) restart(ordinal int) *relay {
	r.byOrdinal[ordinal] = &relay{pod: r.byOrdinal[ordinal].pod, challenge: rand.Text(), id: slots.ID(rand.Text())}
	return r.byOrdinal[ordinal]
}

func (r *relays) membership(ordinal int, of *relay) *report.Membership {
	if of.id == "" {
		return nil
	}
	of.filled = of.filled.Intersect(of.record.Replicated(ordinal))
	if !r.frozen {
		of.filled = of.record.Replicated(ordinal)
	}
	says := &report.Membership{ID: of.id, Leased: of.record.Names(of.id) && !r.unleased, Filled: of.filled, Vote: slots.Vote{Late: of.late}}
	if of.onProbation {
		says.ProbationSeconds = 30
	}
	for _, member := range of.record.Members {
		if other := r.byOrdinal[member.Ordinal]; other.dead || other.id != member.ID {
			says.Unheard = append(says.Unheard, member.ID)
		}
	}
	return says
}

func (r *relay) named() bool { return r.record.Format == slots.FormatOfPermits || r.record.Names(r.id) }

func (r *relays) started(pod *corev1.Pod) {
	if !slices.Contains(pod.Spec.Containers[0].Args, "--routed") {
		return
	}
	ordinal, _ := strconv.Atoi(pod.Labels[naming.MemberLabel])
	if last := r.byOrdinal[ordinal]; last == nil || last.pod.Annotations[resource.NonceAnnotation] != pod.Annotations[resource.NonceAnnotation] {
		r.byOrdinal[ordinal] = &relay{challenge: rand.Text()}
	}
	r.byOrdinal[ordinal].pod = pod.DeepCopy()
	if r.byOrdinal[ordinal].id == "" && pod.Spec.Containers[0].Image != releasedRelay {
		r.byOrdinal[ordinal].id = slots.ID(rand.Text())
	}
}

func (r *relays) at(target probe.Target) (int, *relay) {
	for ordinal, each := range r.byOrdinal {
		if strings.HasPrefix(target.Address, each.pod.Status.PodIP+":") {
			return ordinal, each
		}
	}
	return 0, nil
}

// report first ends the moves to the relay that both sides know of.
func (r *relays) report(ordinal int, target *relay) report.Status {
	for _, move := range target.record.Moves {
		if source := r.byOrdinal[move.From]; move.To == ordinal && !r.frozen && source != nil && !source.dead && source.record.Epoch >= move.Epoch {
			source.serving, target.serving = source.serving.Minus(move.Slots), target.serving.Union(move.Slots)
		}
	}
	limit := strings.TrimPrefix(target.pod.Spec.InitContainers[0].Args[3], "--memory-limit=")
	mebibytes, _ := strconv.ParseInt(limit, 10, 64)
	status := report.Status{Outcome: report.First, Slots: &report.Slots{
		SlotStatus: slots.SlotStatus{Identity: target.record.Identity, Epoch: target.record.Epoch, Serving: target.serving},
		Challenge:  target.challenge, UsedBytes: r.usedBytes, CapacityBytes: mebibytes << 20, Trouble: r.trouble, Purging: r.purging,
	}}
	status.Slots.Membership = r.membership(ordinal, target)
	if ordinal == slots.Gateway && target.record.Source.Address != "" {
		status.Slots.Source = r.source
	}
	status.Slots.UsedBytes += r.usedBytes * int64(target.filled.Len()) / int64(max(1, target.serving.Len()))
	r.usedBytes++
	switch {
	case target.onProbation:
		status.Refusing = "it is on probation"
	case !target.named():
		status.Refusing = "it is no member"
	case r.unleased:
		status.Refusing = "it has no lease"
	}
	return status
}

// post takes a record as a relay does, and fails the test if two then serve one slot.
func (n *nodes) post(ctx context.Context, target probe.Target, sealed []byte) error {
	var secret corev1.Secret
	if err := env.Client.Get(ctx, client.ObjectKey{Namespace: n.namespace, Name: "cache-handover"}, &secret); err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	ordinal, to := n.relays.at(target)
	if to == nil || to.dead {
		return errors.New("connection refused")
	}
	record, err := slots.Open(sealed, resource.HandoverKeyOf(&secret), to.challenge)
	if err != nil {
		return err
	}
	if to.id == "" && record.Format != slots.FormatOfPermits {
		n.t.Errorf("member %d is of release 0.2.0, and was given format %d", ordinal, record.Format)
	}
	if record.Identity != to.record.Identity {
		to.serving = slots.Set{}
	} else if record.Epoch < to.record.Epoch {
		return errors.New("it has a later record")
	}
	to.record, to.challenge = record, rand.Text()
	to.serving = to.serving.Minus(record.Unowned()).Union(record.Owned(ordinal).Minus(record.Moving()))
	if !to.named() {
		to.serving = slots.Set{}
	}
	for other, each := range n.relays.byOrdinal {
		if twice := each.serving.Intersect(to.serving); other != ordinal && !each.dead && n.members[each.pod.Spec.Hostname] != nil && !twice.Empty() {
			n.t.Errorf("members %d and %d both serve slots %s", ordinal, other, twice)
		}
	}
	return nil
}

func (n *nodes) withRelays(change func(*relays)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	change(&n.relays)
}

// followRouters gives the routers' Deployment its pods, ready at once.
func (n *nodes) followRouters(ctx context.Context, change watch.EventType, d *appsv1.Deployment) error {
	var kept []*corev1.Pod
	for _, pod := range n.routers {
		current := pod.Annotations[resource.TemplateAnnotation] == d.Spec.Template.Annotations[resource.TemplateAnnotation]
		if current && change != watch.Deleted && len(kept) < int(*d.Spec.Replicas) {
			kept = append(kept, pod)
		} else if err := env.Client.Delete(ctx, pod); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	for n.routers = kept; change != watch.Deleted && len(n.routers) < int(*d.Spec.Replicas); {
		n.starts[d.Name]++
		pod := &corev1.Pod{ObjectMeta: *d.Spec.Template.ObjectMeta.DeepCopy(), Spec: *d.Spec.Template.Spec.DeepCopy()}
		pod.Namespace, pod.Name = d.Namespace, fmt.Sprint(d.Name, "-pod", n.starts[d.Name])
		if err := env.Client.Create(ctx, pod); err != nil {
			return err
		}
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()}}
		if err := env.Client.Status().Update(ctx, pod); err != nil {
			return err
		}
		n.routers = append(n.routers, pod)
	}
	return nil
}
