package routed

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/testing/bubble"
)

func TestProbationDoublesToTenMinutesAndIsForgivenAfterAsLong(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		p := newProbation(t.TempDir(), 30*time.Second)
		failAfter := func(lasted time.Duration) int {
			p.begin()
			time.Sleep(lasted)
			p.end(true)
			return p.seconds()
		}
		assert.Zero(t, p.seconds(), "a new pod")

		for _, want := range []int{30, 60, 120, 240, 480, 600, 600} {
			assert.Equal(t, want, failAfter(time.Minute))
		}
		assert.Equal(t, 30, failAfter(11*time.Minute))
	})
}

func TestProbationStartsAgainWithAnyIllHealth(t *testing.T) {
	p := newProbation(t.TempDir(), 30*time.Second)
	p.begin()
	p.end(true)

	p.pass(29*time.Second, true)
	assert.Equal(t, 1, p.seconds())
	p.pass(0, false)
	assert.Equal(t, 30, p.seconds())
	p.pass(30*time.Second, true)
	assert.Zero(t, p.seconds())
}

func TestARestartCountsAsAFailureOnlyForAMember(t *testing.T) {
	dir := t.TempDir()
	restart := func(p *probation) *probation {
		p.save()
		return newProbation(dir, 30*time.Second)
	}
	p := restart(newProbation(dir, 30*time.Second))
	assert.Zero(t, p.seconds())
	assert.False(t, p.hasServed())

	p.begin()
	p = restart(p)
	assert.Equal(t, 30, p.seconds())
	assert.True(t, p.hasServed())
	p = restart(p)
	assert.Equal(t, 30, p.seconds())
	p.begin()
	assert.Equal(t, 60, restart(p).seconds())
}
