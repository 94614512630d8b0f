package inputs

// Bisect returns two neighbours between which a function changes the value that it has at one number, on the way to
// another.
func Bisect[T comparable](from, to uint64, f func(uint64) T) (same, changed uint64) {
	for start := f(from); max(from, to)-min(from, to) > 1; {
		if middle := from/2 + to/2 + from&to&1; f(middle) == start {
			from = middle
		} else {
			to = middle
		}
	}
	return from, to
}

// NearLimits is for a float op whose result is flushed or clamped. To the plain op's recipe, it adds operands
// whose plain result lies at the least normal number or at 1, where the bits of one operand are found by bisection.
func NearLimits(plain Recipe, f func(x Args) uint64) Recipe {
	return Recipe(func(p *Plan) {
		t, r := p.Result, NewRand(0)
		for i := range 256 {
			limit, x := []uint64{t.MinNormal(), t.One()}[i%2], make(Args, len(p.Args))
			for j := range x {
				// Beside the least normal number, a sum needs small operands, and a product a moderate one.
				x[j] = r.Float(t, -r.Below(3)-(1-i%2)*(i>>(j+1)&1)*(t.Bias()-2))
			}
			j, sign := r.Below(len(x)), r.Bits()&t.SignBit()
			reaches := func(magnitude uint64) bool { x[j] = sign | magnitude; return t.Abs(f(x)) >= limit }
			low, high := Bisect(1, t.Inf()-1, reaches)
			for _, magnitude := range []uint64{low - 1, low, high, high + 1} {
				x[j] = sign | magnitude
				p.Directed = append(p.Directed, append(Args(nil), x...))
			}
		}
		// Elsewhere, most results would be clamped, and show nothing of their rounding.
		inside := p.Each(func(r *Rand, _ int) uint64 { return r.Float(t, -r.Between(1, 4)) })
		p.Draws = append(p.Draws, inside, inside)
	}).And(plain)
}

// ClampedSum is for an op that adds its third operand to a function of the other two: it puts the sum at each limit.
func ClampedSum(first Recipe, f func(x Args) uint64) Recipe {
	return first.And(func(p *Plan) {
		t := p.Args[0]
		atLimit := func(r *Rand) (a, b, c uint64) {
			a, b = r.Value(t), r.Value(t)
			return a, b, r.Near(t.SignBit() - f(Args{a, b}))
		}
		p.add(atLimit, atLimit)
	})
}
