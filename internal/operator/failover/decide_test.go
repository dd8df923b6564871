package failover_test

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/operator/failover"
)

// A cache is a record, and what its pods say. Member i has the ID "a"+i.
type cache struct {
	record  slots.Record
	pods    []failover.Pod
	history failover.History
	now     time.Time
	// partial and presumed are as in a Poll.
	partial, presumed bool
}

func idOf(ordinal int) slots.ID { return slots.ID(rune('a' + ordinal)) }

func addressOf(n int) netip.Addr { return netip.AddrFrom4([4]byte{192, 0, 2, byte(n + 1)}) }

func healthy(size int) *cache {
	c := &cache{now: time.Unix(1e9, 0)}
	var members []slots.Member
	for i := range size {
		members = append(members, slots.Member{Ordinal: i, ID: idOf(i)})
		says := &report.Slots{Membership: &report.Membership{ID: idOf(i), Leased: true, Routers: []netip.Addr{addressOf(100)}}}
		c.pods = append(c.pods, failover.Pod{Name: fmt.Sprint("pod-", i), Ordinal: i, Address: addressOf(i), Status: &report.Status{Slots: says}})
	}
	c.record, _ = slots.Record{Format: slots.Format, Identity: "cache", Epoch: 1}.Join(members...)
	c.record, _ = c.record.Balance(size)
	c.deliver()
	return c
}

func (c *cache) deliver() {
	for _, pod := range c.pods {
		if pod.Membership() != nil {
			pod.Status.Slots.SlotStatus = slots.SlotStatus{Identity: c.record.Identity, Epoch: c.record.Epoch, Serving: c.record.Owned(pod.Ordinal)}
		}
	}
}

func (c *cache) says(i int) *report.Membership { return c.pods[i].Membership() }

// deaf has one member stop hearing some others.
func (c *cache) deaf(i int, to ...int) {
	for _, other := range to {
		if other != i && c.says(i) != nil {
			c.says(i).Unheard = append(c.says(i).Unheard, idOf(other))
		}
	}
}

// cut parts two sides, both of which still answer the operator.
func (c *cache) cut(one, other []int) {
	for _, i := range one {
		c.deaf(i, other...)
	}
	for _, i := range other {
		c.deaf(i, one...)
	}
}

func (c *cache) kill(dead ...int) {
	for _, i := range dead {
		c.pods[i].Status = nil
	}
	for i := range c.pods {
		c.deaf(i, dead...)
	}
}

// poll decides once, a quarter of a second later, and stores the record.
func (c *cache) poll() failover.Plan {
	c.now = c.now.Add(250 * time.Millisecond)
	plan := c.history.Decide(c.record, failover.Poll{At: c.now, Pods: append([]failover.Pod(nil), c.pods...), Complete: !c.partial, Presumed: c.presumed})
	c.record = plan.Record
	return plan
}

// firstChange polls for up to a minute, and returns how long after the first poll the record changed.
func (c *cache) firstChange() (plan failover.Plan, after time.Duration) {
	plan = c.poll()
	for began := c.now; !plan.Changed && after < time.Minute; after = c.now.Sub(began) {
		plan = c.poll()
	}
	return plan, after
}

func causes(suspects []failover.Suspect) (text string) {
	for _, suspect := range suspects {
		text += fmt.Sprintf("%d:%s ", suspect.Ordinal, suspect.Cause)
	}
	return text
}

