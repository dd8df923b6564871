package router

import (
	"errors"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/contract/vitals"
)

var errStuck = errors.New("an event loop is stuck")

// addRequests completes the frontend's report.
func (r *router) addRequests(report *vitals.Report) error {
	counts, ok := r.counts()
	if !ok {
		return errStuck
	}
	report.Members = map[int]stats.Requests{}
	for ordinal, member := range counts.Members {
		report.Members[ordinal] = member.Requests()
	}
	all := counts.All()
	for outcome := range stats.Outcomes {
		if outcome.Failed() {
			report.Errors[outcome.String()] = all.Ended(outcome)
		}
	}
	return nil
}
