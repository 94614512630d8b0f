package libm

import (
	"fmt"
	"math"
	"math/big"
	"runtime"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

// An oracle returns a function's true value, rounded to odd at 128 bits or more. NaN is nil.
type oracle func(operands []float64) *big.Float

const places = 128

var library = sync.OnceValues(func() (uintptr, error) { return purego.Dlopen("libmpfr.so.6", purego.RTLD_NOW) })

func needMPFR(t testing.TB) {
	t.Helper()
	handle, err := library()
	if err == nil {
		_, err = purego.Dlsym(handle, "mpfr_rootn_si")
	}
	if err != nil {
		testenv.Missing(t, "MPFR 4.2 (libmpfr6)")
	}
}

// mpfrNumber is mpfr_t on a 64-bit host.
type mpfrNumber struct {
	prec  int
	sign  int32
	exp   int
	limbs *big.Word
}

const (
	mpfrZero = math.MinInt64 + 1 + iota // values of exp
	mpfrNaN
	mpfrInf
)

func toMPFR(x *big.Float) *mpfrNumber {
	m := &mpfrNumber{64, 1, mpfrNaN, new(big.Word)}
	switch {
	case x == nil:
		return m
	case x.IsInf():
		m.exp = mpfrInf
	case x.Sign() == 0:
		m.exp = mpfrZero
	default:
		m.prec, m.exp = int(x.MinPrec()+63)&^63, x.MantExp(nil)
		whole, _ := scaled(x, m.prec-m.exp).Int(nil)
		m.limbs = &whole.Bits()[0]
	}
	if x.Signbit() {
		m.sign = -1
	}
	return m
}

// mpfr calls an MPFR function. It cuts the result to prec bits, a multiple of 64, and sets one
// more bit if that lost anything. So what overflows or underflows is finite and not zero.
func mpfr(name string, prec int, operands ...any) *big.Float {
	handle, _ := library()
	address, err := purego.Dlsym(handle, "mpfr_"+name)
	if err != nil {
		panic(err)
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pin := func(p unsafe.Pointer) uintptr { pinner.Pin(p); return uintptr(p) }
	limbs := make([]big.Word, prec/64)
	result := &mpfrNumber{prec, 1, mpfrNaN, &limbs[0]}
	args := []uintptr{pin(unsafe.Pointer(result))}
	for _, operand := range operands {
		switch v := operand.(type) {
		case int:
			args = append(args, uintptr(v))
		case *int32:
			args = append(args, pin(unsafe.Pointer(v)))
		case float64:
			args = append(args, pin(unsafe.Pointer(toMPFR(bigOf(v)))))
		default:
			args = append(args, pin(unsafe.Pointer(toMPFR(v.(*big.Float)))))
		}
	}
	const towardZero = 1
	ternary, _, _ := purego.SyscallN(address, append(args, towardZero)...)
	inexact := int32(ternary) != 0
	x := new(big.Float)
	switch {
	case result.exp == mpfrNaN:
		return nil
	case result.exp == mpfrInf:
		x.SetInf(false)
	case result.exp != mpfrZero:
		whole := new(big.Int).SetBits(limbs)
		if whole.Lsh(whole, 1); inexact {
			whole.SetBit(whole, 0, 1)
		}
		x = scaled(x.SetInt(whole), result.exp-prec-1)
	case inexact:
		x = scaled(bigOf(1), -1<<29)
	}
	if result.sign < 0 {
		x.Neg(x)
	}
	return x
}

func bigOf(x float64) *big.Float {
	if math.IsNaN(x) {
		return nil
	}
	return big.NewFloat(x)
}

func scaled(x *big.Float, n int) *big.Float { return new(big.Float).SetMantExp(x, n) }
func wide(prec int) *big.Float              { return new(big.Float).SetPrec(uint(prec)) }

func direct(name string) oracle {
	return func(a []float64) *big.Float {
		var operands []any
		for _, x := range a {
			operands = append(operands, x)
		}
		return mpfr(name, places, operands...)
	}
}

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
