// Package slots divides the keys of a routed cache among its members. It is pure,
// and the operator, the routers and the relays all use it.
package slots

import (
	"bytes"
	"fmt"
	"iter"
	"math/bits"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

// Count is the number of slots. It and Of can never change, since pods of different releases serve one cache.
const Count = 1024

// A Slot is a group of keys that always have the same owner.
type Slot uint16

// Of returns the slot of a key as memcached stores it, which for a base64 key is after decoding.
func Of(key []byte) Slot { return Slot(xxhash.Sum64(key) % Count) }

// A Set is a set of slots. Its zero value is empty, and its text is a list of ranges, as in "0-340,700".
type Set [Count / 64]uint64

// All returns the set of all slots.
func All() (s Set) {
	for i := range s {
		s[i] = ^uint64(0)
	}
	return s
}

// Has reports whether the slot is in the set.
func (s *Set) Has(slot Slot) bool { return s[slot/64]&(1<<(slot%64)) != 0 }

// With returns the set with one more slot.
func (s Set) With(slot Slot) Set {
	s[slot/64] |= 1 << (slot % 64)
	return s
}

// Len is the number of slots.
func (s Set) Len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// Empty reports whether the set has no slot.
func (s Set) Empty() bool { return s == Set{} }

// Union returns the slots that are in either set.
func (s Set) Union(other Set) Set {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// Minus returns the slots that are not in the other set.
func (s Set) Minus(other Set) Set {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

// Intersect returns the slots that are in both sets.
func (s Set) Intersect(other Set) Set { return s.Minus(s.Minus(other)) }

// All yields the slots, from the lowest.
func (s Set) All() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for slot := range Slot(Count) {
			if s.Has(slot) && !yield(slot) {
				return
			}
		}
	}
}

// highest returns the n highest slots of the set.
func (s Set) highest(n int) (some Set) {
	for slot := Count - 1; slot >= 0 && n > 0; slot-- {
		if s.Has(Slot(slot)) {
			some, n = some.With(Slot(slot)), n-1
		}
	}
	return some
}

// firstFrom returns the lowest slot of the set that is no lower than from, or Count.
func (s *Set) firstFrom(from int) int {
	for ; from < Count; from += 64 - from%64 {
		if rest := s[from/64] >> (from % 64); rest != 0 {
			return from + bits.TrailingZeros64(rest)
		}
	}
	return Count
}

func (s Set) String() string {
	var text []byte
	others := All().Minus(s)
	for first := s.firstFrom(0); first < Count; {
		end := others.firstFrom(first)
		text = strconv.AppendInt(append(text, ','), int64(first), 10)
		if end > first+1 {
			text = strconv.AppendInt(append(text, '-'), int64(end-1), 10)
		}
		first = s.firstFrom(end)
	}
	return string(bytes.TrimPrefix(text, []byte(",")))
}

// MarshalText implements encoding.TextMarshaler.
func (s Set) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Set) UnmarshalText(text []byte) error {
	*s = Set{}
	if len(text) == 0 {
		return nil
	}
	for part := range bytes.SplitSeq(text, []byte(",")) {
		from, to, isRange := bytes.Cut(part, []byte("-"))
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(string(from), 10, 16)
		last, lastErr := strconv.ParseUint(string(to), 10, 16)
		if firstErr != nil || lastErr != nil || first > last || last >= Count {
			return fmt.Errorf("%.40q is not a slot or a range of slots from 0 to %d", part, Count-1)
		}
		for slot := first; slot <= last; slot++ {
			s[slot/64] |= 1 << (slot % 64)
		}
	}
	return nil
}
