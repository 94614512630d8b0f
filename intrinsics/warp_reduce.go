package intrinsics

// This file holds the references of reductions and scans.

import (
	"math"
	"math/big"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// combiner is what a reduction, a scan or an atomic call applies. Its operands are drawn so that their order cannot
// matter.
type combiner struct {
	name, noun string
	takes      op.Layouts
	draw       func(inputs.WorkGroup)
	// identity is that of an integer type, but for the bits above it, or of a float.
	identity func(num.Type) uint64
	apply    func(t num.Type, a, b uint64) uint64
	unique   func(num.Type, []float64) bool
	// bitwise means that it takes no floats, and logical that it takes predicates.
	bitwise, logical bool
}

var (
	combineAdd = combiner{
		name: "add", noun: "sum", takes: takesScalar, draw: inputs.WorkGroup.Terms, unique: sumsExactly,
		identity: func(num.Type) uint64 { return 0 },
		apply: func(t num.Type, a, b uint64) uint64 {
			if t.IsFloat() {
				return softfloat.Add(t, num.RTE, a, b)
			}
			return (a + b) & t.Mask()
		},
	}
	combineMul = combiner{
		name: "mul", noun: "product", takes: takesScalar, draw: inputs.WorkGroup.Factors, unique: multipliesExactly,
		identity: func(t num.Type) uint64 { return ifFloat(t, num.Type.One, 1) },
		apply: func(t num.Type, a, b uint64) uint64 {
			if t.IsFloat() {
				return softfloat.Mul(t, num.RTE, a, b)
			}
			return a * b & t.Mask()
		},
	}
	combineMin = extremeCombiner("min", "minimum", true)
	combineMax = extremeCombiner("max", "maximum", false)

	combineAnd = bitwiseCombiner("and", inputs.WorkGroup.FewZeros, math.MaxUint64, func(a, b uint64) uint64 {
		return a & b
	})
	combineOr  = bitwiseCombiner("or", inputs.WorkGroup.FewOnes, 0, func(a, b uint64) uint64 { return a | b })
	combineXor = bitwiseCombiner("xor", inputs.WorkGroup.Anything, 0, func(a, b uint64) uint64 { return a ^ b })
)

func ifFloat(t num.Type, float func(num.Type) uint64, integer uint64) uint64 {
	if t.IsFloat() {
		return float(t)
	}
	return integer
}

func extremeCombiner(name, noun string, least bool) combiner {
	return combiner{
		name: name, noun: noun, takes: takesScalar, draw: inputs.WorkGroup.Ordered,
		unique: func(_ num.Type, x []float64) bool { return !slices.ContainsFunc(x, math.IsNaN) },
		identity: func(t num.Type) uint64 {
			if least {
				return ifFloat(t, num.Type.Inf, t.Max())
			}
			return ifFloat(t, func(t num.Type) uint64 { return t.Inf() | t.SignBit() }, t.Min())
		},
		apply: func(t num.Type, a, b uint64) uint64 {
			if t.Rank(b) < t.Rank(a) == least {
				return b
			}
			return a
		},
	}
}

func bitwiseCombiner(name string, draw func(inputs.WorkGroup), identity uint64, f func(a, b uint64) uint64) combiner {
	return combiner{
		name: name, noun: "bitwise " + name, takes: takesInteger, draw: draw, bitwise: true,
		identity: func(t num.Type) uint64 { return identity & t.Mask() },
		apply:    func(_ num.Type, a, b uint64) uint64 { return f(a, b) },
	}
}

// onTruths returns a bitwise combiner's logical form.
func (o combiner) onTruths() combiner {
	return combiner{
		name: "logical_" + o.name, noun: "logical " + o.name, takes: takesPredicate, logical: true,
		draw:     inputs.WorkGroup.Predicates,
		identity: func(t num.Type) uint64 { return o.identity(t) & 1 },
		apply:    func(t num.Type, a, b uint64) uint64 { return o.apply(t, a, truthBit(b != 0)) },
	}
}

// sumsExactly reports whether there is one addition at most, or no partial sum is rounded in any order.
func sumsExactly(t num.Type, x []float64) bool {
	total := 0.0
	for _, term := range x {
		total += math.Abs(term)
	}
	_, exp := math.Frexp(total)
	unit := math.Ldexp(1, exp-1-t.FracBits())
	rounds := func(term float64) bool { return unit != 0 && math.Mod(term, unit) != 0 }
	return len(x) <= 2 || total <= t.Float64(t.Inf()-1) && !slices.ContainsFunc(x, rounds)
}

// multipliesExactly is sumsExactly for products.
func multipliesExactly(t num.Type, x []float64) bool {
	large, small, whole := 1.0, 1.0, big.NewFloat(1).SetPrec(uint(t.FracBits()+1))
	for _, factor := range x {
		if factor == 0 {
			continue
		}
		large, small = large*max(math.Abs(factor), 1), small*min(math.Abs(factor), 1)
		inRange := large <= t.Float64(t.Inf()-1) && small >= t.Float64(t.MinNormal())
		if !inRange || whole.Mul(whole, big.NewFloat(factor)).Acc() != big.Exact {
			return len(x) <= 2
		}
	}
	return true
}

// laneFold is a reduction, or a kind of scan.
type laneFold struct {
	name, lanes string
	end         func(*op.LaneCall) int
}

var (
	laneReduce    = laneFold{"reduce", "", func(c *op.LaneCall) int { return c.First() + c.Width }}
	laneInclusive = laneFold{"scan_inclusive", ", up to the caller", func(c *op.LaneCall) int { return c.Lane + 1 }}
	laneExclusive = laneFold{"scan_exclusive", ", below the caller", func(c *op.LaneCall) int { return c.Lane }}
)

func (f laneFold) of(o combiner) op.LaneFunc {
	ref := func(c *op.LaneCall) op.Answer {
		t := c.In.Type
		a := op.Answer{Bits: o.identity(t), From: c.Between(c.First(), f.end(c))}
		for _, lane := range a.From {
			a.Bits = o.apply(t, a.Bits, c.X(lane))
		}
		if t.IsFloat() && t.IsZero(a.Bits) {
			a.Open = t.SignBit()
		}
		return a
	}
	return op.LaneFunc{
		Check: "lanes_" + f.name + "_" + o.name, Doc: "The " + o.noun + " of x in the lanes that call" + f.lanes + ".",
		Takes: o.takes, Draw: o.draw, Ref: ref, Unique: o.unique,
	}
}