func TestWhoIsDroppedAndHowSoon(t *testing.T) {
	for name, test := range map[string]struct {
		size    int
		fault   func(*cache)
		dropped string
		after   time.Duration
	}{
		"nothing is wrong":                {3, func(*cache) {}, "", 0},
		"a node dies":                     {3, func(c *cache) { c.kill(1) }, "1:Unreachable ", 0},
		"one of two dies":                 {2, func(c *cache) { c.kill(0) }, "0:Unreachable ", 0},
		"two of five die":                 {5, func(c *cache) { c.kill(0, 3) }, "0:Unreachable 3:Unreachable ", 0},
		"most die":                        {3, func(c *cache) { c.kill(0, 1) }, "0:Unreachable 1:Unreachable ", 9 * time.Second},
		"all die":                         {3, func(c *cache) { c.kill(0, 1, 2) }, "", 0},
		"a sole member is silent":         {1, func(c *cache) { c.kill(0) }, "", 0},
		"only the operator has lost one":  {3, func(c *cache) { c.pods[1].Status = nil }, "", 0},
		"one link is broken":              {3, func(c *cache) { c.cut([]int{0}, []int{2}) }, "", 0},
		"one member still hears it":       {3, func(c *cache) { c.pods[2].Status = nil; c.deaf(0, 2) }, "", 0},
		"too few hear it for a lease":     {5, func(c *cache) { c.cut([]int{0}, []int{1, 2, 3}) }, "0:Unreachable ", time.Second},
		"one cannot call the others":      {3, func(c *cache) { c.deaf(0, 1, 2) }, "0:Unreachable ", time.Second},
		"the others cannot call one":      {3, func(c *cache) { c.deaf(1, 0); c.deaf(2, 0) }, "0:Unreachable ", time.Second},
		"the smaller side of a cut":       {5, func(c *cache) { c.cut([]int{0, 1}, []int{2, 3, 4}) }, "0:Unreachable 1:Unreachable ", time.Second},
		"the half with no router":         {2, func(c *cache) { c.cut([]int{0}, []int{1}); c.says(0).Routers = nil }, "0:Unreachable ", time.Second},
		"we see the half with no router":  {2, func(c *cache) { c.kill(0); c.says(1).Routers = nil }, "0:Unreachable ", 9 * time.Second},
		"memcached hangs":                 {3, func(c *cache) { c.says(2).Unwell = "hung" }, "2:Unresponsive ", 0},
		"every memcached hangs":           {2, func(c *cache) { c.says(0).Unwell, c.says(1).Unwell = "hung", "hung" }, "", 0},
		"the last survivor hangs":         {2, func(c *cache) { c.kill(0); c.says(1).Unwell = "hung" }, "0:Unreachable ", 0},
		"memcached restarts":              {3, func(c *cache) { c.says(0).Emptied = true }, "0:Restarted ", 0},
		"no router reaches one":           {3, func(c *cache) { c.says(1).Routers = nil }, "1:NoRouter ", 3 * time.Second},
		"no router reaches most":          {3, func(c *cache) { c.says(0).Routers, c.says(1).Routers = nil, nil }, "", 0},
		"the user asks for longer":        {3, func(c *cache) { c.record.SilenceSeconds = 9; c.deaf(0, 1, 2) }, "0:Unreachable ", 3 * time.Second},
		"one may still serve by format 1": {3, func(c *cache) { c.record.Permits = true; c.kill(1) }, "", 0},
		"a member has a later record":     {3, func(c *cache) { c.kill(1); c.pods[0].Status.Slots.Epoch++ }, "", 0},
		"a pod is unlisted, but is heard": {3, func(c *cache) { c.pods, c.presumed = c.pods[1:], true }, "", 0},
		"a relay restarts":                {3, func(c *cache) { c.says(0).ID = "new" }, "0:Ended ", 250 * time.Millisecond},
		"a sole relay restarts":           {1, func(c *cache) { c.says(0).ID = "new" }, "0:Ended ", 250 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			c := healthy(test.size)
			test.fault(c)

			plan, after := c.firstChange()

			assert.Equal(t, test.dropped, causes(plan.Dropped))
			if test.dropped != "" {
				assert.Equal(t, test.after, after)
			}
		})
	}
}

func TestAWaitStartsAgainWhenTheSuspectIsHeard(t *testing.T) {
	c := healthy(3)
	for range 10 {
		c.deaf(0, 1, 2)
		for range 3 {
			require.False(t, c.poll().Changed)
		}
		c.says(0).Unheard = nil
		require.True(t, c.poll().Settled)
	}
}

func TestAMinorityDropsAllThatItHasLostTogether(t *testing.T) {
	c := healthy(3)
	c.pods[1].Status = nil
	c.kill(0)
	c.poll()
	c.deaf(2, 1)

	plan, _ := c.firstChange()

	assert.Equal(t, "0:Unreachable 1:Unreachable ", causes(plan.Dropped))
}

