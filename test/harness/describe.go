package harness

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// describe logs what a person would look at after a failure.
func (e *Env) describe() {
	show := func(args ...string) {
		out, err := e.TryKubectl(args...)
		if err != nil {
			out = err.Error()
		}
		e.t.Logf("kubectl %s\n%s", strings.Join(args, " "), out)
	}
	show("get", "memcacheds", "--output", "yaml")
	show("get", "deployments,pods,services", "--output", "wide")
	show("events")

	var pods corev1.PodList
	if err := e.Client.List(context.Background(), &pods, client.InNamespace(e.Namespace)); err != nil {
		e.t.Log(err)
	}
	for _, pod := range pods.Items {
		show("logs", pod.Name, "--all-containers", "--prefix", "--ignore-errors", "--tail", "30")
	}

	logs, err := OperatorLogs()
	if err != nil {
		e.t.Log(err)
	}
	lines := slices.DeleteFunc(strings.Split(logs, "\n"), func(line string) bool { return !strings.Contains(line, e.Namespace) })
	e.t.Logf("the operator's last lines about this namespace\n%s", strings.Join(lines[max(0, len(lines)-30):], "\n"))
}
