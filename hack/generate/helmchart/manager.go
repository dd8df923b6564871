package main

import (
	"fmt"
	"slices"
	"strings"
)

// templateManager moves the Deployment's settings into values, and leaves references to them behind.
func templateManager(o *object, values *defaults) {
	under := func(base []string) func(...string) []string {
		return func(path ...string) []string { return slices.Concat(base, path) }
	}
	pod := under([]string{"spec", "template", "spec"})
	manager := under(pod("containers", "manager"))
	env := func(name string) []string { return manager("env", name, "value") }

	values.Repository, values.Tag, values.Digest = splitImage(o.text(manager("image")...))
	values.PullPolicy = o.text(manager("imagePullPolicy")...)
	values.Replicas = o.text("spec", "replicas")
	values.MemcachedImage = o.text(env("RELATED_IMAGE_MEMCACHED")...)
	values.ExporterImage = o.text(env("RELATED_IMAGE_EXPORTER")...)
	values.Resources = o.block(manager("resources")...)
	values.NodeSelector = o.block(pod("nodeSelector")...)
	values.Tolerations = o.block(pod("tolerations")...)
	values.TopologySpreadConstraints = o.block(pod("topologySpreadConstraints")...)
	values.PodSecurityContext = o.block(pod("securityContext")...)
	values.ContainerSecurityContext = o.block(manager("securityContext")...)

	const image = `include "memcached-operator.image" .`
	o.template(".Values.replicas", "spec", "replicas")
	o.template(image, manager("image")...)
	o.template(".Values.image.pullPolicy", manager("imagePullPolicy")...)
	o.template(".Values.resources", manager("resources")...)
	o.template(".Values.securityContext", manager("securityContext")...)
	o.template(fmt.Sprintf("concat (fromJsonArray %#q) .Values.extraArgs", o.json(manager("args")...)), manager("args")...)
	o.template(`join "," .Values.watchNamespaces`, env("WATCH_NAMESPACE")...)
	o.template(".Values.relatedImages.memcached", env("RELATED_IMAGE_MEMCACHED")...)
	o.template(".Values.relatedImages.exporter", env("RELATED_IMAGE_EXPORTER")...)
	o.template(image, env("RELATED_IMAGE_RELAY")...)
	o.template(".Values.podSecurityContext", pod("securityContext")...)
	o.template(".Values.nodeSelector", pod("nodeSelector")...)
	o.template(".Values.tolerations", pod("tolerations")...)
	o.template(".Values.topologySpreadConstraints", pod("topologySpreadConstraints")...)
	for _, field := range []string{"imagePullSecrets", "affinity", "priorityClassName"} {
		o.add(".Values."+field, pod(field)...)
	}
	// Ours win, because the selector and the caches' NetworkPolicies need them.
	for _, field := range [][2]string{{"labels", "podLabels"}, {"annotations", "podAnnotations"}} {
		path := []string{"spec", "template", "metadata", field[0]}
		o.template(fmt.Sprintf("merge (fromJson %#q) .Values.%s", o.json(path...), field[1]), path...)
	}
}

func splitImage(image string) (repository, tag, digest string) {
	repository, digest, _ = strings.Cut(image, "@")
	if colon := strings.LastIndexByte(repository, ':'); colon > strings.LastIndexByte(repository, '/') {
		return repository[:colon], repository[colon+1:], digest
	}
	return repository, "", digest
}
