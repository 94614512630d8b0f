package sim

import (
	"iter"
	"slices"

	"github.com/bitexact/bitexact/internal/target/sim/fp"
	"github.com/bitexact/bitexact/ptx"
)

// meeting is an instruction at which threads wait until no other can run: a barrier, or an operation on a warp.
type meeting struct {
	ofBlock bool
	barrier reg
	// hold, if set, computes each lane's result from what the lanes that meet have brought.
	hold func(m *Machine, present lanes, lane int32) uint64
	dst  reg
	// members is the mask of the lanes whose values a .sync operation on a warp waits for.
	members reg
}

var meetingInstructions = map[ptx.Opcode]func(*decoder){
	ptx.Bar: (*decoder).barrier, ptx.Barrier: (*decoder).barrier, ptx.Vote: (*decoder).vote, ptx.Shfl: (*decoder).shfl,
	"match": (*decoder).match, "redux": (*decoder).redux, "elect": (*decoder).elect,
	ptx.Activemask: func(d *decoder) {
		d.need("b32")
		d.meet(meeting{hold: ballot(d.literal(1), d.literal(mask(32)))}, d.destination())
	},
}

// meet emits a meeting, and moves its result to dst.
func (d *decoder) meet(m meeting, dst reg) {
	m.dst, d.cooperates = d.temp(), true
	if operands := d.in.Operands; m.hold != nil && slices.Contains(d.in.Suffixes, ptx.Suffix(ptx.Sync)) {
		m.members = d.source(operands[len(operands)-1], ptx.B32)
	}
	if d.emit(step{meet: &m}); dst != none {
		d.set(dst, move, m.dst)
	}
}

// convene lets waiting threads go on: those that wait for their warp, or else the
// whole block. Threads that have exited count as arrived.
func (m *Machine) convene() error {
	meetingOf := func(w wave) *meeting { return m.kernel.code[w.pc].meet }
	from, to := 0, len(m.waiting)
	for i, w := range m.waiting {
		if !meetingOf(w).ofBlock {
			from, to = i, i+1
		}
	}
	met := m.waiting[from:to]
	barrierOf := func(w wave) uint64 { return m.row(meetingOf(w).barrier)[w.lanes[0]] }
	for _, w := range met {
		s := meetingOf(w)
		if m.pc = w.pc; barrierOf(w) != barrierOf(met[0]) {
			return m.fault(w.lanes[0], false, "the block's threads wait at different barriers")
		} else if len(met) > 1 && s.hold != nil {
			return m.lack("a reduction at a barrier that threads reach by different instructions")
		} else if s.members != none && m.missesMember(w, s.members) {
			return m.lack("an operation on a warp whose members wait at different instructions")
		}
		for i := 0; s.hold != nil && i < len(w.lanes); i++ {
			m.row(s.dst)[w.lanes[i]] = s.hold(m, w.lanes, w.lanes[i])
		}
		m.send(w.pc+1, w.lanes)
		m.release(w.lanes)
	}
	m.waiting = slices.Delete(m.waiting, from, to)
	return nil
}

// missesMember reports whether a wave's member masks name a thread that waits somewhere else.
func (m *Machine) missesMember(w wave, members reg) bool {
	var named [MaxBlock / warpSize]uint64
	for _, lane := range w.lanes {
		named[lane/warpSize] |= m.row(members)[lane]
	}
	return slices.ContainsFunc(m.waiting, func(other wave) bool {
		return other.pc != w.pc && slices.ContainsFunc(other.lanes, func(lane int32) bool { return named[lane/warpSize]>>(lane%warpSize)&1 != 0 })
	})
}

func (d *decoder) barrier() {
	d.has("cta")
	d.has("aligned")
	ofWarp, operands := d.has("warp"), d.in.Operands
	if d.need("sync red") == "sync" {
		d.meet(meeting{ofBlock: !ofWarp, barrier: d.source(operands[0], ptx.U32)}, none)
		return
	}
	operation, _ := d.need("popc and or"), d.typed("u32 pred")
	x := d.sources(ptx.U32, ptx.Pred)
	d.meet(meeting{ofBlock: true, barrier: x[0], hold: func(m *Machine, present lanes, _ int32) (count uint64) {
		for _, lane := range present {
			count += m.row(x[1])[lane]
		}
		switch operation {
		case "and":
			return truth(count == uint64(len(present)))
		case "or":
			return truth(count > 0)
		}
		return count
	}}, d.register(operands[0]))
}

