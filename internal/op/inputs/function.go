package inputs

import (
	"math"
	"slices"
	"sync"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/libm"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// number returns the value of a type that is nearest to v.
func number(t num.Type, v float64) uint64 {
	if !t.IsFloat() {
		return uint64(int64(max(min(v, 1<<31-1), -1<<31))) & t.Mask()
	}
	return softfloat.Convert(t, num.Double, num.RTE, math.Float64bits(v))
}

// switchPoints lists the magnitudes at which implementations switch from one method or table entry to the
// next, beside the powers of two: small whole numbers and their halves, and multiples of pi/4 and of ln 2.
func switchPoints(t num.Type) (all []uint64) {
	for k := 1.0; k <= 24; k++ {
		all = append(all, number(t, k/2), number(t, k/16), number(t, k*(math.Pi/4)), number(t, k*(math.Ln2/2)),
			number(t, k*k*k*(math.Pi/2)))
	}
	for _, v := range []float64{math.Sqrt2, math.Sqrt2 / 2, math.Sqrt2 - 1, math.E, 100, 1000, 1e6, 1<<22 + 0.5,
		1<<23 + 1, 1<<51 + 0.5, 1<<52 + 1} {
		all = append(all, number(t, v))
	}
	return all
}

// kind tells apart the results between which a function has an edge: NaN, the infinite, the
// normal, the subnormal and zero, of each sign, and those that are 1 or 2 or the operand itself.
func kind(t num.Type, x, result uint64) (k uint64) {
	if t.IsNaN(result) || !t.IsFloat() {
		return result
	}
	abs := t.Abs(result)
	for _, holds := range []bool{abs != result, abs == 0, abs < t.MinNormal(), abs == t.Inf(), abs == t.One(),
		abs == t.One()+t.MinNormal(), result == x} {
		k *= 2
		if holds {
			k++
		}
	}
	return k
}

// edgesOf finds, by bisection, the values of a float operand at which a function changes its kind of result:
// where it overflows, underflows, saturates or leaves its domain, and its zeros and poles. It looks between
// neighbouring powers of two, and between the first few eighths.
func edgesOf(t, result num.Type, f func(x uint64) uint64, eighths int) (found []uint64) {
	grid := []uint64{1, t.Inf() - 1}
	for exp := 1 - t.Bias(); exp <= t.Bias(); exp++ {
		if max(exp, -exp) <= 12 || exp%(1+t.Bias()/32) == 0 {
			grid = append(grid, uint64(exp+t.Bias())<<t.FracBits()+t.MinNormal()/3)
		}
	}
	for k := range eighths {
		grid = append(grid, number(t, (float64(k)+0.3)/8))
	}
	slices.Sort(grid)
	for _, sign := range []uint64{0, t.SignBit()} {
		kindAt := func(x uint64) uint64 { return kind(result, x|sign, f(x|sign)) }
		for i, end := range grid[1:] {
			// One interval may hold several edges, such as those of the subnormal results.
			for low, last, n := grid[i], kindAt(end), 0; n < 4 && kindAt(low) != last; n++ {
				_, low = Bisect(low, end, kindAt)
				found = append(found, low|sign)
			}
		}
	}
	return found
}

// heldValues lists the values at which other operands are held while the edges in one are sought.
func heldValues(t num.Type) []uint64 {
	if !t.IsFloat() {
		return []uint64{2, 3, t.Mask(), t.Mask() - 2, 37}
	}
	return []uint64{
		number(t, 2), number(t, -3), number(t, 0.3), number(t, 10), t.One() + 1, t.One() - 1, t.MinNormal(),
		t.Inf() - 1,
	}
}

// Function is for a function of the math library, which it asks where its edges lie. It tries both sides of each
// edge and each switch point, and every binade of either sign. Those cases come in no order, so that vectors hold
// unlike values.
func Function(f func(x Args) uint64) Recipe {
	var once sync.Once
	var centres, directed []Args
	return func(p *Plan) {
		once.Do(func() { centres, directed = p.criticalInputs(f) })
		p.Directed = append(p.Directed, directed...)
		ordinary := func(spread int) Draw {
			return p.Each(func(r *Rand, i int) uint64 {
				if t := p.Args[i]; t.IsFloat() {
					return r.Float(t, r.Between(-spread, spread))&^ones(t.FracBits()) | r.Bits()&ones(t.FracBits())
				}
				return uint64(r.Between(-spread*spread, spread*spread))
			})
		}
		approaching := func(r *Rand, x Args) {
			copy(x, centres[r.Below(len(centres))])
			if j := r.Below(len(x)); p.Args[j].IsFloat() {
				reach := 1 << r.Below(p.Args[j].FracBits())
				x[j] += uint64(r.Between(-reach, reach))
			}
		}
		// Operands of one size, whatever that is, are those that all count.
		alike := func(r *Rand, x Args) {
			exp := r.exponent(p.Args[slices.IndexFunc(p.Args, num.Type.IsFloat)])
			for j, t := range p.Args {
				x[j] = uint64(r.Between(-exp-40, -exp+40))
				if t.IsFloat() {
					x[j] = r.Float(t, exp+r.Between(-3, 3))
				}
			}
		}
		p.Draws = append(p.Draws, ordinary(2), approaching, ordinary(10), approaching, ordinary(5), alike)
	}
}

// criticalInputs returns the inputs at a function's edges and switch points, and the directed cases.
func (p *Plan) criticalInputs(f func(Args) uint64) (centres, directed []Args) {
	r := NewRand(0)
	for j, t := range p.Args {
		if !t.IsFloat() {
			continue
		}
		// with returns the input in which the other operands are at one of their held values.
		with := func(choice int, value uint64) Args {
			x := make(Args, len(p.Args))
			for i, t := range p.Args {
				x[i] = heldValues(t)[choice%len(heldValues(t))]
			}
			x[j] = value
			return x
		}
		add := func(choice int, value uint64, reach uint64) {
			centres = append(centres, with(choice, value))
			for step := range 2*reach + 1 {
				directed = append(directed, with(choice, value+step-reach))
			}
		}
		held, eighths := 1, 400
		if len(p.Args) > 1 {
			held, eighths = len(heldValues(t)), 0
		}
		for choice := range held {
			x := with(choice, 0)
			for _, edge := range edgesOf(t, p.Result, func(value uint64) uint64 { x[j] = value; return f(x) },
				eighths) {
				add(choice, edge, 3)
			}
		}
		for i, point := range switchPoints(t) {
			add(i, point, 2)
			add(i+1, point|t.SignBit(), 2)
		}
		for i := range max(2048/len(p.Args), 4*t.Bias()+2) {
			biased := uint64(i / 2 % (2*t.Bias() + 1))
			directed = append(directed,
				with(i/2, uint64(i%2)*t.SignBit()|biased<<t.FracBits()|r.Bits()&ones(t.FracBits())))
		}
	}
	for i := range directed {
		other := r.Below(i + 1)
		directed[i], directed[other] = directed[other], directed[i]
	}
	return centres, directed
}

// And returns the recipe that follows one with another.
func (first Recipe) And(second Recipe) Recipe {
	if second == nil {
		return first
	}
	return func(p *Plan) {
		first(p)
		second(p)
	}
}

// Angle is for a function of an angle: in each binade, the number that lies closest to a multiple
// of pi/2. A small number follows each, since it must not be reduced as its neighbour is.
func Angle(p *Plan) {
	t, r := p.Args[0], NewRand(0)
	for _, v := range libm.NearMultiplesOfHalfPi(t) {
		p.Directed = append(p.Directed, Args{number(t, v) | r.Bits()&t.SignBit()}, Args{r.Float(t, -r.Below(30))})
	}
}

// Power is for a power: exponents that put the result anywhere in its range and just outside it, also
// for bases very near 1, and whole exponents of every size, odd and even, for bases of either sign.
func Power(p *Plan) {
	t, e := p.Args[0], p.Args[1]
	p.Literals[1] = nil
	for _, v := range []float64{2, -1, 3, 0, 1, -2, 0.5, -0.5} {
		if e.IsFloat() || v == math.Trunc(v) {
			p.Literals[1] = append(p.Literals[1], number(e, v))
		}
	}
	for _, v := range []float64{0.25, 1.5, 2.5, 3, 4, 100, 1<<10 + 1, 1<<23 + 1, 1<<24 - 1, 1 << 31, 1<<32 + 1,
		1<<52 + 1, 1<<53 - 1, 1 << 63, 1 << 64} {
		for j, t := range p.Args {
			p.Edges[j] = append(slices.Clip(p.Edges[j]), number(t, v), number(t, -v))
		}
	}
	inRange := func(r *Rand) (a, b, _ uint64) {
		a = t.Abs(r.Pick(r.Value(t), r.Float(t, r.Between(-3, 3)),
			t.One()+uint64(r.Between(-1, 1)<<r.Below(t.FracBits()))+r.Bits()%8))
		log := libm.Log2(num.Float, t.Float64(a))
		if log.Special() {
			return a, r.Value(e), 0
		}
		power := (float64(r.exponent(t)) + float64(r.Below(1024))/1024) / math.Ldexp(log.Hi, log.Exp)
		if r.Coin() {
			return a | r.Bits()&t.SignBit(), number(e, math.Round(power)), 0
		}
		return a, number(e, power), 0
	}
	p.add(inRange, inRange, inRange, inRange)
}

// Order is for a Bessel function, whose first operand is an order. Libraries count up to it, so it stays small.
func Order(p *Plan) {
	p.Confine = func(x Args) {
		if n := uint32(x[0]); n > libm.MaxOrder && n != math.MaxUint32 {
			x[0] = uint64(n % 16)
			if n%13 == 0 {
				x[0] = libm.MaxOrder
			}
		}
	}
}
