package exact

import (
	"math"
	"math/big"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
)

// functionBits is how many bits of a math function on doubles are right: package libm promises 2^-16 ulp.
const functionBits = 67

// oscillating lists the functions that can swing to and fro between two neighbouring doubles, if those are large.
var oscillating = []string{
	"sin", "cos", "tan", "sinpi", "cospi", "tanpi", "j0", "j1", "jn", "y0", "y1", "yn", "lgamma", "tgamma", "pow",
}

// maxWaveStep is the furthest apart that such a function is sampled.
const maxWaveStep = 0x1p-10

// function is a function of the math library, given by its op on doubles.
type function struct{ *op.Row }

// at returns the function's value on doubles and ints.
func (f function) at(x op.Args) interval {
	if f.Domain != nil && !f.Domain(x) {
		return unknown
	}
	r := f.Exact(x)
	if math.IsNaN(r.Hi) {
		return nan
	}
	value := number().SetFloat64(r.Hi)
	if r.Lo == 0 {
		return enclose(scaled(value, r.Exp), 0)
	}
	return enclose(scaled(value.Add(value, big.NewFloat(r.Lo)), r.Exp), functionBits)
}

// of returns the function's value on real numbers. The library knows the special cases, and is the quickest.
func (f function) of(c *calculator, operands []interval) interval {
	rough := f.byLibrary(operands)
	if c.bits == firstBits || rough.isNaN || rough.isPoint() {
		return rough
	}
	finer := c.precisely(f.Key.Function, operands)
	if !finer.isNumber() || rough.regular() && finer.hi.Cmp(rough.hi) > 0 && finer.lo.Cmp(rough.lo) < 0 {
		return rough
	}
	return finer
}

// byLibrary starts from the nearest doubles, and follows the slope in each operand.
func (f function) byLibrary(operands []interval) interval {
	x := make(op.Args, len(operands))
	var between []int
	for j, v := range operands {
		switch {
		case v.isNaN:
			x[j] = num.Double.NaN()
		case !v.isNumber() || !v.isPoint() && (v.lo.IsInf() || v.hi.IsInf()):
			return unknown
		case f.Args[j] == num.Int:
			n, _ := v.lo.Int64()
			x[j] = uint64(n) & num.Int.Mask()
		default:
			nearest, accuracy := v.middle().Float64()
			x[j] = math.Float64bits(nearest)
			if accuracy != big.Exact || !v.isPoint() {
				between = append(between, j)
			}
		}
	}
	centre := f.at(x)
	value := centre
	for _, j := range between {
		change := f.change(x, j, operands[j], centre)
		if !change.isNumber() {
			return change
		}
		value = add(value, change)
	}
	return value
}

// change returns what the function gains as operand j moves from its double to a real number beside that.
// The slope is that between the function's values on either side, and their bend bounds what that leaves out.
func (f function) change(x op.Args, j int, to, centre interval) interval {
	from := math.Float64frombits(x[j])
	if math.IsInf(from, 0) {
		return unknown
	}
	move := add(to, constant(-from))
	reach, _ := move.abs().hi.Float64()
	step := max(2*reach, math.Nextafter(math.Abs(from), math.Inf(1))-math.Abs(from))
	_, exp := math.Frexp(step)
	step = math.Ldexp(1, exp)
	left, right := from-step, from+step
	if math.IsInf(right-left, 0) || step > maxWaveStep && slices.Contains(oscillating, f.Key.Function) {
		return unknown
	}
	sample := func(at float64) interval {
		moved := slices.Clone(x)
		moved[j] = math.Float64bits(at)
		return f.at(moved)
	}
	below, above := sample(left), sample(right)
	samples := []interval{below, centre, above}
	switch {
	case below.isNaN && centre.isNaN && above.isNaN:
		return nan
	case slices.ContainsFunc(samples, func(v interval) bool { return !v.isNumber() }):
		return unknown
	case !slices.ContainsFunc(samples,
		func(v interval) bool { return v.lo.Cmp(centre.lo) != 0 || v.hi.Cmp(centre.hi) != 0 }):
		return point(number()) // flat, or far out of range throughout
	}
	slope := func(a, b interval, run float64) interval {
		return div(add(b, a.neg()), constant(run), firstBits)
	}
	before, after := slope(below, centre, from-left), slope(centre, above, right-from)
	bend := add(after, before.neg()).abs()
	if !bend.isNumber() || bend.hi.IsInf() {
		return unknown
	}
	return mul(move, add(after, around(number(), scaled(bend.hi, 1))))
}
