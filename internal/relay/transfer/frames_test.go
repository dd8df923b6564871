package transfer

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/memcached-operator/internal/relay/memcached"
)

// A tape is a connection that reads back what was written to it.
type tape struct {
	net.Conn
	data *bytes.Buffer
}

func (t tape) Read(into []byte) (int, error)  { return t.data.Read(into) }
func (t tape) Write(data []byte) (int, error) { return t.data.Write(data) }
func (tape) SetReadDeadline(time.Time) error  { return nil }
func (tape) SetWriteDeadline(time.Time) error { return nil }

var began = time.Unix(1_800_000_000, 0)

func channelOn(data *bytes.Buffer) *channel { return newChannel(tape{data: data}, began, time.Second) }

// A wholeItem is an Item whose value has been read.
type wholeItem struct {
	key, value string
	encoded    bool
	flags      uint64
	expires    time.Time
}

func (i wholeItem) put(c *channel) {
	c.putItem(&memcached.Item{
		Key: []byte(i.key), Encoded: i.encoded, Flags: i.flags, Expires: i.expires,
		Value: io.LimitedReader{R: strings.NewReader(i.value), N: int64(len(i.value))},
	})
}

func takeItem(c *channel) (_ wholeItem, ok bool) {
	if c.frame() != frameItem {
		return wholeItem{}, false
	}
	var item memcached.Item
	c.item(&item)
	var value bytes.Buffer
	ok = c.err == nil && item.WriteValue(&value) == nil
	return wholeItem{string(item.Key), value.String(), item.Encoded, item.Flags, item.Expires}, ok
}

func randomItem(random *rand.Rand) wholeItem {
	text := func(length int) string {
		data := make([]byte, length)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		return string(data)
	}
	item := wholeItem{
		key: text(1 + random.IntN(250)), value: text(random.IntN(1 << random.IntN(18))),
		encoded: random.IntN(2) == 0, flags: random.Uint64() >> random.IntN(65),
	}
	if random.IntN(2) == 0 {
		item.expires = began.Add(time.Duration(1+random.Int64N(1<<random.IntN(41))) * time.Millisecond)
	}
	return item
}

func TestItemsArriveAsTheyWereSent(t *testing.T) {
	for seed := range uint64(20) {
		random, c := rand.New(rand.NewPCG(seed, 0)), channelOn(new(bytes.Buffer))
		var sent []wholeItem
		for range 30 {
			sent = append(sent, randomItem(random))
			sent[len(sent)-1].put(c)
		}
		require.NoError(t, c.flush())

		for _, want := range sent {
			got, ok := takeItem(c)
			require.True(t, ok, "seed %d", seed)
			require.Equal(t, want, got, "seed %d", seed)
		}
	}
}

func encode(t testing.TB, item wholeItem) *bytes.Buffer {
	data := new(bytes.Buffer)
	c := channelOn(data)
	item.put(c)
	require.NoError(t, c.flush())
	return data
}

func TestAnItemThatIsCutShortAnywhereIsAnError(t *testing.T) {
	whole := encode(t, wholeItem{key: "key", value: "value", flags: 1 << 31, expires: began.Add(time.Hour)}).Bytes()
	for length := range whole {
		_, ok := takeItem(channelOn(bytes.NewBuffer(whole[:length])))
		assert.False(t, ok, "%d of %d bytes", length, len(whole))
	}
}

func TestAnItemThatExpiredAsTheCopyBeganDoesNotLastForEver(t *testing.T) {
	for _, expires := range []time.Time{began, began.Add(-time.Hour)} {
		got, _ := takeItem(channelOn(encode(t, wholeItem{key: "key", expires: expires})))
		assert.Equal(t, began.Add(time.Millisecond), got.expires)
	}
}

// Relays of 0.2.0 send and expect these bytes. A change needs a new Version, and makes an upgrade cold.
func TestFramesHaveTheBytesOfVersion1(t *testing.T) {
	data := new(bytes.Buffer)
	c := channelOn(data)

	c.put(frameListed, 300)
	wholeItem{key: "key", value: "value", encoded: true, flags: 64, expires: began.Add(time.Minute)}.put(c)
	c.put(frameRead)
	wholeItem{key: "k"}.put(c)
	c.put(frameCopied, bit(true))
	c.putString(frameDelete, []byte("gone"))
	c.put(frameFlush, int64(time.Second))
	c.put(frameSync)
	c.put(frameHeartbeat)
	c.put(frameGrant, int64(time.Millisecond))
	c.putString(frameAbort, bytes.Repeat([]byte("e"), 300))

	require.NoError(t, c.flush())
	assert.Equal(t, 1, Version)
	assert.Equal(t, strings.Join([]string{
		"L\xd8\x04", "I\x06key\x02\x80\x01\xc0\xa9\x07\x0avalue", "R", "I\x02k\x00\x00\x00\x00", "C\x02", "D\x08gone",
		"F\x80\xa8\xd6\xb9\x07", "S", "H", "G\x80\x89\x7a", "X\xfe\x03" + strings.Repeat("e", 255),
	}, ""), data.String())
}

func FuzzAnItemThatIsAcceptedSurvivesAnotherCopy(f *testing.F) {
	f.Add(encode(f, wholeItem{key: "key", value: "value", encoded: true, flags: 7, expires: began.Add(time.Hour)}).Bytes())
	f.Add([]byte("I\x01"))
	f.Add([]byte("I\x80\x04"))
	f.Add([]byte("I\x02k\x00\x00\x00\xfe\xff\xff\xff\xff\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, ok := takeItem(channelOn(bytes.NewBuffer(data)))
		if !ok {
			return
		}
		second, ok := takeItem(channelOn(encode(t, first)))
		require.True(t, ok)
		if !first.expires.IsZero() && first.expires.Sub(began) >= time.Millisecond {
			require.WithinDuration(t, first.expires, second.expires, time.Millisecond)
		}
		require.Equal(t, first.expires.IsZero(), second.expires.IsZero())
		second.expires = first.expires
		require.Equal(t, first, second)
	})
}
