package resource

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
)

// A new template offers every running cache an update that replaces its pods, and any other change is written to all
// of them at the upgrade. If this fails, and the change is meant for caches without a router, put the new digest here.
func TestCachesWithoutARouterRenderTheSameObjects(t *testing.T) {
	for fields, want := range map[string]string{
		"": "b5586c16a6aa832b",
		warm + ", monitoring: {enabled: true}, networkPolicy: {mesh: IstioAmbient, clients: [{podSelector: {}}], scrapers: [{podSelector: {}}]}":   "24b553e347f96024",
		"tls: {secretName: tls, clientCASecretName: ca}, auth: {secretName: login}, service: {type: NodePort, annotations: {a: b}}":                "495587e09551835c",
		"extstore: {size: 1Gi}, nodeSelector: {a: b}, affinity: {podAffinity: {}}, tolerations: [{operator: Exists}], initContainers: [{name: i}]": "5e6117abc4a66f59",
	} {
		cache := cacheOf(t, "disruptionBudget: {enabled: true}, "+fields)
		text, err := json.Marshal([]runtime.Object{
			Deployment(cache, Member{Ordinal: 1, Template: new(Template(cache, Defaults{}))}), MemberService(cache, 1, false), PeersService(cache, 1),
			HeadlessService(cache), LeasesService(cache, true), Budget(cache, 2, 1), NetworkPolicy(cache, true, true),
		})
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprintf("%.8x", sha256.Sum256(text)), fields)
	}
}
