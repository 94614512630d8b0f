package sim

import (
	"github.com/bitexact/bitexact/internal/target/sim/fp"
	"github.com/bitexact/bitexact/ptx"
)

// atom decodes atom and red. The lanes take their turns in order.
func (d *decoder) atom() {
	name := d.need("add inc dec min max and or xor exch cas")
	t, returns := d.typed(scalarTypes), d.in.Op == ptx.Atom
	d.communicates = true
	operands, dst, size := d.in.Operands, d.temp(), t.Bits()/8
	if returns {
		dst, operands = d.register(operands[0]), operands[1:]
	}
	a, b, c := d.access(operands[0], size, true), d.source(operands[1], t), d.source(operands[len(operands)-1], t)
	// Only the float add in global memory flushes subnormal numbers.
	update := atomicUpdate(name, t, t == ptx.F32 && a.space != ptx.Shared)
	d.emit(step{effect: func(m *Machine, active lanes) error {
		cursor := a.in(m)
		for _, lane := range active {
			cell, err := cursor.seek(lane)
			if err != nil {
				return err
			}
			old := load(cell, size)
			store(cell, size, update(old, m.row(b)[lane], m.row(c)[lane]))
			m.row(dst)[lane] = old
		}
		return nil
	}})
}

func atomicUpdate(name string, t ptx.Type, flushes bool) func(old, b, c uint64) uint64 {
	n, f, logic := integerOf(t), format(t), logicOps[name]
	flush := func(x uint64) uint64 {
		if flushes {
			return f.Flush(x)
		}
		return x
	}
	if t.Float() {
		return keepingNaN(f, func(old, b, _ uint64) uint64 {
			return flush(f.Round(fp.Add(f.Value(flush(old)), f.Value(flush(b)), fp.Nearest), fp.Nearest))
		})
	}
	return func(old, b, c uint64) uint64 {
		switch {
		case logic != nil:
			return logic(old, b)
		case name == "add":
			return old + b
		case name == "inc":
			return (old + 1) * truth(old < b)
		case name == "dec" && old != 0 && old <= b:
			return old - 1
		case name == "cas" && old == b:
			return c
		case name == "cas", name == "min" && n.less(old, b), name == "max" && n.less(b, old):
			return old
		}
		return b
	}
}
