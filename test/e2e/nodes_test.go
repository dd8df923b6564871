//go:build e2e

package e2e

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/memcached-operator/test/harness"
)

// cause runs a command of hack/cluster/ctl. Its result undoes that with another last word, as the end of the test does.
func cause(t *testing.T, e *harness.Env, command, undoneBy string) (undo func()) {
	words := strings.Fields(command)
	undo = sync.OnceFunc(func() { e.Run("hack/cluster/ctl", append(slices.Clone(words[:len(words)-1]), undoneBy)...) })
	t.Cleanup(undo)
	e.Run("hack/cluster/ctl", words...)
	return undo
}

// lasts lets a fault go on for some time.
func lasts(e *harness.Env, length time.Duration) {
	end := time.Now().Add(length)
	e.Eventually("the fault to have lasted", func(c *assert.CollectT) { assert.True(c, time.Now().After(end)) })
}

// only runs do while new pods can go to one node only.
func only(e *harness.Env, node string, do func()) {
	defer openNodes(e)
	openNodes(e, node)
	do()
}

// openNodes returns when the named nodes take new pods, and the others are cordoned. With no name, it cordons none.
func openNodes(e *harness.Env, names ...string) {
	e.Eventually("the nodes to be cordoned", func(c *assert.CollectT) {
		var nodes corev1.NodeList
		require.NoError(c, e.Client.List(context.Background(), &nodes))
		for _, node := range nodes.Items {
			cordoned := len(names) > 0 && !slices.Contains(names, node.Name)
			if node.Spec.Unschedulable != cordoned {
				patch := map[bool]string{true: `{"spec": {"unschedulable": true}}`, false: `{"spec": {"unschedulable": null}}`}[cordoned]
				assert.NoError(c, e.Client.Patch(context.Background(), node.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(patch))))
			}
			// The scheduler spreads pods by the taint, which follows a moment later.
			assert.Equal(c, cordoned, slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeUnschedulable }))
			if slices.Contains(names, node.Name) {
				assert.Empty(c, node.Spec.Taints, node.Name)
			}
		}
	})
}
