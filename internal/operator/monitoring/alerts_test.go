package monitoring

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/version"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// caseFiles each have the router of the cache that they are about.
var caseFiles = map[string]*cachev1alpha1.Router{
	"alerts.yaml": nil, "traffic-alerts.yaml": nil,
	"router-alerts.yaml": {Enabled: true, Replicas: new(int32(2))}, "router-traffic-alerts.yaml": {Enabled: true, Replicas: new(int32(2)), Copies: 2},
}

func TestAlertsFireWhenTheyShouldAndNotOtherwise(t *testing.T) {
	for cases, router := range caseFiles {
		t.Run(cases, func(t *testing.T) {
			spec := prometheusRule(&cachev1alpha1.Memcached{
				ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "pages"},
				Spec:       cachev1alpha1.MemcachedSpec{Size: new(int32(2)), MaxConnections: 100, Monitoring: &cachev1alpha1.Monitoring{}, Router: router},
			}).Spec
			for _, rule := range spec.Groups[0].Rules {
				// The next test follows the links, so that no case has to repeat one.
				delete(rule.Annotations, "runbook_url")
			}
			rules, err := yaml.Marshal(spec)
			require.NoError(t, err)
			dir := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(dir, "rules.yaml"), rules, 0o600))
			require.NoError(t, os.WriteFile(filepath.Join(dir, cases), []byte(read(t, "testdata/"+cases)), 0o600))

			out, err := exec.CommandContext(t.Context(), "promtool", "test", "rules", filepath.Join(dir, cases)).CombinedOutput()
			require.NotErrorIs(t, err, exec.ErrNotFound, "use make test, or hack/deps/with-programs go test")
			assert.NoError(t, err, "%s", out)
		})
	}
}

func TestEveryAlertHasARunbookAndACaseThatFiresIt(t *testing.T) {
	var cases string
	for file := range caseFiles {
		cases += read(t, "testdata/"+file)
	}
	sections := map[string]string{}
	for _, section := range regexp.MustCompile(`(?m)^#+ `).Split(read(t, "../../../docs/troubleshooting.md"), -1) {
		heading, text, _ := strings.Cut(section, "\n")
		sections[version.Manual("troubleshooting.md#"+strings.ReplaceAll(strings.ToLower(heading), " ", "-"))] = text
	}
	every := prometheusRule(&cachev1alpha1.Memcached{Spec: cachev1alpha1.MemcachedSpec{Monitoring: &cachev1alpha1.Monitoring{}, Router: caseFiles["router-traffic-alerts.yaml"]}})
	for _, rule := range every.Spec.Groups[0].Rules {
		assert.Regexp(t, `\b`+rule.Alert+`\b`, sections[rule.Annotations["runbook_url"]], rule.Annotations["runbook_url"])
		assert.Regexp(t, `(?m)^\| .*\b`+rule.Alert+`\b`, read(t, "../../../docs/monitoring.md"))
		assert.Regexp(t, "alertname: "+rule.Alert+"\n +exp_alerts:", cases)
	}
}

func TestMembersThatAResizeHasYetToStartAreNotMissed(t *testing.T) {
	for reason, want := range map[string]string{cachev1alpha1.ReasonResizing: "2 - ", cachev1alpha1.ReasonWaitingForMembers: "5 - "} {
		rule := prometheusRule(&cachev1alpha1.Memcached{
			Spec:   cachev1alpha1.MemcachedSpec{Size: new(int32(5)), Monitoring: &cachev1alpha1.Monitoring{}},
			Status: cachev1alpha1.MemcachedStatus{Endpoints: []string{"a", "b"}, Conditions: []metav1.Condition{{Type: cachev1alpha1.ConditionReady, Reason: reason}}},
		})

		assert.Regexp(t, "^"+want, rule.Spec.Groups[0].Rules[0].Expr.String(), reason)
	}
}
