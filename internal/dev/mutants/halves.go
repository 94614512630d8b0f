package main

import (
	"regexp"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/ptx"
)

var halfArithmetic = regexp.MustCompile(`^(add|sub|mul|div|fma|neg|fabs|fmin|fmax|is[a-z]+|set|all|cmadd|ceil|floor|trunc|rint|rcp|sqrt|ex2|tanh)(_\w+)?_(half|bf16)$|^(\w+_lanes|repeat_\w+)_(half|bf16)$`)

func isHalfArithmetic(row *op.Row) bool { return halfArithmetic.MatchString(row.Name) }

// halfClasses lists the arguments for arithmetic on half and bf16.
var halfClasses = []class{
	{"equivalent: the swapped operands commute, or are the same", func(m mutant) bool {
		return m.commutes() || m.kind == "swapped operands" && m.has(ptx.Unordered, ptx.Modifier("num"))
	}},
	{"equivalent: the instruction gives the same bits for either signedness", func(m mutant) bool {
		return m.kind == "signedness" && m.is(ptx.Selp, ptx.Set)
	}},
	{"equivalent: no subnormal number can arise, or it rounds to the same result", matching(
		`^div_rte_half: added ftz`, `^is(un)?ordered_half: added ftz`)},
	{"equivalent: a quotient of 16-bit floats is a tie, or more than one step of float away from any", matching(`^div_rte_\w+: rounding: div`)},
}
