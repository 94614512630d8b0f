package stated

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/precise"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

type vector = []*big.Float

// geometric is one of OpenCL C's geometric functions, with the error bound of its "Relative Error as ULPs".
type geometric struct {
	name     string
	operands []string
	exact    func(a, b vector) vector
	// The bound is fixed + perLane*n for vectors of n, on float and on double.
	float, double bound
	// absolute means that the bound counts max*max*FLT_EPSILON, and not ulps.
	absolute bool
	// anyScale means that the result is right even where the squares overflow or vanish.
	anyScale bool
}

type bound struct{ fixed, perLane float64 }

func dot(a, b vector) *big.Float {
	sum := precise.New(0)
	for i := range a {
		sum.Add(sum, precise.New(0).Mul(a[i], b[i]))
	}
	return sum
}

func length(a, _ vector) vector { return vector{precise.New(0).Sqrt(dot(a, a))} }

func distance(a, b vector) vector {
	var between vector
	for i := range a {
		between = append(between, precise.New(0).Sub(a[i], b[i]))
	}
	return length(between, nil)
}

func normalize(a, _ vector) (unit vector) {
	size := length(a, nil)[0]
	if size.Sign() == 0 {
		return a
	}
	for _, x := range a {
		unit = append(unit, precise.New(0).Quo(x, size))
	}
	return unit
}

func cross(a, b vector) (c vector) {
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		c = append(c, dot(vector{a[j], a[k]}, vector{b[k], precise.New(0).Neg(b[j])}))
	}
	return append(c, precise.New(0))[:len(a)]
}

func init() {
	one, two := []string{"a"}, []string{"a", "b"}
	for _, g := range []geometric{
		{"cross", two, cross, bound{3, 0}, bound{3, 0}, true, false},
		{"dot", two, func(a, b vector) vector { return vector{dot(a, b)} }, bound{-1, 2}, bound{-1, 2}, true, false},
		{"distance", two, distance, bound{2.5, 2}, bound{5.5, 2}, false, true},
		{"length", one, length, bound{2.75, 0.5}, bound{5.5, 1}, false, true},
		{"normalize", one, normalize, bound{2, 1}, bound{4.5, 1}, false, true},
		{"fast_distance", two, distance, bound{8191.5, 2}, bound{}, false, false},
		{"fast_length", one, length, bound{8191.5, 1}, bound{}, false, false},
		{"fast_normalize", one, normalize, bound{8192, 1}, bound{}, false, false},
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
	zeros := slices.Repeat(vector{precise.New(0)}, n)
	switch {
	case out.Type != num.Float && (out.Type != num.Double || g.double == bound{}):
		return fmt.Errorf("has no form for %s", out.Type)
	case n < 1 || n > 4 || g.name == "cross" && n < 3:
		return fmt.Errorf("has no form for vectors of %d", n)
	case out.Len() != calls*len(g.exact(zeros, zeros)) || !allChecked(out):
		return errors.New(`needs out, all "checked": one result for each work-item`)
	}
	return nil
}

// prepare draws vectors whose lanes are alike in size, far apart, zero, or cancel those of the other operand.
func (g geometric) prepare(t *Trial) {
	a, calls, r := t.Arg("a"), product(t.Global), inputs.NewRand(t.Rand.Uint64())
	f, n := a.Type, a.Len()/calls
	for call := range calls {
		exp, spread := r.Between(-20, 20), []int{0, 2, 20}[r.Below(3)]
		if g.anyScale && r.Coin() { // near enough to the limits for squares to leave them, but no difference
			exp = r.Between(2*f.FracBits()-f.Bias(), f.Bias()-4)
		}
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

func (g geometric) judge(t *Trial) {
	out, calls := t.Arg("out"), product(t.Global)
	f, n, b := out.Type, t.Arg("a").Len()/calls, g.float
	if f == num.Double {
		b = g.double
	}
	limit := b.fixed + b.perLane*float64(n)
	for call := range calls {
		var operands [2]vector
		var shown []result.Value
		var greatest uint64
		for j, name := range g.operands {
			for _, x := range t.Arg(name).Before[call*n:][:n] {
				operands[j], shown, greatest = append(operands[j], precise.Of(f, x)), append(shown, result.NewValue(f, x)), max(greatest, f.Abs(x))
			}
		}
		exact := g.exact(operands[0], operands[1])
		for k, value := range exact {
			i := call*len(exact) + k
			got, miss, unit := out.After[i], 0.0, "ulp"
			if g.absolute {
				unit = "times max*max*FLT_EPSILON"
				scale := max(f.Float64(greatest)*f.Float64(greatest)*0x1p-23, 0x1p-1000)
				miss, _ = precise.Error(f, got, value).Float64()
				miss /= scale
			} else if miss = precise.ULPError(f, got, value); f.Abs(got) < f.Inf() {
				out.Distance(min(miss, 0x1p64))
			}
			// The fourth lane of a cross product is no sum, but exactly zero.
			if miss <= limit && (g.name != "cross" || k < 3 || f.IsZero(got)) {
				out.Right(i)
			} else {
				rational, _ := value.Rat(nil)
				out.Wrong(i, softfloat.FromRat(f, num.RTE, rational), fmt.Sprintf("within %g %s", limit, unit), shown...)
			}
		}
	}
}
