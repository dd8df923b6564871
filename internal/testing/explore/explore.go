// Package explore visits every state that a model can reach. It goes breadth first, so that each story it tells is a shortest one.
package explore

import (
	"fmt"
	"slices"
	"strings"
)

// A Model has worlds of type W, which keys of type K tell apart, and steps of type S, which fmt prints.
type Model[W any, K comparable, S any] struct {
	Start W
	// Key is the same for two worlds only if they are.
	Key func(W) K
	// Steps calls visit with each world that one step leads to, and always in the same order.
	Steps func(w W, visit func(S, W))
	// Violation says what is wrong with a world, or is empty.
	Violation func(W) string
	// Goal, if set, must stay within reach of every world, by steps that are no Fault.
	Goal  func(W) bool
	Fault func(S) bool
	// Limit, if set, is the number of worlds at which the search fails.
	Limit int
}

// Stuck is the violation of a world from which the Goal is out of reach.
const Stuck = "the goal is out of reach"

// A Result has a Violation, and the Steps that lead to it, unless the model holds.
type Result struct {
	Worlds    int
	Violation string
	Steps     []string
}

// Story is empty if the model holds.
func (r Result) Story() string { return strings.Join(append(slices.Clone(r.Steps), r.Violation), "; ") }

// Same is the Key of a world that is comparable itself.
func Same[W comparable](w W) W { return w }

// A search numbers the worlds as it finds them.
type search[W any, K comparable, S any] struct {
	Model[W, K, S]
	numbers map[K]int32
	parents []int32
	// edges has the steps that are no Fault, and goals the worlds that meet the Goal.
	edges []edge
	goals []int32
}

type edge struct{ from, to int32 }

// Search stops at the first violation.
func (m Model[W, K, S]) Search() Result {
	s := search[W, K, S]{Model: m, numbers: map[K]int32{m.Key(m.Start): 0}, parents: []int32{0}}
	var at int32
	var found []W
	visit := func(step S, next W) {
		key := m.Key(next)
		number, known := s.numbers[key]
		if !known {
			number = int32(len(s.parents))
			s.numbers[key], s.parents, found = number, append(s.parents, at), append(found, next)
		}
		if m.Goal != nil && number != at && (m.Fault == nil || !m.Fault(step)) {
			s.edges = append(s.edges, edge{at, number})
		}
	}
	for level := []W{m.Start}; len(level) > 0; level, found = found, level[:0] {
		for _, w := range level {
			if violation := m.Violation(w); violation != "" {
				return s.result(at, violation)
			}
			if m.Limit > 0 && len(s.parents) > m.Limit {
				return Result{Worlds: len(s.parents), Violation: "there are too many worlds"}
			}
			if m.Goal != nil && m.Goal(w) {
				s.goals = append(s.goals, at)
			}
			m.Steps(w, visit)
			at++
		}
	}
	if stuck := s.firstStuck(); m.Goal != nil && stuck >= 0 {
		return s.result(int32(stuck), Stuck)
	}
	return Result{Worlds: len(s.parents)}
}

// firstStuck follows the edges back from the goals, and returns the first world that it has not come to, or -1.
func (s *search[W, K, S]) firstStuck() int {
	// The edges into a world form a list. Both slices hold one more than an edge's index.
	first, next := make([]int32, len(s.parents)), make([]int32, len(s.edges))
	for i, e := range s.edges {
		next[i], first[e.to] = first[e.to], int32(i+1)
	}
	reaches := make([]bool, len(s.parents))
	for _, goal := range s.goals {
		reaches[goal] = true
	}
	for queue := s.goals; len(queue) > 0; queue = queue[1:] {
		for i := first[queue[0]]; i > 0; i = next[i-1] {
			if from := s.edges[i-1].from; !reaches[from] {
				reaches[from], queue = true, append(queue, from)
			}
		}
	}
	return slices.Index(reaches, false)
}

// result takes the steps to a world again, since the search has kept only the number of each world's parent.
func (s *search[W, K, S]) result(last int32, violation string) Result {
	var path []int32
	for at := last; at > 0; at = s.parents[at] {
		path = append(path, at)
	}
	result, w := Result{Worlds: len(s.parents), Violation: violation}, s.Start
	for _, wanted := range slices.Backward(path) {
		taken := false
		s.Steps(w, func(step S, next W) {
			if !taken && s.numbers[s.Key(next)] == wanted {
				taken, w, result.Steps = true, next, append(result.Steps, fmt.Sprint(step))
			}
		})
	}
	return result
}
