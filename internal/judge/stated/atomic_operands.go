package stated

// This file chooses a cell's first value and its calls' operands. Random ones would
// soon saturate min, max, and and or, and a lost update of a settled cell leaves no trace.

// fewCalls is the most calls on a cell that is used for edge values instead of contention.
const fewCalls = 8

// edge returns a value at or next to a boundary half the time, and a random one otherwise.
func (c cell) edge() uint64 {
	t := c.cells.Type
	if t.IsFloat() || c.Rand.IntN(2) == 0 {
		return random(t, c.Rand)
	}
	return (c.boundary() + c.Rand.Uint64N(3) - 1) & t.Mask()
}

// boundary returns a value that a carry into the upper half, into the sign or out of the type arrives at.
func (c cell) boundary() uint64 {
	t := c.cells.Type
	return []uint64{0, t.SignBit(), 1 << (t.Bits() / 2)}[c.Rand.IntN(3)]
}

// set gives the cell its first value, and each call its operand by its rank among the cell's calls.
func (c cell) set(first uint64, operand func(rank int) uint64) {
	mask := c.cells.Type.Mask()
	c.cells.Before[c.index] = first & mask
	for rank, call := range c.calls {
		if c.x != nil {
			c.x.Before[call] = operand(rank) & mask
		}
	}
}

func (c cell) chooseEdges() { c.set(c.edge(), func(int) uint64 { return c.edge() }) }

func (c cell) startBelowCarry() { c.set(c.boundary()-1-uint64(len(c.calls)/2), nil) }

func (c cell) startAboveBorrow() { c.set(c.boundary()+uint64(len(c.calls)/2), nil) }

func (c cell) chooseRising() { c.chooseRamp(0) }

func (c cell) chooseFalling() { c.chooseRamp(^uint64(0)) }

// chooseRamp crosses the type's range from its least value, or the other way if
// flip has every bit set. Neighbouring calls overlap, so that some change nothing.
func (c cell) chooseRamp(flip uint64) {
	if len(c.calls) <= fewCalls {
		c.chooseEdges()
		return
	}
	const overlap = 4
	t := c.cells.Type
	stride := t.Mask() / uint64(len(c.calls)+overlap)
	c.set(t.Min()^flip, func(rank int) uint64 {
		return (uint64(rank)*stride + c.Rand.Uint64N(overlap*stride)) ^ t.Min() ^ flip
	})
}

func (c cell) chooseSetting() { c.chooseBits(0) }

func (c cell) chooseClearing() { c.chooseBits(^uint64(0)) }

// chooseBits leaves each bit to one call. The other calls' operands are the identity,
// so any of them that stores a stale value undoes that bit for good.
func (c cell) chooseBits(identity uint64) {
	if len(c.calls) <= fewCalls {
		c.chooseEdges()
		return
	}
	owned := make([]uint64, len(c.calls))
	for bit := range c.cells.Type.Bits() {
		owned[c.Rand.IntN(len(owned))] |= 1 << bit
	}
	c.set(identity, func(rank int) uint64 { return owned[rank] ^ identity })
}

// chooseNeighbours draws from three values a bit apart, so that a third of the
// comparisons succeed, and one that ignores some bits succeeds too often.
func (c cell) chooseNeighbours() {
	base, bits := c.edge(), c.cells.Type.Bits()
	pool := []uint64{base, base ^ 1<<c.Rand.IntN(bits/2), base ^ 1<<(bits/2+c.Rand.IntN(bits/2))}
	draw := func(int) uint64 { return pool[c.Rand.IntN(len(pool))] }
	c.set(base, draw)
	for _, call := range c.calls {
		c.compare.Before[call] = draw(call)
	}
}
