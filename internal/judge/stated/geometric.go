package stated

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/mathopt"
	"github.com/bitexact/bitexact/internal/target"
)

type vector = []*big.Float

// geometric is one of OpenCL C's geometric functions, with the error bound of its "Relative Error as ULPs".
type geometric struct {
	name     string
	operands []string
	exact    func(a, b vector) vector
	// The bound is fixed + perLane*n for vectors of n, on half, float and double. Zeros mean that there is no such form.
	half, float, double bound
	// absolute means that the bound counts max*max*FLT_EPSILON, or HALF_EPSILON on half, and not ulps.
	absolute bool
	// anyScale means that the result is right even where the squares overflow or vanish.
	anyScale bool
}

type bound struct{ fixed, perLane float64 }

func (g geometric) on(f num.Type) bound {
	return map[num.Type]bound{num.Half: g.half, num.Float: g.float, num.Double: g.double}[f]
}

// zero returns a number whose arithmetic is far finer than any error bound.
func zero() *big.Float { return new(big.Float).SetPrec(256) }

func dot(a, b vector) *big.Float {
	sum := zero()
	for i := range a {
		sum.Add(sum, zero().Mul(a[i], b[i]))
	}
	return sum
}

func length(a, _ vector) vector { return vector{zero().Sqrt(dot(a, a))} }

func distance(a, b vector) vector {
	var between vector
	for i := range a {
		between = append(between, zero().Sub(a[i], b[i]))
	}
	return length(between, nil)
}

func normalize(a, _ vector) (unit vector) {
	size := length(a, nil)[0]
	if size.Sign() == 0 {
		return a
	}
	for _, x := range a {
		unit = append(unit, zero().Quo(x, size))
	}
	return unit
}

func cross(a, b vector) (c vector) {
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		c = append(c, dot(vector{a[j], a[k]}, vector{b[k], zero().Neg(b[j])}))
	}
	return append(c, zero())[:len(a)]
}

func init() {
	one, two := []string{"a"}, []string{"a", "b"}
	for _, g := range []geometric{
		{"cross", two, cross, bound{3, 0}, bound{3, 0}, bound{3, 0}, true, false},
		{"dot", two, func(a, b vector) vector { return vector{dot(a, b)} }, bound{-1, 2}, bound{-1, 2}, bound{-1, 2}, true, false},
		{"distance", two, distance, bound{0, 2}, bound{2.5, 2}, bound{5.5, 2}, false, true},
		{"length", one, length, bound{0.25, 0.5}, bound{2.75, 0.5}, bound{5.5, 1}, false, true},
		{"normalize", one, normalize, bound{1, 1}, bound{2, 1}, bound{4.5, 1}, false, true},
		{"fast_distance", two, distance, bound{}, bound{8191.5, 2}, bound{}, false, false},
		{"fast_length", one, length, bound{}, bound{8191.5, 1}, bound{}, false, false},
		{"fast_normalize", one, normalize, bound{}, bound{8192, 1}, bound{}, false, false},
	} {
		Register(g.name, Check{Fits: g.fits, Prepare: g.prepare, Judge: g.judge, Unsupported: func(d target.Device) string {
			if d.Float.Embedded {
				return "the error of geometric functions is implementation-defined in the embedded profile"
			}
			return ""
		}})
	}
}

func (g geometric) fits(c *Case) error {
	out, _ := c.Arg("out")
	a, _ := c.Arg("a")
	calls := product(c.Global)
	n := a.Len() / calls
	for _, name := range g.operands {
		if operand, _ := c.Arg(name); operand.Data == nil || operand.Type != out.Type || operand.Len() != n*calls {
			return fmt.Errorf("needs %v, with data of the type of out: one vector for each work-item", g.operands)
		}
	}
	zeros := slices.Repeat(vector{zero()}, n)
	switch {
	case g.on(out.Type) == bound{}:
		return fmt.Errorf("has no form for %s", out.Type)
	case n < 1 || n > 4 || g.name == "cross" && n < 3:
		return fmt.Errorf("has no form for vectors of %d", n)
	case out.Len() != calls*len(g.exact(zeros, zeros)) || !allChecked(out):
		return errors.New(`needs out, all "checked": one result for each work-item`)
	}
	return nil
}

