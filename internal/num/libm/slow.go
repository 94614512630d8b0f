package libm

import (
	"math"
	"math/big"
	"math/bits"
)

// slow is the ball m * 2^exp ± rad, where m is cut to prec bits. A radius needs the range of
// a fast ball, but only its hi. Nothing changes m once the ball is made.
type slow struct {
	m         *big.Int
	exp, prec int
	rad       fast
}

func (x slow) of(v float64) slow {
	fraction, exp := math.Frexp(v)
	m := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(m))
	return slow{m: big.NewInt(m >> zeros), exp: exp - 53 + zeros, prec: x.prec}
}

// unit returns 2^exp.
func unit(exp int) fast { return fast{hi: 1, exp: exp} }

// at returns the same ball with another exp.
func (x slow) at(exp int) slow {
	switch {
	case exp < x.exp:
		x.m = new(big.Int).Lsh(x.m, uint(x.exp-exp))
	case exp > x.exp:
		x.m, x.rad = new(big.Int).Rsh(x.m, uint(exp-x.exp)), x.rad.add(unit(exp))
	}
	x.exp = exp
	return x
}

// cut returns a ball of x's precision. It takes m for its own.
func (x slow) cut(m *big.Int, exp int, rad fast) slow {
	if extra := m.BitLen() - x.prec; extra > 0 {
		exp += extra
		m, rad = m.Rsh(m, uint(extra)), rad.add(unit(exp))
	}
	return slow{m, exp, x.prec, fast{hi: rad.hi, exp: rad.exp}}
}

// size returns the midpoint's magnitude to about 50 bits.
func (x slow) size() fast {
	words := x.m.Bits()
	skipped := max(len(words)-128/bits.UintSize, 0)
	var size float64
	for i := len(words) - 1; i >= skipped; i-- {
		size = math.FMA(size, 1<<bits.UintSize, float64(words[i]))
	}
	return fast{hi: size, exp: x.exp + skipped*bits.UintSize}
}

func (x slow) add(y slow) slow {
	if x.m.Sign() == 0 {
		x, y = y, x
	}
	if y.m.Sign() == 0 {
		x.rad = x.rad.add(y.rad)
		return x
	}
	exp := max(min(x.exp, y.exp), max(x.top(), y.top())-2*x.prec)
	x, y = x.at(exp), y.at(exp)
	return x.cut(new(big.Int).Add(x.m, y.m), exp, x.rad.add(y.rad))
}

func (x slow) mul(y slow) slow {
	rad := x.rad.mul(y.size().add(y.rad)).add(y.rad.mul(x.size()))
	return x.cut(new(big.Int).Mul(x.m, y.m), x.exp+y.exp, rad)
}

func (x slow) div(y slow) slow {
	least := y.size().sub(y.rad)
	if !(least.hi > 0) {
		x.rad = fast{hi: inf}
		return x
	}
	rad := x.rad.add(x.size().div(y.size()).mul(y.rad)).div(least)
	if x.m.Sign() == 0 {
		return slow{x.m, 0, x.prec, rad}
	}
	x = x.at(x.top() - x.prec - y.m.BitLen())
	return x.cut(new(big.Int).Quo(x.m, y.m), x.exp-y.exp, rad.add(unit(x.exp-y.exp)))
}

func (x slow) sqrt() slow {
	if x.m.Sign() == 0 {
		x.rad = x.rad.sqrt()
		return x
	}
	x = x.at((x.top() - 2*x.prec) &^ 1)
	return x.cut(new(big.Int).Sqrt(x.m), x.exp/2, x.rad.div(x.size().sqrt()).add(unit(x.exp/2)))
}

func (x slow) top() int {
	if x.m.Sign() == 0 {
		return topOfZero
	}
	return x.exp + x.m.BitLen()
}

func (x slow) narrow() fast {
	if x.m.Sign() == 0 {
		return fast{rad: x.rad.hi, exp: x.rad.exp}
	}
	x = x.at(x.top() - 116)
	hi, _ := x.m.Float64()
	whole := x.of(hi).at(0).m
	lo, _ := new(big.Int).Sub(x.m, whole).Float64()
	v := fast{hi, lo, math.Abs(lo) * 0x1p-53, x.exp}
	return v.add(fast{rad: x.rad.hi, exp: x.rad.exp}).rescaled().scale(0)
}

func (x slow) minus(y fast) fast { return x.sub(x.of(y.hi).add(x.of(y.lo)).scale(y.exp)).narrow() }
func (x slow) sub(y slow) slow   { return x.add(y.neg()) }
func (x slow) neg() slow         { return slow{new(big.Int).Neg(x.m), x.exp, x.prec, x.rad} }
func (x slow) scale(n int) slow  { return slow{x.m, x.exp + n, x.prec, x.rad.scale(n)} }
func (x slow) mid() slow         { return slow{x.m, x.exp, x.prec, fast{}} }
func (x slow) widen(n int) slow  { return slow{x.m, x.exp, x.prec, x.rad.add(unit(n))} }
func (x slow) float() float64    { return math.Copysign(x.size().float(), float64(x.m.Sign())) }
