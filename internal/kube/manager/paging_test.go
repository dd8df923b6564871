package manager

import (
	"context"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

// The source stands for an API server that cannot stream a list, and sees how many objects the informer holds whole.
func TestAnInformerHoldsOnlyOnePageWhole(t *testing.T) {
	const pods = 2*pageSize + 1
	whole, mostWhole, watchedFrom := 0, 0, make(chan string, 1)
	source := &toolscache.ListWatch{
		ListWithContextFunc: func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
			assert.Empty(t, options.ResourceVersion)
			page := &corev1.PodList{ListMeta: metav1.ListMeta{ResourceVersion: "7"}}
			next, _ := strconv.Atoi(options.Continue)
			for ; next < pods && len(page.Items) < int(options.Limit); next++ {
				page.Items = append(page.Items, corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(next)}, Spec: corev1.PodSpec{Hostname: "large"}})
			}
			if next < pods {
				page.Continue = strconv.Itoa(next)
			}
			whole += len(page.Items)
			mostWhole = max(mostWhole, whole)
			return page, nil
		},
		WatchFuncWithContext: func(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
			if options.SendInitialEvents != nil {
				return nil, assert.AnError
			}
			watchedFrom <- options.ResourceVersion
			return watch.NewFake(), nil
		},
	}
	informer := pagedInformers(func(item any) (any, error) {
		item.(*corev1.Pod).Spec = corev1.PodSpec{}
		whole--
		return item, nil
	})(source, &corev1.Pod{}, 0, toolscache.Indexers{})

	go informer.RunWithContext(t.Context())

	require.True(t, toolscache.WaitForCacheSync(t.Context().Done(), informer.HasSynced))
	assert.Equal(t, "7", <-watchedFrom)
	assert.Len(t, informer.GetStore().List(), pods)
	assert.Equal(t, pageSize, mostWhole)
}
