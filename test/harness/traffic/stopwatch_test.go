package traffic

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestValueIsOldOnlyIfALaterOneWasAcknowledgedBeforeItsReadBegan(t *testing.T) {
	at := func(version int, second int64) Ack { return Ack{version, time.Unix(second, 0)} }
	// Version 2 failed, and may have been stored.
	writer := Timings{Name: "w", Lanes: []Lane{{Writes: []Ack{at(1, 10), at(3, 30)}}}}
	for read, old := range map[Ack]bool{at(1, 29): false, at(2, 29): false, at(3, 25): false, at(3, 99): false, at(1, 31): true, at(2, 31): true} {
		reader := Timings{Lanes: []Lane{{Reads: map[string]map[int]time.Time{"w": {read.Version: read.At}}}}}
		assert.Equal(t, old, len(reader.OldValues(writer)) > 0, "%+v", read)
	}
}
