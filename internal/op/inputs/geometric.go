package inputs

import "github.com/bitexact/bitexact/internal/num"

// Vectors chooses the operands of a geometric function.
type Vectors struct {
	// AnyScale means that the result is right even where the squares overflow or vanish.
	AnyScale bool
}

// scale draws the exponent of a vector's greatest lanes, and how far below it the others may lie.
// No operand or difference is subnormal, and no absolute bound is finer than the least normal number.
func (v Vectors) scale(r *Rand, t num.Type, operands int) (exp, spread int) {
	usual, widest, least := [2]int{-20, 20}, 20, 2*t.FracBits()-t.Bias()
	if t == num.Half {
		usual, widest, least = [2]int{2, 5}, 4, -10*(2-operands)
	}
	exp, spread = r.Between(usual[0], usual[1]), []int{0, 2, widest}[r.Below(3)]
	if v.AnyScale && r.Coin() { // near enough to the limits for squares to leave them
		exp = r.Between(least, t.Bias()-4)
	}
	return exp, spread
}

// Fill draws vectors of n whose lanes are alike in size, far apart, zero, or cancel those of the first operand.
func (v Vectors) Fill(r *Rand, t num.Type, n int, operands []Args) {
	for first := 0; first < len(operands[0]); first += n {
		exp, spread := v.scale(r, t, len(operands))
		alike := r.Below(4) == 0
		for which, operand := range operands {
			for i := first; i < first+n; i++ {
				operand[i] = r.Float(t, exp-r.Below(spread+1))
				if which > 0 && alike && !t.IsZero(operands[0][i]) {
					operand[i] = r.Near(operands[0][i]) ^ r.Pick(0, 0, t.SignBit())
				}
				if first == 0 || r.Below(12) == 0 {
					operand[i] &= t.SignBit()
				}
			}
		}
	}
}
