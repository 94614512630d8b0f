package libm

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"sync"
)

// An oracle returns a function's true value to about 128 bits, on the right side of every breakpoint. NaN is nil.
type oracle func(operands []float64) *big.Float

// oracles has the functions that are not just MPFR's of the same name.
var oracles = map[string]oracle{
	"rcbrt":      func(a []float64) *big.Float { return mpfr("rootn_si", places, a[0], -3) },
	"lgamma":     func(a []float64) *big.Float { return mpfr("lgamma", places, new(int32), a[0]) },
	"tgamma":     func(a []float64) *big.Float { return mpfr("gamma", places, a[0]) },
	"j1":         func(a []float64) *big.Float { return jnOracle([]float64{1, a[0]}) },
	"pown":       func(a []float64) *big.Float { return mpfr("pow_si", places, a[0], int(a[1])) },
	"rootn":      func(a []float64) *big.Float { return mpfr("rootn_si", places, a[0], int(a[1])) },
	"rsqrt":      rsqrtOracle,
	"powr":       powrOracle,
	"jn":         jnOracle,
	"yn":         ynOracle,
	"erfcx":      erfcxOracle,
	"erfinv":     erfinvOracle,
	"erfcinv":    erfcinvOracle,
	"normcdf":    normcdfOracle,
	"normcdfinv": normcdfinvOracle,
	"i0":         modifiedBessel(0),
	"i1":         modifiedBessel(1),
	"hypot":      rootOfSquares("sqrt"),
	"norm4d":     rootOfSquares("sqrt"),
	"rhypot":     rootOfSquares("rec_sqrt"),
	"rnorm3d":    rootOfSquares("rec_sqrt"),
}

func (f function) theirs(a []float64) *big.Float {
	if o := oracles[f.name]; o != nil {
		return o(a)
	}
	var operands []any
	for _, x := range a {
		operands = append(operands, x)
	}
	return mpfr(f.name, places, operands...)
}

var negativeZero = math.Copysign(0, -1)

// These four depart from MPFR where OpenCL C or CUDA does.

func rsqrtOracle(a []float64) *big.Float {
	if a[0] == 0 {
		return bigOf(1 / a[0])
	}
	return mpfr("rec_sqrt", places, a[0])
}

func powrOracle(a []float64) *big.Float {
	if math.IsNaN(a[1]) {
		return nil
	}
	return mpfr("powr", places, a[0], a[1])
}

func jnOracle(a []float64) *big.Float {
	switch {
	case a[0] < 0:
		return nil
	case a[1] == -inf && int(a[0])%2 == 1:
		return bigOf(negativeZero)
	}
	return mpfr("jn", places, int(a[0]), a[1])
}

func ynOracle(a []float64) *big.Float {
	if a[0] < 0 {
		return nil
	}
	return mpfr("yn", places, int(a[0]), a[1])
}

// The rest are functions that MPFR lacks.

// enough is a precision that shows the square of a small x beside 1.
func enough(x float64) int {
	_, exp := math.Frexp(x)
	return (256 + 2*max(-exp, 0)) &^ 63
}

func rootOfSquares(root string) oracle {
	return func(a []float64) *big.Float {
		sum := wide(4400)
		for _, x := range a {
			if !math.IsNaN(x) {
				sum.Add(sum, wide(106).Mul(bigOf(x), bigOf(x)))
			}
		}
		if !sum.IsInf() && slices.ContainsFunc(a, math.IsNaN) {
			return nil
		}
		return mpfr(root, places, sum)
	}
}

var rootPi = sync.OnceValue(func() *big.Float { return mpfr("gamma", 320, 0.5) })

func erfcxOracle(a []float64) *big.Float {
	x, prec := a[0], enough(a[0])
	if math.IsNaN(x) {
		return nil
	}
	square := wide(106).Mul(bigOf(x), bigOf(x))
	if x < 100 {
		return mpfr("mul", prec, mpfr("exp", prec, square), mpfr("erfc", prec, x))
	}
	sum, term := wide(prec), wide(prec).SetInt64(1)
	for k := 0.5; k < 30; k++ { // the asymptotic series
		sum.Add(sum, term)
		term.Quo(term.Mul(term, bigOf(-k)), square)
	}
	return sum.Quo(sum.Quo(sum, rootPi()), bigOf(x))
}

func normcdfOracle(a []float64) *big.Float {
	return mpfr("div_2ui", places, mpfr("erfc", 192, mpfr("div", 256, -a[0], mpfr("sqrt", 256, 2.0))), 1)
}

// solve finds where erf, or erfc with a slope of -1, has a value, by Newton's method.
func solve(name string, slope, value, guess float64) *big.Float {
	y := wide(256).SetFloat64(guess)
	for range 100 {
		step := wide(256).Sub(mpfr(name, 256, y), bigOf(value))
		step.Mul(step, mpfr("exp", 192, wide(256).Mul(y, y))).Mul(step, rootPi()).Mul(step, bigOf(slope/2))
		if y.Sub(y, step); step.Sign() == 0 || step.MantExp(nil) < y.MantExp(nil)-90 {
			return y
		}
	}
	panic(fmt.Sprint("no root of ", name, " at ", value))
}

func erfinvOracle(a []float64) *big.Float {
	x := a[0]
	if x == 0 || !(math.Abs(x) < 1) {
		return bigOf(math.Copysign(math.Erfinv(x), x))
	}
	return solve("erf", 1, x, math.Erfinv(x))
}

func erfcinvOracle(a []float64) *big.Float {
	x := a[0]
	if x < 0 || !(x <= 2) {
		return nil
	}
	if x == 0 || x >= 0.5 {
		return erfinvOracle([]float64{1 - x})
	}
	fraction, exp := math.Frexp(x)
	square := -math.Log(fraction) - float64(exp)*math.Ln2
	return solve("erfc", -1, x, math.Sqrt(max(square-math.Log(math.Pi*square)/2, 0.25)))
}

func normcdfinvOracle(a []float64) *big.Float {
	if a[0] == 0.5 {
		return bigOf(0)
	}
	return mpfr("mul", 256, erfcinvOracle([]float64{2 * a[0]}), mpfr("neg", 256, mpfr("sqrt", 256, 2.0)))
}

// modifiedBessel adds up the power series. Past 1000, it gives only a number that overflows every type.
func modifiedBessel(order float64) oracle {
	return func(a []float64) *big.Float {
		x := a[0]
		if order == 0 {
			x = math.Abs(x)
		}
		switch {
		case !finite(x) || x == 0 && order == 1:
			return bigOf(x)
		case math.Abs(x) > 1000:
			return scaled(wide(places).Quo(bigOf(x), bigOf(math.Pi)), 1<<20)
		}
		prec, half := enough(x), scaled(bigOf(x), -1)
		sum, term := wide(prec), wide(prec).SetInt64(1)
		if order == 1 {
			term.Set(half)
		}
		for k := 1.0; term.Sign() != 0 && (k == 1 || term.MantExp(nil) > sum.MantExp(nil)-prec); k++ {
			sum.Add(sum, term)
			term.Mul(term, half).Mul(term, half).Quo(term, bigOf(k*(k+order)))
		}
		return sum
	}
}
