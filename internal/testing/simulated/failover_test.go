package simulated_test

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	planner "example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/relay/step"
	"example.com/memcached-operator/internal/testing/bubble"
	"example.com/memcached-operator/internal/testing/cachetest"
	"example.com/memcached-operator/internal/testing/faultnet"
	"example.com/memcached-operator/internal/testing/memcachedtest"
)

// resting is how many keys a script stores first, and never changes.
const resting = 60

// script runs a routed cache through steps of the test's own, and checks its history.
func script(t *testing.T, size int, steps func(*testing.T, *run)) {
	t.Parallel()
	bubble.Test(t, func(t *testing.T) {
		r := start(t, cachetest.Routed, schedule{size: size, latency: time.Millisecond}, 1)
		client := r.client()
		for i := range resting {
			client.Set(fmt.Sprint("resting-", i), "v")
		}
		steps(t, r)
		r.awaitServing()
		r.finish(false)
	})
}

func (r *run) client() *memcachedtest.Client {
	return memcachedtest.NewClient(r.t, r.routers[routerIPs[0].String()].dial())
}

func (r *run) kept() (kept int) {
	client := r.client()
	for i := range resting {
		if client.Get(fmt.Sprint("resting-", i)) == "v" {
			kept++
		}
	}
	return kept
}

func restingIn(some slots.Set) (n int) {
	for i := range resting {
		if some.Has(slots.Of(fmt.Append(nil, "resting-", i))) {
			n++
		}
	}
	return n
}

func (r *run) served() slots.Set { return r.routers[routerIPs[0].String()].Table().Served }

func TestEveryKeyIsWritableWithinTenSecondsOfAnOutage(t *testing.T) {
	t.Parallel()
	for _, size := range []int{2, 3} {
		for _, outage := range outages {
			t.Run(fmt.Sprint(size, " members/", outage), func(t *testing.T) {
				script(t, size, func(t *testing.T, r *run) {
					victim := r.Member(0)
					id, others := victim.ID(), slots.All().Minus(r.Record().Owned(0))
					witnesses := r.witnesses()
					for _, w := range witnesses {
						w.write()
					}

					mend := r.inject(outage, victim)
					began := time.Now()
					for record := r.Record(); record.Names(id) || record.FailingOver() || r.served() != slots.All(); record = r.Record() {
						require.Less(t, time.Since(began), 10*time.Second)
						require.Equal(t, others, r.served().Intersect(others), "the other members serve throughout")
						time.Sleep(50 * time.Millisecond)
					}
					t.Log("writes were away for", time.Since(began))
					for _, w := range witnesses {
						w.dialled, w.conn = -1, nil
						w.write()
					}
					mend()
					r.awaitServing()

					for _, w := range witnesses {
						assert.Equal(t, "VALUE", w.read(), "the slots move back warm")
					}
					assert.Len(t, r.Dropped(), 1)
					assert.Equal(t, restingIn(others), r.kept())
					assert.Contains(t, r.Member(1).Metrics(), "memcached_relay_failovers_total 1\n")
				})
			})
		}
	}
}

func TestAMoveWhoseOtherEndHasDiedHoldsNoWritesUp(t *testing.T) {
	t.Parallel()
	for name, ordinal := range map[string]int{"source": 0, "target": 2} {
		t.Run(name, func(t *testing.T) {
			script(t, 2, func(t *testing.T, r *run) {
				struck := make(chan func(), 1)
				var once sync.Once
				r.At(step.PausingRouters, func(source *cachetest.Pod) {
					if source.Ordinal == 0 {
						once.Do(func() { struck <- r.inject(losePower, r.Member(ordinal)) })
					}
				})
				r.SetSize(3)
				mend, began := <-struck, time.Now()

				r.await("every slot to be served", func() bool { return !r.Record().Has(ordinal) && r.served() == slots.All() })

				assert.Less(t, time.Since(began), 8*time.Second)
				mend()
			})
		})
	}
}

func TestAPauseShorterThanTheSilenceCostsNothing(t *testing.T) {
	script(t, 3, func(t *testing.T, r *run) {
		for _, p := range r.Pods() {
			thaw := r.inject(freeze, p)
			time.Sleep(timing.Silence - time.Second)
			thaw()
			time.Sleep(time.Second)
		}

		r.awaitServing()
		assert.Empty(t, r.Dropped())
		assert.Equal(t, resting, r.kept())
	})
}

