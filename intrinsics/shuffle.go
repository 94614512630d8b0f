package intrinsics

// OpenCL's shuffle and shuffle2. All the operands of a kernel have one width, so where the source
// and the result of a call differ in theirs, the kernel takes a part of each source, or joins several results.

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

const widestVector = 16

func shuffleRows() (rows []*op.Row) {
	for _, t := range num.Types {
		for sources := 1; sources <= 2; sources++ {
			rows = append(rows, shuffle{t: t, sources: sources}.row())
			for part := 2; part < widestVector && t == t.Unsigned(); part *= 2 {
				rows = append(rows, shuffle{t, sources, part, 0}.row(), shuffle{t, sources, 0, part}.row())
			}
		}
	}
	return rows
}

type shuffle struct {
	t       num.Type
	sources int
	// from and to, unless they are zero, are the widths of a call's sources and of its result.
	from, to int
}

func (s shuffle) function() string { return [...]string{1: "shuffle", 2: "shuffle2"}[s.sources] }

func (s shuffle) row() *op.Row {
	variant, doc := "", [...]string{
		1: "The lane of the vector a whose number is b, modulo the number of lanes.",
		2: "The lane of the vectors a and then b whose number is c, modulo the number of their lanes.",
	}[s.sources]
	if s.from != 0 {
		variant, doc = fmt.Sprint("from", s.from), fmt.Sprintf("%s A source is cut to its first %d lanes.", doc, s.from)
	} else if s.to != 0 {
		variant, doc = fmt.Sprint("to", s.to), fmt.Sprintf("%s Each call gives %d lanes of the result.", doc, s.to)
	}
	n := s.sources + 1
	r := movingRow(s.function(), s.t, n, doc+" A scalar stands for a vector of one lane.", func(x op.Args) uint64 {
		return x[x[n-1]%uint64(s.sources)]
	})
	r.Key.Variant = variant
	r.Args[n-1], r.Edit(dialect.OpenCL).Spelling = s.t.Unsigned(), s.spelling(2*max(s.from, s.to))
	r.Vector = func(r *op.Row, lanes int) {
		from := uint64(min(cmp.Or(s.from, lanes), lanes))
		r.Group, r.Inputs, r.Edit(dialect.OpenCL).Spelling = lanes, inputs.LaneNumber, s.spelling(lanes)
		r.Ref = func(x op.Args) uint64 {
			picked := x[n-1] % (from * uint64(s.sources))
			return x[(1+picked%from)*uint64(n)+picked/from]
		}
	}
	return r
}

// spelling writes the op on vectors of some lanes.
func (s shuffle) spelling(lanes int) op.Spelling {
	// part returns the suffix that takes n lanes of a vector.
	part := func(first, n int) string {
		if n == 0 || n >= lanes {
			return ""
		}
		return ".s" + "0123456789abcdef"[first:first+n]
	}
	var calls []string
	for first := 0; first == 0 || s.to != 0 && first < lanes; first += cmp.Or(s.to, 1) {
		operands := ""
		for i := range s.sources {
			operands += fmt.Sprintf("$%d%s, ", i, part(0, s.from))
		}
		calls = append(calls, fmt.Sprintf("%s(%s$%d%s)", s.function(), operands, s.sources, part(first, s.to)))
	}
	if len(calls) == 1 {
		return op.Spelling{Expr: calls[0]}
	}
	return op.Spelling{Expr: fmt.Sprintf("(%s%d)(%s)", s.t, lanes, strings.Join(calls, ", ")), Name: s.function()}
}