// scale draws the exponent of a vector's greatest lanes, and how far below it the others may lie.
// No operand or difference is subnormal, and no absolute bound is finer than the least normal number.
func (g geometric) scale(r *inputs.Rand, f num.Type) (exp, spread int) {
	usual, widest, least := [2]int{-20, 20}, 20, 2*f.FracBits()-f.Bias()
	if f == num.Half {
		usual, widest, least = [2]int{2, 5}, 4, -10*(2-len(g.operands))
	}
	exp, spread = r.Between(usual[0], usual[1]), []int{0, 2, widest}[r.Below(3)]
	if g.anyScale && r.Coin() { // near enough to the limits for squares to leave them
		exp = r.Between(least, f.Bias()-4)
	}
	return exp, spread
}

// prepare draws vectors whose lanes are alike in size, far apart, zero, or cancel those of the other operand.
func (g geometric) prepare(t *Trial) {
	a, calls, r := t.Arg("a"), product(t.Global), inputs.NewRand(t.Rand.Uint64())
	f, n := a.Type, a.Len()/calls
	for call := range calls {
		exp, spread := g.scale(r, f)
		alike := r.Below(4) == 0
		for _, name := range g.operands {
			for i := call * n; i < (call+1)*n; i++ {
				x := r.Float(f, exp-r.Below(spread+1))
				if name != "a" && alike && !f.IsZero(a.Before[i]) {
					x = r.Near(a.Before[i]) ^ r.Pick(0, 0, f.SignBit())
				}
				if call == 0 || r.Below(12) == 0 {
					x &= f.SignBit()
				}
				t.Arg(name).Before[i] = x
			}
		}
	}
}

// rule returns the rule of one lane of the result, as an op on all the lanes of the operands.
func (g geometric) rule(t *Trial, f num.Type, n, lane int) *judge.Rule {
	row := &op.Row{Args: slices.Repeat([]num.Type{f}, n*len(g.operands)), Result: f}
	row.RoundFrom(func(x op.Args) num.Real {
		var lanes vector
		for _, bits := range x {
			lanes = append(lanes, zero().SetFloat64(f.Float64(bits)))
		}
		return softfloat.RealOf(g.exact(lanes[:n], lanes[n:])[lane])
	})
	b := g.on(f)
	limit := b.fixed + b.perLane*float64(n)
	rule := op.Rule{Text: fmt.Sprintf("within %g ulp", limit), Bound: op.Bound{ULP: limit}.Always()}
	if g.absolute {
		name, epsilon := "FLT_EPSILON", 0x1p-23
		if f == num.Half {
			name, epsilon = "HALF_EPSILON", 0x1p-10
		}
		rule.Text, rule.Bound = fmt.Sprintf("within %g times max*max*%s", limit, name), func(x op.Args) op.Bound {
			greatest := f.Float64(slices.MaxFunc(x, func(a, b uint64) int { return cmp.Compare(f.Abs(a), f.Abs(b)) }))
			return op.Bound{Absolute: limit * greatest * greatest * epsilon}
		}
	}
	env := t.env()
	if g.name == "cross" && lane == 3 { // which is no sum
		rule, env.MaxULP = op.Rule{Text: "a zero", Bound: op.Bound{}.Always()}, 0
	}
	if strings.HasSuffix(g.name, "normalize") && t.Device.Math.Has(mathopt.FiniteOnly) { // which may violate edge cases, such as the zero vector
		rule.Domain = func(x op.Args) bool { return slices.ContainsFunc(x, func(lane uint64) bool { return !f.IsZero(lane) }) }
	}
	row.Everywhere(rule)
	return judge.NewRule(row, env, false)
}

func (g geometric) judge(t *Trial) {
	out, calls := t.Arg("out"), product(t.Global)
	n, lanes := t.Arg("a").Len()/calls, out.Len()/calls
	for lane := range lanes {
		rule := g.rule(t, out.Type, n, lane)
		for call := range calls {
			var x op.Args
			for _, name := range g.operands {
				x = append(x, t.Arg(name).Before[call*n:][:n]...)
			}
			t.Hold(out, call*lanes+lane, rule, x)
		}
	}
}
