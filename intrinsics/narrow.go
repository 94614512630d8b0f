package intrinsics

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// The narrow floats of machine learning.

// BF16 is the bit pattern of a bfloat16 number: the upper half of a float.
type BF16 uint16

// ToBF16 returns x as a bfloat16 number, rounded once.
func ToBF16(x float32, mode Mode) BF16 {
	return BF16(softfloat.Convert(num.BF16, num.Float, num.Mode(mode), toBits(x)))
}

func narrowRows() []op.Row {
	r := conversion{dst: num.BF16, src: num.Float, mode: num.RTE}.row("convert_bf16_rte")
	r.Family, r.PTX.Needs = "narrow", op.Needs{Version: ptx.Version{Major: 7}, SM: 80}
	r.CUDA = op.Intrinsic("__float2bfloat16_rn", 1)
	r.CUDA.Also = []op.Spelling{op.Intrinsic("__float2bfloat16", 1).Spelling}
	r.CUDA.Pair = &op.Form{
		Spelling: op.Intrinsic("__float22bfloat162_rn", 1).Spelling,
		Also:     []op.Spelling{{Expr: "__floats2bfloat162_rn($0.x, $0.y)", Alias: "__floats2bfloat162_rn"}},
	}
	r.PTX.Pair = &op.Form{Needs: r.PTX.Needs, Lower: func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		first, second := lower.Unpack(b, num.Float, x[0])
		return b.Op(ptx.Cvt, ptx.RN, ptx.BF16x2, ptx.F32)(second, first)
	}}
	return []op.Row{r}
}