func TestALongerSilenceOutlastsALongerPause(t *testing.T) {
	script(t, 3, func(t *testing.T, r *run) {
		r.Configure(func(s *planner.State) { s.SilenceSeconds = 12 })
		time.Sleep(time.Second)

		thaw := r.inject(freeze, r.Member(0))
		time.Sleep(10 * time.Second)
		thaw()

		r.awaitServing()
		assert.Empty(t, r.Dropped())
		assert.Equal(t, resting, r.kept())
	})
}

func TestMembersThatAreAllPausedAccuseNobody(t *testing.T) {
	script(t, 3, func(t *testing.T, r *run) {
		var thaws []func()
		for _, p := range r.Pods() {
			thaws = append(thaws, p.Freeze(0))
		}
		time.Sleep(4 * timing.Silence)
		assert.True(t, r.served().Empty())
		for _, thaw := range thaws {
			thaw()
		}

		r.awaitServing()
		assert.Empty(t, r.Dropped())
		assert.Equal(t, resting, r.kept())
	})
}

func TestConnectionsThatAFirewallHasForgottenCostNoMember(t *testing.T) {
	script(t, 3, func(t *testing.T, r *run) {
		r.Network.Drop(cachetest.BetweenPods)

		for range 100 {
			time.Sleep(100 * time.Millisecond)
			require.Equal(t, slots.All(), r.served())
		}
		assert.Empty(t, r.Dropped())
	})
}

func TestWithNoOperatorAMajorityServesOnAndAMinorityWaits(t *testing.T) {
	t.Parallel()
	for size, serving := range map[int]int{2: 0, 3: 2} {
		t.Run(fmt.Sprint(size, " members"), func(t *testing.T) {
			script(t, size, func(t *testing.T, r *run) {
				startOperator := r.StopOperator()

				heal := r.Network.Cut(both(faultnet.Around(r.Member(0).IP), cachetest.BetweenPods))
				time.Sleep(10 * time.Second)
				assert.InDelta(t, slots.Count*serving/size, r.served().Len(), 1)
				assert.Contains(t, r.Member(0).Report().Refusing, "does not reach most of the members")
				heal()
				r.awaitServing()
				startOperator()

				assert.Equal(t, resting, r.kept(), "a lapse costs no item")
			})
		})
	}
}

func TestAHealthyCacheServesAndHandsOverWithDNSOrTheOperatorDown(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(*run) (mend func()){
		"DNS":          func(r *run) func() { return r.AnswerDNS(errors.New("connection refused")) },
		"the operator": func(r *run) func() { return r.StopOperator() },
	} {
		t.Run(name, func(t *testing.T) {
			script(t, 3, func(t *testing.T, r *run) {
				mend := fail(r)
				time.Sleep(timing.Lease + time.Second)

				for ordinal := range 3 {
					old := r.Member(ordinal)
					id, next := old.ID(), r.addPod(ordinal)
					r.await("the new pod to be ready", next.Ready)
					r.removePod(old)
					assert.Equal(t, report.Warm, next.Report().Outcome)
					assert.Equal(t, id, next.ID())
				}

				assert.Equal(t, resting, r.kept())
				assert.Zero(t, r.load.Failures.Load())
				mend()
			})
		})
	}
}

func TestANewPodThatHearsOfNoPredecessorGetsNoPodDeleted(t *testing.T) {
	script(t, 2, func(t *testing.T, r *run) {
		old, startOperator := r.Member(0), r.StopOperator()
		r.AnswerDNS(errors.New("connection refused"))

		next := r.addPod(0)
		time.Sleep(2 * r.Timing.Stuck)
		assert.False(t, next.Ready())
		assert.NotEmpty(t, next.ID())
		startOperator()

		r.await("the new pod to be ready", next.Ready)
		assert.Equal(t, report.Warm, next.Report().Outcome, "it gives its own ID up for its predecessor's")
		r.removePod(old)
		assert.Equal(t, resting, r.kept())
	})
}

