package intrinsics

// The ops on pairs of half and bf16 whose lanes read each other.

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// complexFMA declares __hcmadd.
func (h *halves) complexFMA() {
	t := h.t
	r := h.newRow("cmadd", 3,
		"a * b + c, where a pair is a complex number with its real part first. Each part is two fused "+
			"multiply-adds, of which the first has the real part of a. A scalar is a real number.", fma.in(t)(num.RTE))
	r.Inputs = inputs.FloatFMA
	onPairs(r, func(lane int, low, high op.Args) uint64 { return complexFMA(t, low, high)[lane] })
	var rule op.Rule
	if t == num.BF16 {
		rule = op.Advisory(
			op.Rule{
				Text:   "an error of a sixteenth of its terms' magnitudes, since CUDA does not say how it rounds",
				Allows: func(o op.Outcome) bool { return nearComplexFMA(t, o) },
			},
			op.Rule{Text: "should round as __hcmadd does on half", Clause: "CUDA Math API"})
	}
	h.spell(r, "", "__hcmadd", rule)
	r.Edit(dialect.PTX).Pair = &op.Form{Needs: h.needs(ptx60sm53, ptx70sm80),
		Lower: func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			var re, im [3]ptx.Operand
			for i := range x {
				re[i], im[i] = lower.Unpack(b, t, x[i])
			}
			fused := b.Op(ptx.Fma, ptx.RN, lower.Type(t))
			return lower.Pack(b, t, fused(b.Op(ptx.Neg, lower.Type(t))(im[0]), im[1], fused(re[:]...)),
				fused(im[0], re[1], fused(re[0], im[1], im[2])))
		}}
}

// nearComplexFMA reports whether a part of __hcmadd keeps half of bf16's bits, as any order of roundings does.
// Where a term is not finite, or may overflow, every result does.
func nearComplexFMA(t num.Type, o op.Outcome) bool {
	size := func(x uint64) float64 { return math.Abs(t.Float64(x)) }
	terms := float64(size(o.Args[0])*size(o.Args[1])) + size(o.Args[2])
	if len(o.Args) > 3 { // the operands of both lanes follow, and then this lane's number
		re, im := o.Args[3:6], o.Args[6:9]
		first, second := re[1], im[1]
		if o.Args[9] == 1 {
			first, second = second, first
		}
		terms = float64(size(re[0])*size(first)) + float64(size(im[0])*size(second)) + size(o.Args[2])
	}
	if math.IsNaN(terms) || terms > size(t.Greatest())/2 {
		return true
	}
	return math.Abs(t.Float64(o.Got)-t.Float64(o.Want)) <= terms/16+size(t.MinNormal())
}

// ComplexFMA returns x*y + z for complex numbers, each with its real part first. It rounds each part twice, as CUDA's
// __hcmadd does.
func ComplexFMA[F AnyFloat](x, y, z [2]F) [2]F {
	parts := complexFMA(typeOf[F](), allBits([]F{x[0], y[0], z[0]}), allBits([]F{x[1], y[1], z[1]}))
	return [2]F{fromBits[F](parts[0]), fromBits[F](parts[1])}
}

func complexFMA(t num.Type, re, im op.Args) [2]uint64 {
	fused := func(a, b, c uint64) uint64 { return softfloat.FMA(t, num.RTE, a, b, c) }
	return [2]uint64{
		fused(im[0]^t.SignBit(), im[1], fused(re[0], re[1], re[2])), fused(im[0], re[1], fused(re[0], im[1], im[2])),
	}
}

// onPairs makes an op one whose lanes read each other, in a vector of whole pairs.
func onPairs(r *op.Row, ref func(lane int, low, high op.Args) uint64) {
	n := len(r.Args)
	r.Vector = func(r *op.Row, lanes int) {
		if lanes%2 == 0 {
			r.Group, r.Ref = 2, func(x op.Args) uint64 { return ref(int(x[3*n]), x[n:2*n], x[2*n:3*n]) }
		}
	}
}

func (h *halves) laneMoves() {
	t, pair := h.t, map[num.Type]string{num.Half: "half2", num.BF16: "bfloat162"}[h.t]
	type source struct{ operand, lane int }
	for _, m := range []struct {
		name, function, doc string
		from                [2]source
	}{
		{"swap_lanes", "__lowhigh2highlow", "The high lane of a, then its low lane.", [2]source{{0, 1}, {0, 0}}},
		{"repeat_low", "__low2" + pair, "The low lane of a, twice.", [2]source{{0, 0}, {0, 0}}},
		{"repeat_high", "__high2" + pair, "The high lane of a, twice.", [2]source{{0, 1}, {0, 1}}},
		{"low_lanes", "__lows2" + pair, "The low lane of a, then that of b.", [2]source{{0, 0}, {1, 0}}},
		{"high_lanes", "__highs2" + pair, "The high lane of a, then that of b.", [2]source{{0, 1}, {1, 1}}},
	} {
		r := h.newRow(m.name, 1+m.from[1].operand, m.doc+" It works on pairs; a scalar gives a.",
			func(x op.Args) uint64 { return x[0] })
		onPairs(r, func(lane int, low, high op.Args) uint64 {
			return [2]op.Args{low, high}[m.from[lane].lane][m.from[lane].operand]
		})
		r.Share(onlyMoved)
		h.spell(r, "", m.function, r.Form(dialect.PTX).Rule)
		r.Edit(dialect.PTX).Pair = &op.Form{Lower: func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			var lanes [2][2]ptx.Reg
			for i := range x {
				lanes[i][0], lanes[i][1] = lower.Unpack(b, t, x[i])
			}
			return lower.Pack(b, t, lanes[m.from[0].operand][m.from[0].lane], lanes[m.from[1].operand][m.from[1].lane])
		}}
	}
}
