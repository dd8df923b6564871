package manager

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
)

// pageSize keeps a page of pods to a few mebibytes.
const pageSize = 200

type informerMaker = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

// pagedInformers make each object small as its page arrives. Where the API server cannot stream a list, an ordinary
// informer first holds every object whole, and a restart then takes twice the memory that the operator otherwise needs.
func pagedInformers(transform toolscache.TransformFunc) informerMaker {
	return func(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		whole := toolscache.ToListerWatcherWithContext(source)
		return toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
			WatchFuncWithContext: whole.WatchWithContext,
			// The informer's options are left out, since the API server ignores the limit of a list that may be stale.
			ListWithContextFunc: func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
				return listInPages(ctx, whole.ListWithContext, transform)
			},
		}, kind, resync, indexers)
	}
}

func listInPages(ctx context.Context, list pager.ListPageFunc, transform toolscache.TransformFunc) (runtime.Object, error) {
	all := &metainternalversion.List{}
	for options := (metav1.ListOptions{Limit: pageSize}); ; {
		page, err := list(ctx, options)
		if err != nil {
			return nil, err
		}
		err = meta.EachListItemWithAlloc(page, func(item runtime.Object) error {
			small, err := transform(item)
			if err == nil {
				all.Items = append(all.Items, small.(runtime.Object))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		head, err := meta.ListAccessor(page)
		if err != nil {
			return nil, err
		}
		all.ResourceVersion, options.Continue = head.GetResourceVersion(), head.GetContinue()
		if options.Continue == "" {
			return all, nil
		}
	}
}
