package inputs

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// plain returns the plan that suits any op on these types.
func plain(args []num.Type, res num.Type) Plan {
	p := Plan{Args: args, Result: res, Edges: make([][]uint64, len(args)), Literals: make([][]uint64, len(args))}
	all := make([][]uint64, len(args))
	for i, t := range args {
		p.Edges[i], p.Literals[i] = edges(t), literals(t)
		all[i] = slices.Concat(p.Edges[i], nearPowersOfTwo(t))
	}
	edge := slices.Clone(p.Edges)
	p.Draws = []Draw{
		func(r *Rand, x Args) {
			copy(x, Args{r.Bits(), r.Bits(), r.Bits()})
			for i := 3; i < len(x); i++ {
				x[i] = r.Bits()
			}
		},
		p.Each(func(r *Rand, i int) uint64 { return r.Value(args[i]) }),
		p.Each(func(r *Rand, i int) uint64 { return r.Near(r.Pick(all[i]...)) }),
		p.Each(func(r *Rand, i int) uint64 {
			if r.Coin() {
				return r.Pick(edge[i]...)
			}
			return r.Value(args[i])
		}),
	}
	if len(args) > 3 { // crossing every edge would make too many
		for i, t := range args {
			p.Edges[i] = p.Edges[i][:6]
			if t.IsFloat() {
				p.Edges[i] = []uint64{t.One(), 0, 1, t.Inf() - 1, t.Inf() | t.SignBit(), t.NaN()}
			}
		}
	} else if len(args) > 1 {
		p.add(related(args))
	}
	return p
}

// Each returns the draw that makes every operand on its own.
func (p *Plan) Each(operand func(r *Rand, i int) uint64) Draw {
	return func(r *Rand, x Args) {
		for i := range x {
			x[i] = operand(r, i)
		}
	}
}

// related draws operands that are nearly equal or opposite, differ in one bit or
// one half, or whose sum or difference lies at a limit.
func related(args []num.Type) func(*Rand) (a, b, c uint64) {
	t := args[0]
	low := ones(t.Bits() / 2)
	return func(r *Rand) (a, b, c uint64) {
		a = r.Value(t)
		b = r.Pick(a, -a, a^t.SignBit(), t.SignBit()-a, low-a, a^1<<r.Below(t.Bits()), a^r.Bits()&low, a^r.Bits()&^low)
		return a, r.Near(b), r.Near(r.Pick(a, b, a-b, b-a, r.Value(args[len(args)-1])))
	}
}

// Value returns a value of type t, weighted toward those that faults hinge on.
func (r *Rand) Value(t num.Type) uint64 {
	if !t.IsFloat() {
		return r.Pattern(t.Bits())
	}
	exps := [...]int{r.Between(-t.Bias(), t.Bias()+1), r.Between(-8, 8), -t.Bias() + r.Below(3), t.Bias() - r.Below(3)}
	return r.Float(t, exps[r.Below(len(exps))])
}

// Float returns a float of either sign with a patterned significand, and an
// exponent as near to exp as the type has.
func (r *Rand) Float(t num.Type, exp int) uint64 {
	biased := uint64(min(max(exp+t.Bias(), 0), 2*t.Bias()+1))
	return r.Bits()&t.SignBit() | biased<<t.FracBits() | r.Pattern(t.FracBits())
}

// edges lists a type's few most telling values. The first three are also those
// that leave another operand's value in view.
func edges(t num.Type) []uint64 {
	if t.IsFloat() {
		one, least, unit := t.One(), t.MinNormal(), t.MinNormal()
		values := []uint64{one, one + unit + unit/2 | t.SignBit(), 0}
		for _, v := range []uint64{
			one + 1, 1, t.Inf() - 1, t.Inf(), t.NaN(), least, one - 1, one - unit, one + unit, least - 1, t.Inf() + 1,
		} {
			values = append(values, v, v|t.SignBit())
		}
		return append(values, t.SignBit(), one|t.SignBit())
	}
	top, half := t.SignBit(), uint64(1)<<(t.Bits()/2)
	return []uint64{
		1, t.Mask(), 0, top, top - 1, 2, half - 1, half, 0xa5a5a5a5_a5a5a5a5, -half, top + 1, 0x01234567_89abcdef,
		3, t.Mask() - 1, top - 2, top >> 1, half + 1, half >> 1, -half - 1, 0x55555555_55555555, top | half>>1,
	}
}

// Negated returns the bits of -x. An integer's may reach beyond its type.
func Negated(t num.Type, x uint64) uint64 {
	if t.IsFloat() {
		return x ^ t.SignBit()
	}
	return -x
}

// nearPowersOfTwo lists each power of two with its neighbours, in both signs. Every
// limit of every type is among them. Double's vast middle range is thinned out.
func nearPowersOfTwo(t num.Type) []uint64 {
	var values []uint64
	around := func(x uint64) {
		for _, v := range []uint64{x - 1, x, x + 1} {
			values = append(values, v, Negated(t, v))
		}
	}
	if !t.IsFloat() {
		for i := range t.Bits() {
			around(1 << i)
		}
		return values
	}
	for i := range t.FracBits() {
		values = append(values, 1<<i, t.SignBit()|(2<<i-1), t.Inf()|1<<i, t.SignBit()|t.NaN()|1<<i)
	}
	for exp := 1 - t.Bias(); exp <= t.Bias()+1; exp++ {
		if size := max(exp, -exp); size <= 66 || size >= t.Bias()-3 || exp%64 == 0 {
			around(uint64(exp+t.Bias()) << t.FracBits())
		}
	}
	return values
}

// literals lists the values that compilers have special rules for, and one that
// they have none for.
func literals(t num.Type) []uint64 {
	if t.IsFloat() {
		one, unit := t.One(), t.MinNormal()
		return []uint64{
			one + 5*unit, one + unit + unit/2, 0, t.SignBit(), one, one | t.SignBit(), one - 4*unit + unit*3/5, t.Inf(),
		}
	}
	return []uint64{32, 7, 0, 1, t.Mask(), t.SignBit(), t.SignBit() - 1, 0x01234567_89abcdef & t.Mask()}
}
