package main

import (
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/ptx"
)

var lowLanes = of("low")

// narrowClasses lists the arguments for conversions to narrow floats, and for taking a pair apart.
var narrowClasses = []class{
	{"equivalent: a scalar is converted in a pair, whose other lane is not stored or stays zero",
		mutant.changesTheSpareLane},
	{"equivalent: the byte's extension is not stored, or its top bit is clear", func(m mutant) bool {
		return m.row.Result == num.E2M1 && m.after.Mnemonic() == "cvt.u16.s8" && (m.lanes == 1 || m.row.Key.ReLU)
	}},
	{"equivalent: the op reads none of the operand bits that are lost", func(m mutant) bool {
		return lowLanes(m) && m.kind == "width" && m.is(ptx.Ld)
	}},
}

func (m mutant) changesTheSpareLane() bool {
	if m.kind != "constant off by one" || m.lanes != 1 || !m.is(ptx.Cvt) ||
		!strings.HasSuffix(string(m.before.Types()[0]), "x2") {
		return false
	}
	// Both lanes of e2m1 lie in the byte that is stored.
	return m.row.Result != num.E2M1 || m.after.Operands[1] == ptx.Float32(1)
}