func TestAMemberThatTheOperatorCannotReachLearnsOfAFailoverFromTheOthers(t *testing.T) {
	script(t, 5, func(t *testing.T, r *run) {
		unreached := r.Member(4)
		heal := r.Network.Cut(func(from, to netip.AddrPort) bool {
			return faultnet.Around(unreached.IP)(from, to) && !withinCache(from, to)
		})

		mend := r.inject(losePower, r.Member(0))
		time.Sleep(10 * time.Second)

		assert.Equal(t, slots.All(), r.served())
		assert.Len(t, r.Dropped(), 1)
		heal()
		mend()
	})
}

func TestAMemberThatComesAndGoesDoesNotMakeSlotsFlap(t *testing.T) {
	script(t, 3, func(t *testing.T, r *run) {
		victim := r.Member(0)
		cut := func() {
			heal := victim.Partition()
			time.Sleep(8 * time.Second)
			heal()
		}
		awayFor := func() time.Duration {
			began := time.Now()
			r.await("the member to join again", func() bool { return r.Record().Has(0) })
			defer r.awaitServing()
			return time.Since(began)
		}

		for range 3 {
			cut()
			time.Sleep(probation / 2)
			assert.True(t, victim.Ready(), "a pod on probation holds no rollout up")
			assert.False(t, r.Record().Has(0))
		}
		cut()
		assert.InDelta(t, probation, awayFor(), float64(2*time.Second))
		assert.Len(t, r.Dropped(), 1)

		cut()
		assert.InDelta(t, 2*probation, awayFor(), float64(2*time.Second))
	})
}

// While two such pods are members, the first two have no majority. So they must not join again and again.
func TestNewPodsThatReachNoMemberCostTheOthersTheirLeasesOnlyOnce(t *testing.T) {
	script(t, 2, func(t *testing.T, r *run) {
		old := []netip.Addr{r.Member(0).IP, r.Member(1).IP}
		heal := r.Network.Cut(func(from, to netip.AddrPort) bool {
			return cachetest.BetweenPods(from, to) && slices.Contains(old, from.Addr()) != slices.Contains(old, to.Addr())
		})
		r.addPod(2)
		r.addPod(3)
		r.Want(4)
		r.await("the new pods to be dropped", func() bool { return len(r.Dropped()) == 2 })

		time.Sleep(3 * probation)
		assert.Len(t, r.Dropped(), 2)
		assert.Equal(t, resting, r.kept())

		heal()
		r.await("the new pods to join", func() bool { return len(r.Record().Members) == 4 })
	})
}

func TestADeletedPodThatComesBackTakesNothingFromItsReplacement(t *testing.T) {
	script(t, 3, func(t *testing.T, r *run) {
		old := r.Member(0)
		heal := old.Partition()
		r.Unlist(old)
		next := r.addPod(0)
		r.await("the replacement to join", func() bool { return r.Record().Names(next.ID()) })

		heal()
		time.Sleep(2 * probation)

		assert.True(t, r.Record().Names(next.ID()))
		r.removePod(old)
	})
}

func TestTheDoorbellIsQuietUntilAMemberIsUnheard(t *testing.T) {
	script(t, 3, func(t *testing.T, r *run) {
		startOperator := r.StopOperator()
		time.Sleep(time.Second)
		client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: r.Dial}}
		response, err := client.Get("http://" + r.Member(1).HostPort.String() + report.WatchPath)
		require.NoError(t, err)
		defer response.Body.Close()
		lines := bufio.NewScanner(response.Body)

		require.True(t, lines.Scan())
		assert.Empty(t, lines.Text(), "a heartbeat")
		assert.Equal(t, routerIPs, r.Member(1).Report().Slots.Membership.Routers)
		id, began := r.Member(0).ID(), time.Now()
		heal := r.Member(0).Island(routerIPs[1])
		require.True(t, lines.Scan())
		assert.NotEmpty(t, lines.Text())
		assert.InDelta(t, timing.Silence, time.Since(began), float64(2*timing.Renewal))

		time.Sleep(2 * timing.Renewal)
		says := r.Member(1).Report().Slots.Membership
		assert.Equal(t, []slots.ID{id}, says.Unheard)
		assert.Equal(t, routerIPs[:1], says.Routers)
		heal()
		startOperator()
	})
}
