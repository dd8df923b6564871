package frontend

import (
	"log/slog"
	"net/netip"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/testing/bubble"
)

type logged struct {
	mu   sync.Mutex // mu guards text.
	text strings.Builder
}

func (l *logged) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func TestAFloodIsLoggedEachTenSecondsAndNoneOfItIsLeftOut(t *testing.T) {
	bubble.Test(t, func(t *testing.T) {
		var (
			out     logged
			refused trace
		)
		log := slog.New(slog.NewTextHandler(&out, nil))
		for i := range 250 {
			refused.add(log, "refused", netip.AddrFrom4([4]byte{10, 0, 0, byte(i)}))
			time.Sleep(101 * time.Millisecond)
		}
		time.Sleep(time.Hour)
		synctest.Wait()

		assert.Equal(t, []string{"client=10.0.0.0 times=1", "client=10.0.0.99 times=99", "client=10.0.0.198 times=99", "client=10.0.0.249 times=51"},
			regexp.MustCompile(`client=.*`).FindAllString(out.text.String(), -1))
	})
}
