package main

import (
	"slices"

	"github.com/bitexact/bitexact/intrinsics"
	"github.com/bitexact/bitexact/ptx"
)

var (
	selections, reducedShifts       = of("select"), of("shl", "shr")
	wrappedMasks, wrappedExtensions = of("bmsk_wrap"), of("szext_wrap")
)

// operatorClasses lists the arguments for the suite operators.
var operatorClasses = []class{
	{"equivalent: the swapped operands commute, or are the same", func(m mutant) bool {
		return m.commutes() || m.kind == "swapped operands" && m.is(ptx.Addc) || m.tableIsSymmetric()
	}},
	{"equivalent: the instruction gives the same bits for either signedness", func(m mutant) bool {
		return m.ignoresSign() || m.kind == "signedness" &&
			(m.is(ptx.Addc, ptx.Subc) || m.has(ptx.Lo, ptx.EQ, ptx.NE) || selections(m) && m.is(ptx.Ld))
	}},
	{"equivalent: a store keeps the same bits, and an index is too small for its sign to matter", func(m mutant) bool {
		return m.row.Further != nil && m.addressesAlike()
	}},
	{"equivalent: the op reads none of the operand bits that are lost", func(m mutant) bool {
		if m.is(ptx.Cvt) { // of the count
			return reducedShifts(m) && (m.kind == "width" || m.kind == "signedness")
		}
		return m.kind == "width" && m.is(ptx.Ld) &&
			(wrappedMasks(m) || m.operand() == 1 && (reducedShifts(m) || wrappedExtensions(m)))
	}},
	{"equivalent: the carry is never read, or the chain before it left one with the same effect", mutant.carriesInVain},
}

func (m mutant) tableIsSymmetric() bool {
	table, literal := m.after.Operands[len(m.after.Operands)-1].(ptx.Int)
	if m.kind != "swapped operands" || !m.is(ptx.Lop3) || !literal {
		return false
	}
	column := func(i int) uint8 {
		return [...]uint8{1: 0xf0, 0xcc, 0xaa}[slices.Index(m.before.Operands, m.after.Operands[i])]
	}
	return intrinsics.Lop3(column(1), column(2), column(3), uint8(table)) == uint8(table)
}

// carriesInVain applies to a dropped carry at the end of a chain, or at the start of that of out2 or out3. The first
// finds its own carry in the flag. The second finds the high word's carry, and that word carries the same again.
func (m mutant) carriesInVain() bool {
	if m.kind != "dropped cc" {
		return false
	}
	next := m.kernel[m.at+1]
	return next.Op == ptx.St || slices.Contains(next.Suffixes, ptx.Suffix(ptx.CC))
}
