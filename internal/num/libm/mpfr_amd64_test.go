package libm

import (
	"math"
	"math/big"
	"runtime"
	"sync"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

const places = 128

// Loading a library makes the test binary dynamic, so this is for amd64 alone: the other tests then
// run under an arm64 emulator that has no C library.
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

// mpfrNumber is mpfr_t.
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
