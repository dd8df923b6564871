package explore_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/testing/explore"
)

// counting has the numbers from 1 to 20, and no violation.
func counting() explore.Model[int, int, string] {
	return explore.Model[int, int, string]{
		Start: 1, Key: explore.Same[int], Violation: func(int) string { return "" },
		Steps: func(n int, visit func(string, int)) {
			visit("add", min(n+1, 20))
			visit("double", min(2*n, 20))
		},
	}
}

func TestASearchVisitsEachWorldOnce(t *testing.T) {
	result := counting().Search()

	assert.Equal(t, 20, result.Worlds)
	assert.Empty(t, result.Story())
}

func TestASearchTellsAShortestStory(t *testing.T) {
	m := counting()
	m.Violation = func(n int) string { return map[int]string{9: "it is nine"}[n] }

	assert.Equal(t, "add; double; double; add; it is nine", m.Search().Story())
}

func TestAGoalMustStayWithinReachWithoutFaults(t *testing.T) {
	m := counting()
	m.Goal = func(n int) bool { return n == 20 }
	assert.Empty(t, m.Search().Story())

	m.Goal = func(n int) bool { return n <= 3 }
	assert.Equal(t, "add; double; "+explore.Stuck, m.Search().Story())

	m.Goal, m.Fault = func(n int) bool { return n == 20 }, func(string) bool { return true }
	assert.Equal(t, explore.Stuck, m.Search().Story())
}

func TestASearchThatIsCutShortFails(t *testing.T) {
	m := counting()
	m.Limit = 10

	assert.Equal(t, "there are too many worlds", m.Search().Story())
}
