package libm

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

var (
	halfStride  = flag.Uint64("half-stride", 1021, "TestSweep takes every `N`th half")
	floatStride = flag.Uint64("float-stride", 67108859, "TestSweep takes every `N`th float")
)

func bigOfReal(r num.Real) *big.Float {
	return scaled(wide(2200).Add(bigOf(r.Hi), bigOf(r.Lo)), r.Exp)
}

// verify checks all that the package promises of a result.
func verify(t num.Type, got num.Real, want *big.Float) error {
	if want == nil || want.IsInf() || want.Sign() == 0 {
		if math.IsNaN(got.Hi) != (want == nil) || got.Lo != 0 || got.Exp != 0 ||
			want != nil && math.Float64bits(got.Hi) != math.Float64bits(softfloat.RealOf(want).Hi) {
			return errors.New("wrong special value")
		}
		return nil
	}
	if got.Special() || got.Hi+got.Lo/2 != got.Hi {
		return errors.New("malformed")
	}
	exact := softfloat.RealOf(want)
	for _, mode := range num.Modes {
		if a, b := softfloat.FromReal(t, mode, got), softfloat.FromReal(t, mode, exact); a != b {
			return fmt.Errorf("%v gives %#x, not %#x", mode, a, b)
		}
	}
	far := 299
	if t == num.Double {
		far = 1400 // The oracles of I0 and I1 stop short of the package's limit.
	}
	if exact.Exp < -far || exact.Exp > far {
		if exp := bigOfReal(got).MantExp(nil); exp > 1-far && exp < far-1 {
			return errors.New("too near the range")
		}
		return nil
	}
	miss := wide(64).Sub(bigOfReal(got), want)
	switch {
	case miss.Sign() != 0 && miss.MantExp(nil) > exact.Exp-1-t.FracBits()-16:
		return errors.New("more than 2^-16 ulp off")
	case got.Lo == 0 && miss.Sign() != 0:
		return errors.New("said to be exact")
	case got.Lo != 0 && int(want.MinPrec()) <= min(t.FracBits()+2, 53):
		return errors.New("said to be inexact")
	}
	return nil
}

func (f function) check(t *testing.T, typ num.Type, inputs ...[]float64) {
	t.Helper()
	failures := 0
	for _, a := range inputs {
		got, want := f.ours(typ, a), f.theirs(a)
		if err := verify(typ, got, want); err != nil {
			exact := nan
			if want != nil {
				exact = softfloat.RealOf(want)
			}
			t.Errorf("%s_%v%x: %v: got %x, want %x", f.name, typ, a, err, got, exact)
			if failures++; failures == 3 {
				t.FailNow()
			}
		}
	}
}

func TestVerifyRefusesWrongResults(t *testing.T) {
	aboveOne := wide(200).Add(bigOf(1), bigOf(0x1p-90))
	for name, c := range map[string]struct {
		got  num.Real
		want *big.Float
	}{
		"the wrong zero":       {num.Real{}, bigOf(negativeZero)},
		"a number for NaN":     {num.Real{Hi: 1}, nil},
		"the wrong side":       {num.Real{Hi: 1, Lo: -0x1p-90}, aboveOne},
		"a thousandth ulp off": {num.Real{Hi: 1 + 0x1p-33, Lo: 0x1p-90}, aboveOne},
		"falsely exact":        {num.Real{Hi: 1 + 0x1p-50}, aboveOne},
		"a near stand-in":      {num.Real{Hi: 1, Lo: 0x1p-60, Exp: 200}, scaled(aboveOne, 5000)},
	} {
		if verify(num.Float, c.got, c.want) == nil {
			t.Errorf("%s passes", name)
		}
	}
}

func TestAgainstMPFR(t *testing.T) {
	needMPFR(t)
	for _, f := range functions {
		t.Run(f.name, func(t *testing.T) {
			for _, typ := range floats {
				f.check(t, typ, append(f.hard(typ), f.drawn(typ, *seed, *samples)...)...)
			}
			f.check(t, num.Float, append(f.hard(num.Double), f.drawn(num.Double, *seed, *samples)...)...)
		})
	}
}

// Random operands seldom give a result that is exact, a tie, or a hair from one.
func TestResultsOnAndBesideBreakpoints(t *testing.T) {
	needMPFR(t)
	for _, typ := range floats {
		try := func(name string, a ...float64) {
			if finite(a[0]) {
				x, rest := a[0], a[1:]
				for _, x := range []float64{x, math.Nextafter(x, 0), math.Nextafter(x, inf)} {
					named(name).check(t, typ, append([]float64{x}, rest...))
				}
			}
		}
		for _, root := range []float64{2, 3, 0.625, 10, 4097, 1<<27 - 1} {
			for n, power := 1.0, root; n <= 40; n, power = n+1, power*root {
				try("pown", -root, n)
				try("pow", root*root, n/2)
				try("pow", power, -1.0/32)
				try("rootn", power, n)
				try("rootn", power, -n)
				try("log10", power)
				try("tgamma", n)
			}
		}
		for _, m := range []float64{2, 45, 4096, 5791, 94906264} { // Pythagorean triples, up to ties
			try("hypot", 2*m*(m+1), 2*m+1)
			try("rhypot", 2*m*(m+1), 2*m+1)
		}
		try("rnorm3d", 4, 0x1p-600, 0)
		try("norm4d", 1, 1, 1, 1)
		try("atan2", 3*0x1p-140, 1024)
		try("exp2", float64(-typ.Bias()-typ.FracBits()))
		for n := range 9 {
			named("jn").check(t, typ, []float64{float64(n), 105 * 0x1p-100})
		}
	}
}

// TestSweep compares the functions of one operand with MPFR. For every input of one of them:
//
//	go test ./internal/num/libm -v -timeout 0 -run 'Sweep/^sin$' -half-stride 1 -float-stride 1
func TestSweep(t *testing.T) {
	needMPFR(t)
	for _, f := range functions {
		if f.operands != "x" {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			for typ, stride := range map[num.Type]uint64{num.Half: *halfStride, num.Float: *floatStride} {
				for bits := *seed % stride; bits <= typ.Mask() && !t.Failed(); bits += stride {
					f.check(t, typ, []float64{typ.Float64(bits)})
				}
			}
		})
	}
}

func TestNearMultiplesAgainstMPFR(t *testing.T) {
	needMPFR(t)
	for _, name := range []string{"sin", "cos", "tan"} {
		for _, typ := range floats {
			for _, x := range NearMultiplesOfHalfPi(typ) {
				named(name).check(t, typ, []float64{x})
			}
		}
	}
}
