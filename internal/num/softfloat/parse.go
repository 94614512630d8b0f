package softfloat

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
)

var decimal = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?$`)

// Parse reads a scalar of any type. Text that starts with 0x is a bit pattern.
// Anything else is a decimal value, nan or inf; floats round once, to nearest.
func Parse(t num.Type, text string) (uint64, error) {
	lower := strings.ToLower(text)
	if digits, ok := strings.CutPrefix(lower, "0x"); ok {
		n, ok := new(big.Int).SetString(digits, 16)
		if !ok || strings.ContainsAny(digits, "+-") || n.BitLen() > t.Bits() {
			return 0, fmt.Errorf("%.80q is not a pattern of the %d bits of a %s", text, t.Bits(), t)
		}
		return n.Uint64(), nil
	}
	if !t.IsFloat() {
		n, ok := new(big.Int).SetString(lower, 10)
		lowest := big.NewInt(int64(t.Extend(t.Min())))
		if !ok || n.Cmp(lowest) < 0 || n.Cmp(new(big.Int).SetUint64(t.Max())) > 0 {
			return 0, fmt.Errorf("%.80q is not a %s: give a whole number from %s to %s, or bits as 0x... instead",
				text, t, t.Decimal(t.Min()), t.Decimal(t.Max()))
		}
		return n.And(n, new(big.Int).SetUint64(t.Mask())).Uint64(), nil
	}
	magnitude, neg := strings.CutPrefix(lower, "-")
	if !neg {
		magnitude = strings.TrimPrefix(magnitude, "+")
	}
	switch infinite := magnitude == "inf" || magnitude == "infinity"; {
	case magnitude == "nan" && t.Beyond() == num.Nothing, infinite && t.Beyond() != num.Infinities, neg && t.IsScale():
		return 0, fmt.Errorf("%.80q is not a value that a %s has", text, t)
	case magnitude == "nan":
		return sign(t, neg) | t.NaN(), nil
	case infinite:
		return sign(t, neg) | t.Inf(), nil
	}
	if decimal.MatchString(magnitude) {
		if value, ok := new(big.Rat).SetString(magnitude); ok {
			return signed(t, neg, FromRat(t, num.RTE, value)), nil
		}
	}
	return 0, fmt.Errorf("%.80q is not a %s: give a decimal, nan, inf, or bits as 0x... instead", text, t)
}

// FromRat returns a rational number as a float of type t.
func FromRat(t num.Type, mode num.Mode, value *big.Rat) uint64 {
	top, bottom := new(big.Int).Abs(value.Num()), new(big.Int).Set(value.Denom())
	exp := top.BitLen() - bottom.BitLen() - 62
	top.Lsh(top, uint(max(-exp, 0)))
	bottom.Lsh(bottom, uint(max(exp, 0)))
	quotient, rest := top.QuoRem(top, bottom, new(big.Int))
	return round(t, finite{value.Sign() < 0, exp, quotient.Uint64() | uint64(rest.Sign())}, mode)
}
