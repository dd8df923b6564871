package resource

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

// Member is what one member's Deployment needs beyond the resource.
type Member struct {
	Ordinal int
	// Template is a revision's, and TemplateID identifies it.
	Template   *corev1.PodTemplateSpec
	TemplateID string
	// Nonce is used if the template has warm handover.
	Nonce string
	// Emptied is the value of EmptiedAnnotation, if it has one.
	Emptied string
	// Overlap starts a replacement before its predecessor stops.
	Overlap bool
	// Paused keeps a change to the Deployment's template, such as kubectl rollout restart makes, from replacing the pod.
	Paused bool
	// Retry is the value of RetryAnnotation, if it has one.
	Retry string
}

// Deployment runs one member. What it adds to the template is not stored in a
// revision, so a change to that would restart every cache at an upgrade.
func Deployment(cache *cachev1alpha1.Memcached, member Member) *appsv1.Deployment {
	meta := MemberMeta(cache, member.Ordinal)
	template := member.Template.DeepCopy()
	template.Spec.Hostname = meta.Name
	fillInOrdinal(&template.Spec, member.Ordinal)
	template.Labels = merged(template.Labels, memberLabels(cache, member.Ordinal))
	template.Annotations = merged(template.Annotations, map[string]string{TemplateAnnotation: member.TemplateID})
	if HandsOver(&template.ObjectMeta) {
		template.Annotations[NonceAnnotation] = member.Nonce
	}
	if member.Emptied != "" {
		template.Annotations[EmptiedAnnotation] = member.Emptied
	}

	if member.Retry != "" {
		meta.Annotations[RetryAnnotation] = member.Retry
	}

	strategy := appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	if member.Overlap {
		strategy = overlapping()
	}
	return &appsv1.Deployment{
		ObjectMeta: meta,
		Spec: appsv1.DeploymentSpec{
			Replicas:             new(int32(1)),
			Paused:               member.Paused,
			RevisionHistoryLimit: new(int32(1)),
			// The grace period covers a warm copy, during which nothing seems to progress.
			ProgressDeadlineSeconds: new(600 + int32(*template.Spec.TerminationGracePeriodSeconds)),
			Selector:                &metav1.LabelSelector{MatchLabels: memberLabels(cache, member.Ordinal)},
			Strategy:                strategy,
			Template:                *template,
		},
	}
}

// overlapping starts one new pod, and stops an old one only when that is ready.
func overlapping() appsv1.DeploymentStrategy {
	return appsv1.DeploymentStrategy{
		Type:          appsv1.RollingUpdateDeploymentStrategyType,
		RollingUpdate: &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt32(1)), MaxUnavailable: new(intstr.FromInt32(0))},
	}
}
