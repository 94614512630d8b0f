package softfloat_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// Each number is made to lie a known part of the way from one float to the next, so its rounding is known too.
func TestRealsRoundAsTheNumbersDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, typ := range []num.Type{num.Half, num.Float, num.Double} {
		ends := []uint64{0, 1, typ.MinNormal() - 1, typ.MinNormal(), typ.One() - 1, typ.One(), typ.Inf() - 1}
		for range 3000 {
			below := random.Uint64N(typ.Inf())
			if random.IntN(2) == 0 {
				below = ends[random.IntN(len(ends))]
			}
			// The part is 0, 1/2 or 1, and then a hair more or less, down to far below a float64's range.
			hair := new(big.Float).SetMantExp(big.NewFloat(float64(random.IntN(3)-1)), -2-random.IntN(2000)>>random.IntN(6))
			part := new(big.Float).SetPrec(2200).Add(big.NewFloat(float64(random.IntN(3))/2), hair)
			if part.Sign() < 0 || part.Cmp(big.NewFloat(1)) >= 0 {
				continue
			}
			x := new(big.Float).SetMantExp(part, max(int(below>>typ.FracBits()), 1)-typ.Bias()-typ.FracBits())
			x.Add(x, big.NewFloat(typ.Float64(below)))
			sign, negative := uint64(0), random.IntN(2) == 0
			if negative {
				sign = typ.SignBit()
				x.Neg(x)
			}
			side, inexact := part.Cmp(big.NewFloat(0.5)), part.Sign() != 0
			for mode, up := range map[num.Mode]bool{
				num.RTE: side > 0 || side == 0 && below%2 == 1, num.RTZ: false, num.RTP: inexact && !negative, num.RTN: inexact && negative,
			} {
				want := sign | below
				if up {
					want++
				}
				if r := softfloat.RealOf(x); softfloat.FromReal(typ, mode, r) != want {
					t.Fatalf("%v, %v: %x gives %#x, want %#x", typ, mode, r, softfloat.FromReal(typ, mode, r), want)
				}
			}
		}
	}
}

func TestRealsOutsideTheRange(t *testing.T) {
	for _, typ := range []num.Type{num.Half, num.Float, num.Double} {
		huge, tiny := num.Real{Hi: 1, Lo: -0x1p-60, Exp: 1 << 20}, num.Real{Hi: 1, Exp: -1 << 20}
		for _, c := range []struct {
			r    num.Real
			mode num.Mode
			want uint64
		}{
			{huge, num.RTE, typ.Inf()},
			{huge, num.RTZ, typ.Inf() - 1},
			{tiny, num.RTE, 0},
			{tiny, num.RTP, 1},
			{num.Real{Hi: math.NaN()}, num.RTE, typ.NaN()},
			{softfloat.RealOf(big.NewFloat(math.Inf(-1))), num.RTZ, typ.SignBit() | typ.Inf()},
		} {
			if got := softfloat.FromReal(typ, c.mode, c.r); got != c.want {
				t.Errorf("%v, %v: %x gives %#x, want %#x", typ, c.mode, c.r, got, c.want)
			}
		}
	}
}
