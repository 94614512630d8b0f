package softfloat_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

func TestNarrowFloatsReadAsTheyPrint(t *testing.T) {
	for _, typ := range num.Narrow[2:] {
		for bits := range typ.Mask() + 1 {
			if got, err := softfloat.Parse(typ, typ.Decimal(bits)); err != nil || !typ.Same(got, bits) {
				t.Errorf("%s %#x prints as %s, which reads as %#x (%v)", typ, bits, typ.Decimal(bits), got, err)
			}
		}
	}
}

func TestAValueThatATypeLacksIsRefused(t *testing.T) {
	for text, typ := range map[string]num.Type{"nan": num.E2M1, "inf": num.E4M3, "-inf": num.E3M2, "-2": num.E8M0, "0x10": num.E2M1} {
		if bits, err := softfloat.Parse(typ, text); err == nil {
			t.Errorf("%s reads as the %s %#x", text, typ, bits)
		}
	}
	if bits, err := softfloat.Parse(num.E4M3FNUZ, "-0"); bits != 0 || err != nil {
		t.Errorf("-0 reads as %#x (%v) in a type with one zero", bits, err)
	}
}