// ballot gathers a predicate from those of a lane's warp that are present and in its member mask.
func ballot(predicate, members reg) func(*Machine, lanes, int32) uint64 {
	return func(m *Machine, present lanes, lane int32) (votes uint64) {
		first, _ := slices.BinarySearch(present, lane&-warpSize)
		for _, other := range present[first:min(first+warpSize, len(present))] {
			votes |= m.row(predicate)[other] << (other - lane&-warpSize)
		}
		return votes & m.row(members)[lane] & mask(32)
	}
}

// withMembers returns the sources, and last the member mask, which is all ones without .sync.
func (d *decoder) withMembers(types ...ptx.Type) []reg {
	if d.has("sync") {
		return d.sources(append(types, ptx.B32)...)
	}
	return append(d.sources(types...), d.literal(mask(32)))
}

func (d *decoder) vote() {
	mode, t, x := d.need("all any uni ballot"), d.typed("pred b32"), d.withMembers(ptx.Pred)
	ayes, voters := ballot(x[0], x[1]), ballot(d.literal(1), x[1])
	d.meet(meeting{hold: func(m *Machine, present lanes, lane int32) uint64 {
		votes := ayes(m, present, lane)
		switch all := votes == voters(m, present, lane); mode {
		case "all":
			return truth(all)
		case "any":
			return truth(votes != 0)
		case "uni":
			return truth(all || votes == 0)
		}
		return votes & mask(t.Bits())
	}}, d.destination())
}

func (d *decoder) shfl() {
	mode, t := d.need("up down bfly idx"), d.typed("b32")
	x := d.withMembers(t, t, t)
	d.flagged(func(m *Machine, _ lanes, lane int32) uint64 {
		own, b, c := int64(lane%warpSize), int64(m.row(x[1])[lane]&31), int64(m.row(x[2])[lane])
		segment := c >> 8 & 31
		limit := own&segment | c&31&^segment
		other := map[string]int64{"up": own - b, "down": own + b, "bfly": own ^ b, "idx": own&segment | b&^segment}[mode]
		valid := mode == "up" && other >= limit || mode != "up" && other <= limit
		if from := int64(lane) - own + other; valid && from < int64(m.size) {
			lane = int32(from)
		}
		return m.row(x[0])[lane] | truth(valid)<<32
	})
}

// flagged emits a meeting whose result is a word, with a bit above it for the predicate that may stand beside the destination.
func (d *decoder) flagged(hold func(m *Machine, present lanes, lane int32) uint64) {
	both := d.temp()
	d.meet(meeting{hold: hold}, both)
	to := d.in.Operands[0]
	if pair, ok := to.(ptx.Pair); ok {
		d.set(d.register(pair.Second), unary(func(a uint64) uint64 { return a >> 32 }), both)
		to = pair.First
	}
	d.set(d.register(to), unary(func(a uint64) uint64 { return a & mask(32) }), both)
}

// partners yields those of a lane's warp that are present and in its member mask.
func (m *Machine) partners(present lanes, lane int32, members reg) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		first, _ := slices.BinarySearch(present, lane&-warpSize)
		for _, other := range present[first:] {
			if other/warpSize != lane/warpSize || m.row(members)[lane]>>(other%warpSize)&1 != 0 && !yield(other) {
				return
			}
		}
	}
}

func (d *decoder) match() {
	wantsAll, x := d.need("any all") == "all", d.withMembers(d.typed("b32 b64"))
	d.flagged(func(m *Machine, present lanes, lane int32) (alike uint64) {
		for other := range m.partners(present, lane, x[1]) {
			if m.row(x[0])[other] == m.row(x[0])[lane] {
				alike |= 1 << (other % warpSize)
			} else if wantsAll {
				return 0
			}
		}
		return alike | 1<<32
	})
}

func (d *decoder) redux() {
	name, t := d.need("add min max and or xor"), d.typed("b32 u32 s32 f32")
	combine, x := atomicUpdate(name, t, false), d.withMembers(t)
	if t == ptx.F32 {
		combine = d.extreme(fp.Single, name == "min")
	}
	d.meet(meeting{hold: func(m *Machine, present lanes, lane int32) uint64 {
		result := m.row(x[0])[lane]
		for other := range m.partners(present, lane, x[1]) {
			if other != lane || t == ptx.F32 { // .abs and the rule for NaNs hold for a lane on its own too
				result = combine(result, m.row(x[0])[other], 0)
			}
		}
		return result & mask(32)
	}}, d.destination())
}

// elect picks the lowest lane.
func (d *decoder) elect() {
	members := d.withMembers()[0]
	d.flagged(func(m *Machine, present lanes, lane int32) uint64 {
		for leader := range m.partners(present, lane, members) {
			return uint64(leader%warpSize) | truth(leader == lane)<<32
		}
		return 0
	})
}
