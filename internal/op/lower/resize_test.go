package lower

import (
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/ptx"
)

// ptxas refuses .sat where it could change nothing.
func TestSaturateClampsOnlyWhereThatMatters(t *testing.T) {
	for pair, want := range map[[2]num.Type]string{
		{num.Long, num.UInt}: "cvt.s64.u32", {num.ULong, num.Int}: "cvt.sat.u64.s32",
		{num.Int, num.UInt}: "cvt.sat.s32.u32", {num.UShort, num.UChar}: "cvt.u16.u8",
	} {
		b := new(ptx.Module).NewEntry("k")
		Saturate(b, pair[0], pair[1], b.Reg(Arith(pair[1])))
		if got := slices.Collect(b.Func().Instrs()); len(got) != 1 || got[0].Mnemonic() != want {
			t.Errorf("%v: %v", pair, got)
		}
	}
}