func TestSlotsArePromotedOnlyWhenTheLeasesHaveEnded(t *testing.T) {
	c := healthy(3)
	c.kill(1)
	require.True(t, c.poll().Changed)
	require.False(t, c.poll().Changed, "the survivors lack the record")
	c.deliver()
	c.says(0).Granting = true
	require.False(t, c.poll().Changed, "one survivor's lease to the dead member still runs")
	c.says(0).Granting = false

	require.True(t, c.poll().Changed)

	assert.False(t, c.record.FailingOver())
	assert.Equal(t, slots.All(), c.record.Owned(0).Union(c.record.Owned(2)))
}

func TestWhenAnIDHasEnded(t *testing.T) {
	seeker := func(says report.Seeker) *report.Status { return &report.Status{Seeker: &says} }
	for name, test := range map[string]struct {
		// each is done before each poll.
		each  func(c *cache, n uint64)
		ended bool
	}{
		"no pod is left":          {func(c *cache, _ uint64) { c.pods = nil }, true},
		"the list may lack a pod": {func(c *cache, _ uint64) { c.pods, c.partial = nil, true }, false},
		"its successor may serve by format 1": {func(c *cache, _ uint64) {
			c.record.Permits, c.says(0).ID, c.pods[0].Status.Slots.Epoch = true, "new", c.record.Generation-1
		}, false},
		"its pod seeks":               {func(c *cache, _ uint64) { c.pods[0].Status = seeker(report.Seeker{}) }, true},
		"its pod receives":            {func(c *cache, _ uint64) { c.pods[0].Status = seeker(report.Seeker{Receiving: true}) }, false},
		"its pod changes every time":  {func(c *cache, n uint64) { c.pods[0].Status = seeker(report.Seeker{Generation: n}) }, false},
		"its successor is not listed": {func(c *cache, _ uint64) { c.pods[0].Status = seeker(report.Seeker{Successor: addressOf(7)}) }, false},
		"its pod says nothing of IDs": {func(c *cache, _ uint64) { c.pods[0].Status = &report.Status{} }, false},
		"another pod is silent": {func(c *cache, _ uint64) {
			c.pods = []failover.Pod{{Name: "old"}, {Name: "new", Status: seeker(report.Seeker{})}}
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			c := healthy(1)
			for n := range uint64(5) {
				test.each(c, n)
				c.poll()
			}

			assert.Equal(t, test.ended, !c.record.Names(idOf(0)))
		})
	}
}

func TestAnIDThatHasEndedConfirmsOnlyAfterItsLeases(t *testing.T) {
	c := healthy(3)
	c.kill(0, 1)
	c.firstChange()
	c.deliver()
	c.pods = c.pods[1:]

	plan, after := c.firstChange()

	assert.False(t, plan.Record.FailingOver())
	assert.Equal(t, 5750*time.Millisecond, after)
}

func TestAPodThatIsOnlyPresumedToHaveStoppedKeepsItsLease(t *testing.T) {
	for presumed, promoted := range map[bool]bool{false: true, true: false} {
		c := healthy(3)
		c.kill(0)
		c.pods, c.presumed = c.pods[1:], presumed
		plan, _ := c.firstChange()
		require.Len(t, plan.Dropped, 1)
		c.deliver()
		c.says(0).Granting = true

		plan, _ = c.firstChange()

		assert.Equal(t, promoted, plan.Changed, "presumed: %t", presumed)
	}
}

func TestMostMembersThatArePresumedToHaveStoppedConfirmAfterTheLongestLease(t *testing.T) {
	c := healthy(3)
	c.record.LongestSilenceSeconds = 6
	c.kill(0, 1)
	c.pods, c.presumed = c.pods[2:], true
	c.firstChange()
	c.deliver()

	plan, after := c.firstChange()

	assert.False(t, plan.Record.FailingOver())
	assert.Equal(t, 10750*time.Millisecond, after)
}
