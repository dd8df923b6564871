package routed_test

import (
	"context"
	"errors"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/timing"
	"example.com/memcached-operator/internal/dataplane/peer"
	"example.com/memcached-operator/internal/dataplane/stream"
	"example.com/memcached-operator/internal/operator/resize"
	"example.com/memcached-operator/internal/relay/transfer"
	"example.com/memcached-operator/internal/relay/warm"
	"example.com/memcached-operator/internal/router"
	"example.com/memcached-operator/internal/testing/await"
	"example.com/memcached-operator/internal/testing/cachetest"
)

func startUnderFormat1(t *testing.T, size int) *cachetest.Cache {
	c := cachetest.New(t, cachetest.Options{Silence: longSilence})
	c.Configure(func(s *resize.State) { s.Legacy = true })
	c.Resize(size)
	require.Equal(t, slots.FormatOfPermits, c.Record().Format)
	return c
}

func TestTheMigrationLosesNothingAndFreesTheCacheOfDNS(t *testing.T) {
	t.Parallel()
	c := keepBusy(startUnderFormat1(t, 3), light)
	identity := c.Record().Identity

	assert.Equal(t, report.Warm, c.Replace(1).Outcome)
	c.Configure(func(s *resize.State) { s.Legacy = false })
	c.AwaitSettled()
	// The clocks are about to jump. That ends the first leases from other members, which were granted before the record had its silence.
	await.Condition(t, "the record to have its silence", func() bool { return c.Record().Silence() == longSilence && c.Settled() })
	for renewed := time.Now().Add(4 * timing.Renewal); time.Now().Before(renewed); {
		c.load.GoOn(20)
	}
	c.AnswerDNS(errors.New("no such host"))
	for _, p := range c.Pods() {
		p.Withdrawn.Store(true)
		p.Skip(c.Timing.Lease)
	}
	c.load.GoOn(200)

	assert.Equal(t, slots.Format, c.Record().Format)
	assert.Equal(t, identity, c.Record().Identity)
	c.load.Check(false)
	assert.Zero(t, c.load.Failures.Load())
	assert.Equal(t, quietKeys, c.client().Kept("quiet", quietKeys, "v"))
}

func TestUntilThePermitsEndAMemberNeedsBothLeases(t *testing.T) {
	t.Parallel()
	c := startUnderFormat1(t, 2)
	c.StopOperator()
	upgraded, ok := c.Record().Upgrade(
		slots.Member{Ordinal: 0, ID: c.Member(0).ID(), Address: c.Member(0).IP}, slots.Member{Ordinal: 1, ID: c.Member(1).ID(), Address: c.Member(1).IP})
	require.True(t, ok)
	told, untold := c.Member(0), c.Member(1)

	told.Post(report.RecordPath, c.Seal(upgraded, told.Report().Slots.Challenge))
	await.Condition(t, "the other member to get the record, and a lease", func() bool { return untold.Report().Slots.Membership.Leased })
	untold.LapseLease()

	await.Condition(t, "the lease from the other member to be renewed", func() bool { return untold.Report().Slots.Membership.Leased })
	assert.Contains(t, untold.Report().Refusing, "DNS")
}

// released is the warm.Keeper of a stand-in for a routed relay of release 0.2.0: it tells
// of no Part, and gives its Assignment before the copy and no state with the grant.
type released struct {
	warm.Keeper
	assignment warm.Assignment
}

func (released) Part() *warm.Part  { return nil }
func (released) NeedsPermit() bool { return true }
func (released) Busy() bool        { return false }
func (released) Changed()          {}
func (released) Emptied()          {}

func (released) Seek(ctx context.Context, s *warm.Seeker) {
	s.Assume()
	<-ctx.Done()
}

func (r released) HandOver(netip.Addr, transfer.Request) (warm.Transfer, bool) {
	return warm.Transfer{Assignment: r.assignment, End: func() {}, Surrender: func(retire func() error) ([]byte, error) { return nil, retire() }}, true
}

// lonePod is a warm.Directory that lists no pod, and renews every lease.
type lonePod struct{}

func (lonePod) Pods(context.Context) ([]netip.AddrPort, error) { return nil, nil }
func (lonePod) Leased(context.Context) (bool, error)           { return true, nil }
func (lonePod) Removed(context.Context) bool                   { return true }

func TestANewRelayTakesOverFromAReleasedOneAndMigrates(t *testing.T) {
	t.Parallel()
	c := cachetest.New(t, cachetest.Options{})
	record, _ := slots.Record{Format: slots.FormatOfPermits, Identity: "released", Epoch: 1}.Balance(1)
	old := c.CreatePod(0)
	host, keeper := c.Network.Host(old.IP), released{assignment: warm.Assignment{Record: record, Serving: slots.All()}}
	relay, err := warm.New(warm.Config{
		Listener: host.Listen(cachetest.HandoverPort), Self: netip.AddrPortFrom(old.IP, cachetest.HandoverPort), Directory: lonePod{}, Dial: host.Dial,
		KeyFile: c.KeyFile, MemberID: c.MemberID(0), SpoolDir: old.Spool, GracePeriod: time.Hour, Timing: c.Timing, Keeper: keeper,
	}, old.Server.Dial, c.Logger("released"))
	require.NoError(t, err)
	go relay.Run(t.Context())
	await.Condition(t, "the released relay to serve", relay.Serves)
	old.Memcached.Client().Fill("k", 100, "v")

	next := c.AddPod(0)
	assert.Equal(t, slots.All(), next.AwaitOutcome(report.Warm).Slots.Serving)
	client := c.StartRouter(router.Config{}).Client()
	assert.Equal(t, 100, client.Kept("k", 100, "v"), "with no word from the operator")

	old.Exited.Store(true)
	c.Unlist(old)
	c.Configure(func(s *resize.State) { s.Record, s.Lost, s.Size = record, "", 1 })
	c.AwaitSettled()
	assert.Equal(t, slots.Format, c.Record().Format)
	assert.Equal(t, 100, client.Kept("k", 100, "v"))
}

func TestAReleasedRelayIsHandedFormat1Only(t *testing.T) {
	t.Parallel()
	type answer struct {
		Accepted bool            `json:"accepted"`
		Share    warm.Assignment `json:"share"`
	}
	takeOver := func(c *cachetest.Cache) answer {
		self := netip.MustParseAddrPort("192.0.2.99:11212")
		client, err := peer.NewClient(self, c.KeyFile, c.MemberID(0), c.Dial, await.Timeout, c.Logger("released"))
		require.NoError(t, err)
		call := peer.Protocol[transfer.Request, answer]("take-over")
		conn, got, err := call.Call(t.Context(), client, netip.AddrPortFrom(c.Member(0).IP, cachetest.HandoverPort), transfer.Request{CopyVersion: 1})
		require.NoError(t, err)
		stream.Abort(conn)
		return got
	}
	before, after := startUnderFormat1(t, 1), cachetest.Start(t, 1, cachetest.Options{})

	assert.Equal(t, answer{true, warm.Assignment{Record: before.Record(), Serving: slots.All()}}, takeOver(before))
	assert.Zero(t, takeOver(after))
}
