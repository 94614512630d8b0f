package intrinsics

// What the comparisons of every type share. Each is named by PTX's modifier.

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/ptx"
)

// symbols holds C's operator for each comparison. On floats, that of != is NEU.
var symbols = map[ptx.Modifier]string{
	ptx.EQ: "==", ptx.NE: "!=", ptx.NEU: "!=", ptx.LT: "<", ptx.LE: "<=", ptx.GT: ">", ptx.GE: ">=",
}

// relation returns a comparison as a function.
func relation[T int | uint64 | float64](how ptx.Modifier) func(a, b T) bool {
	return map[ptx.Modifier]func(a, b T) bool{
		ptx.EQ:        func(a, b T) bool { return a == b },
		ptx.NE:        func(a, b T) bool { return a < b || a > b },
		ptx.NEU:       func(a, b T) bool { return a != b },
		ptx.LT:        func(a, b T) bool { return a < b },
		ptx.LE:        func(a, b T) bool { return a <= b },
		ptx.GT:        func(a, b T) bool { return a > b },
		ptx.GE:        func(a, b T) bool { return a >= b },
		ptx.Unordered: func(a, b T) bool { return math.IsNaN(float64(a)) || math.IsNaN(float64(b)) },
		"num":         func(a, b T) bool { return !math.IsNaN(float64(a)) && !math.IsNaN(float64(b)) },
	}[how]
}

// floatRelation returns the pairs of floats for which a comparison holds.
func floatRelation(t num.Type, how ptx.Modifier) op.Domain {
	holds := relation[float64](how)
	return func(x op.Args) bool { return holds(t.Float64(x[0]), t.Float64(x[1])) }
}

func truthBit(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// giving returns the op whose result is truth where a test holds, and 0 elsewhere.
func giving(truth uint64, holds op.Domain) op.Ref {
	return func(x op.Args) uint64 { return truth * truthBit(holds(x)) }
}
