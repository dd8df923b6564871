//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/test/harness"
	"example.com/memcached-operator/test/harness/traffic"
)

const bareMemcached = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: memcached}
spec:
  selector: {matchLabels: {app: memcached}}
  template:
    metadata: {labels: {app: memcached}}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 11211, seccompProfile: {type: RuntimeDefault}}
      containers:
      - name: memcached
        image: ` + harness.OtherMemcachedImage + `
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: v1
kind: Service
metadata: {name: memcached}
spec:
  selector: {app: memcached}
  ports: [{port: 11211}]
`

var commandsInMarkdown = regexp.MustCompile("(?ms)^```sh\n(.*?)^```")

func TestApplicationMovesInByFollowingTheManual(t *testing.T) {
	e := harness.New(t)
	page, err := os.ReadFile(filepath.Join(harness.Root, "docs", "moving-in.md"))
	require.NoError(t, err)
	steps := commandsInMarkdown.FindAllStringSubmatch(string(page), -1)
	require.Len(t, steps, 3)
	follow := func(step []string) {
		e.Run("sh", "-ec", strings.ReplaceAll(step[1], "kubectl ", "kubectl --namespace "+e.Namespace+" "))
	}
	require.NoError(t, e.Apply(bareMemcached))
	application := e.ClientPod().Start(harness.CacheClient, "traffic-moving", "memcached:11211")
	require.Equal(t, "started", application.Line())

	require.NoError(t, e.Apply(string(cacheInMarkdown.FindSubmatch(page)[1])))
	follow(steps[0])

	var secret corev1.Secret
	e.Get("cache-binding", &secret)
	binding := map[string]string{}
	for key, value := range secret.Data {
		binding[key] = string(value)
	}
	switchClients := func(percent int) {
		keys, err := json.Marshal(binding)
		require.NoError(t, err)
		application.Send(`{"Percent": ` + strconv.Itoa(percent) + `, "Binding": ` + string(keys) + "}")
		require.Equal(t, "moved", application.Line())
	}
	switchClients(50)
	// The word comes too soon, while half of the requests still go to the source.
	e.UpdateCache("cache", func(c *cachev1alpha1.Memcached) { c.Spec.MoveIn.Switched = true })
	e.WaitCondition("cache", cachev1alpha1.ConditionMovedIn, metav1.ConditionFalse, "another client still writes")
	switchClients(100)

	follow(steps[1])
	assert.Equal(t, cachev1alpha1.ReasonMoved, e.WaitCondition("cache", cachev1alpha1.ConditionMovedIn, metav1.ConditionTrue).Reason)
	pods := e.PodNames("cache")
	follow(steps[2])
	e.Kubectl("wait", "pods", "--selector", "app=memcached", "--for", "delete", "--timeout", "2m")
	cache := e.WaitReady("cache")

	var report traffic.Report
	require.NoError(t, json.Unmarshal([]byte(strings.Join(application.Stop(), "")), &report))
	t.Logf("kept %+v resting and %+v busy keys, hit rate %.2f%% of %d reads, %d errors", report.Resting, report.Busy, 100*report.HitRate(), report.Reads, report.Errors)
	assert.Empty(t, report.Wrong)
	assert.Empty(t, report.Failures)
	assert.GreaterOrEqual(t, report.Resting.Share(), 0.999)
	assert.GreaterOrEqual(t, report.Busy.Share(), 0.999)
	assert.EqualValues(t, 2, cache.Status.Router.Copies)
	assert.Equal(t, pods, e.PodNames("cache"))
}
