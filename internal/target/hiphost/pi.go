package hiphost

import (
	"fmt"
	"math/big"
	"strings"
)

// twoOverPiWords is how many 64-bit words of 2/pi V_TRIG_PREOP_F64 can read before its result underflows.
const twoOverPiWords = 20

// twoOverPi returns the C that defines the table of host/instructions.c.
func twoOverPi() string {
	const bits, guard = 64 * twoOverPiWords, 64
	one := new(big.Int).Lsh(big.NewInt(1), bits+guard)
	// pi/2 = 1 + 1/3 + (1*2)/(3*5) + (1*2*3)/(3*5*7) + ...
	halfPi, term := new(big.Int), new(big.Int).Set(one)
	for k := int64(1); term.Sign() > 0; k++ {
		halfPi.Add(halfPi, term)
		term.Quo(term.Mul(term, big.NewInt(k)), big.NewInt(2*k+1))
	}
	digits := one.Quo(one.Lsh(one, bits), halfPi).Text(16)
	var words strings.Builder
	for ; digits != ""; digits = digits[16:] {
		fmt.Fprintf(&words, "0x%s, ", digits[:16])
	}
	return "static const unsigned long long bitexact_two_over_pi[] = {" + words.String() + "};\n"
}
