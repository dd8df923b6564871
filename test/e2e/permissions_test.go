//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/operator-framework/api/pkg/manifests"

	"example.com/memcached-operator/test/harness"
	"example.com/memcached-operator/test/harness/traffic"
)

// permission is one verb on one resource. The core group's name is empty.
type permission struct{ verb, group, resource string }

// unexercised are the CSV's permissions that a run may not show in the audit log, each with the reason that it is granted.
var unexercised = map[permission]string{
	{"patch", "", "events"}:              "leader election counts an Event that repeats",
	{"patch", "events.k8s.io", "events"}: "the recorder counts an Event that repeats",
	{"delete", "", "configmaps"}:         "never requested: where owner references are protected, admission checks it before a restored record is adopted",
	{"update", "cache.example.com", "memcacheds/finalizers"}: "never requested: where owner references are protected, " +
		"admission checks it before an object may block its cache's deletion",
}

// apiOutages end when the API server is ready again. Until then it forbids everything, as it has yet to read the roles.
// Only tests that run alone add to them.
var apiOutages []traffic.Span

func duringAPIOutage(at time.Time) bool {
	return slices.ContainsFunc(apiOutages, func(outage traffic.Span) bool { return at.After(outage.From) && at.Before(outage.To) })
}

// checkPermissions fails if the operator was forbidden anything since start.
// After a run of every test, it also fails if the CSV grants something that was not used.
func checkPermissions(start time.Time, everyTest bool) error {
	requests, err := harness.OperatorRequests()
	if err != nil {
		return err
	}
	var problems []error
	used, forbidden := map[permission]bool{}, map[permission]bool{}
	for _, request := range requests {
		asked := permission{request.Verb, request.ObjectRef.APIGroup, path.Join(request.ObjectRef.Resource, request.ObjectRef.Subresource)}
		if harness.Forbidden(request) && request.StageTimestamp.After(start) && !duringAPIOutage(request.RequestReceivedTimestamp.Time) && !forbidden[asked] {
			forbidden[asked] = true
			problems = append(problems, fmt.Errorf("the operator was forbidden to %s %s", request.Verb, request.RequestURI))
		}
		used[asked] = true
		// An apply that makes an object is logged as a patch, but needs the right to create too.
		if request.ResponseStatus != nil && request.ResponseStatus.Code == http.StatusCreated {
			used[permission{"create", asked.group, asked.resource}] = true
		}
	}
	if !everyTest {
		return errors.Join(problems...)
	}

	granted, err := grantedByCSV()
	if err != nil {
		return err
	}
	exercised := 0
	for _, p := range granted {
		switch {
		case used[p]:
			exercised++
		case unexercised[p] == "":
			problems = append(problems, fmt.Errorf("the CSV grants %q, which no test used: remove it, test it, or give its reason in `unexercised`", p))
		default:
			fmt.Printf("not used: %s %s: %s\n", p.verb, p.resource, unexercised[p])
		}
	}
	for p := range unexercised {
		if !slices.Contains(granted, p) {
			problems = append(problems, fmt.Errorf("the CSV does not grant %q: remove it from `unexercised`", p))
		}
	}
	fmt.Printf("The operator used %d of the CSV's %d permissions.\n", exercised, len(granted))
	return errors.Join(problems...)
}

func grantedByCSV() ([]permission, error) {
	bundle, err := manifests.GetBundleFromDir(filepath.Join(harness.Root, "bundle"))
	if err != nil {
		return nil, err
	}
	strategy := bundle.CSV.Spec.InstallStrategy.StrategySpec
	var granted []permission
	for _, grant := range slices.Concat(strategy.Permissions, strategy.ClusterPermissions) {
		for _, rule := range grant.Rules {
			for _, group := range rule.APIGroups {
				for _, resource := range rule.Resources {
					for _, verb := range rule.Verbs {
						if p := (permission{verb, group, resource}); !slices.Contains(granted, p) {
							granted = append(granted, p)
						}
					}
				}
			}
		}
	}
	return granted, nil
}
