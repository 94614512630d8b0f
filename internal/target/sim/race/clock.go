package race

// fanBits is how many bits of a key each level of a clock takes.
const (
	fanBits = 4
	fan     = 1 << fanBits
)

// clock is a vector clock: for each thread and block, the time before which its accesses are known to be over.
// It is a trie that never changes once it is shared, so that joining two costs only as much as they differ.
// The nil clock knows nothing.
type clock struct {
	below [fan]*clock
	times [fan]uint64 // at the last level
}

// at returns a key's time. The shift is that of the trie's first level.
func (c *clock) at(key, shift int) uint64 {
	for ; c != nil && shift > 0; shift -= fanBits {
		c = c.below[key>>shift%fan]
	}
	if c == nil {
		return 0
	}
	return c.times[key%fan]
}

// set changes a clock that is not shared yet.
func (c *clock) set(key, shift int, time uint64) {
	for ; shift > 0; shift -= fanBits {
		next := &c.below[key>>shift%fan]
		if *next == nil {
			*next = new(clock)
		}
		c = *next
	}
	c.times[key%fan] = time
}

// join returns the clock that knows what either knows. That is one of the two, if it knows all that the other does.
func join(a, b *clock) *clock {
	switch {
	case a == b || b == nil:
		return a
	case a == nil:
		return b
	}
	var both clock
	for i := range fan {
		both.below[i], both.times[i] = join(a.below[i], b.below[i]), max(a.times[i], b.times[i])
	}
	switch both {
	case *a:
		return a
	case *b:
		return b
	}
	return new(both)
}
