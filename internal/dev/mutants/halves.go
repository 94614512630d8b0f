package main

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/ptx"
)

var moves = of("low", "high", "pack", "repeat", "select")

func isHalfArithmetic(row *op.Row) bool {
	key := row.Key
	return (key.Type == num.Half || key.Type == num.BF16) && key.To == num.Type{} && !moves(mutant{row: row})
}

// halfClasses lists the arguments for arithmetic on half and bf16.
var halfClasses = []class{
	{"equivalent: the swapped operands commute, or are the same", func(m mutant) bool {
		return m.commutes() || m.kind == "swapped operands" && m.has(ptx.Unordered, ptx.Modifier("num"))
	}},
	{"equivalent: the instruction gives the same bits for either signedness", func(m mutant) bool {
		return m.kind == "signedness" && m.is(ptx.Selp, ptx.Set)
	}},
	{"equivalent: no subnormal number can arise, or it rounds to the same result",
		of("div", "isordered", "isunordered").on(num.Half).matching(`^added ftz`)},
	{"equivalent: a quotient of 16-bit floats is a tie, or more than one step of float away from any",
		of("div").matching(`^rounding: div`)},
}
