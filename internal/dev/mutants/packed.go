package main

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

var (
	lowDots = of("dp2a_lo_ss", "dp2a_lo_su", "dp2a_lo_us", "dp2a_lo_uu")
	nthBits = of("fns")
)

// packedClasses lists the arguments for the suite packed.
var packedClasses = []class{
	{"equivalent: the swapped operands commute, or are the same", func(m mutant) bool {
		return m.commutes() || m.lanesCommute()
	}},
	{"equivalent: the instruction gives the same bits for either signedness", func(m mutant) bool {
		return m.ignoresSign() || m.lanesIgnoreSign()
	}},
	{"equivalent: the op reads none of the operand bits that are lost", func(m mutant) bool {
		return lowDots(m) && m.kind == "width" && m.is(ptx.Ld) && m.operand() == 1
	}},
	{"equivalent: a store keeps the same bits, and an index is too small for its sign to matter",
		mutant.addressesAlike},
}

// clampClasses lists those for the arithmetic with .sat, and for fns.
var clampClasses = []class{
	{"equivalent: rounding down and toward zero differ only below zero, which is clamped", func(m mutant) bool {
		modes := []ptx.Suffix{ptx.RZ, ptx.RM}
		return m.kind == "rounding" && m.has(ptx.Sat) && slices.Contains(modes, m.before.Suffixes[0]) &&
			slices.Contains(modes, m.after.Suffixes[0])
	}},
	{"equivalent: the op reads none of the operand bits that are lost", func(m mutant) bool {
		return nthBits(m) && m.kind == "width" && m.is(ptx.Ld) && m.operand() == 1
	}},
}

// addressesAlike applies to the instructions between the lowerings of an op's several results.
func (m mutant) addressesAlike() bool {
	return m.kind == "signedness" && (m.is(ptx.St, ptx.Cvta) || m.is(ptx.Mad) && m.has(ptx.Wide))
}

// isVideo reports whether the instruction is a SIMD video instruction with one of some names, less their number of
// lanes.
func (m mutant) isVideo(names string) bool {
	return slices.Contains(strings.Fields(names), strings.TrimRight(string(m.before.Op), "24"))
}

func (m mutant) lanesCommute() bool {
	if m.kind != "swapped operands" || m.before.Operands[1] == m.after.Operands[1] {
		return false
	}
	types := m.before.Types()
	return m.isVideo("vadd vabsdiff vavrg vmin vmax") || m.is("dp4a") && types[0] == types[1]
}

// lanesIgnoreSign applies to a video instruction's type that decides nothing: the result's, unless it is clamped;
// an operand's, in a sum or a difference that wraps; and that of an operand which is zero.
func (m mutant) lanesIgnoreSign() bool {
	if m.kind != "signedness" || !m.isVideo("vadd vsub vabsdiff vavrg vmin vmax") {
		return false
	}
	changed := 0
	for m.before.Types()[changed] == m.after.Types()[changed] {
		changed++
	}
	zero := len(m.row.Args) == 1 && changed == map[bool]int{true: 1, false: 2}[m.isVideo("vsub")]
	return zero || !m.has(ptx.Sat) && (changed == 0 || m.isVideo("vadd vsub"))
}
