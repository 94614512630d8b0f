package intrinsics

// Comparisons and tests of half and bf16. A scalar gives an int. A pair gives a mask in each lane,
// which is the same op at width 2, or 1.0 in each lane, or one answer for both.

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func (h *halves) comparisons() {
	t := h.t
	for _, c := range []struct {
		how                      ptx.Modifier
		ordered, unordered, text string
	}{
		{ptx.EQ, "isequal", "isequal_unordered", "a == b"},
		{ptx.NE, "islessgreater", "isnotequal", "a < b or a > b"},
		{ptx.LT, "isless", "isless_unordered", "a < b"},
		{ptx.LE, "islessequal", "islessequal_unordered", "a <= b"},
		{ptx.GT, "isgreater", "isgreater_unordered", "a > b"},
		{ptx.GE, "isgreaterequal", "isgreaterequal_unordered", "a >= b"},
	} {
		ordered := floatRelation(t, c.how)
		h.comparison(c.ordered, c.how, c.text, ordered)
		h.comparison(c.unordered, c.how+"u", c.text+", or either is NaN", func(x op.Args) bool {
			return ordered(x) || t.IsNaN(x[0]) || t.IsNaN(x[1])
		})
	}
}

func (h *halves) comparison(name string, how ptx.Modifier, text string, holds op.Domain) {
	t, function := h.t, "__h"+string(how)
	test := testRow(name, t, 2, text, holds, lower.Instruction(ptx.Setp, how, lower.Type(t)))
	mask := op.Form{
		Lower: lower.Instruction(ptx.Set, how, ptx.U32, lower.PairType(t)), Needs: h.needs(ptx65sm53, ptx78sm90),
	}
	r := h.declare(test)
	h.spell(r, function, function+"2_mask", op.Rule{})
	r.Set(op.Form{Lower: test.Form(dialect.PTX).Lower, Needs: h.needs(ptx60sm53, ptx78sm90), Pair: &mask}, dialect.PTX)
	if name == "isequal" || name == "isnotequal" {
		h.openCL(r, *test.Form(dialect.OpenCL))
	}

	r = h.setRow(string(how), 2, text, holds)
	h.spell(r, "", function+"2", op.Rule{})
	h.lower(r, h.needs(ptx60sm53, ptx78sm90), func(float ptx.Type) lower.Func {
		return lower.Instruction(ptx.Set, how, float, float)
	})

	r = h.newRow("all_"+string(how), 2, "1 in both lanes if in both lanes of a pair "+text+
		", and 0 otherwise. A scalar stands for both lanes.", test.Ref)
	r.Result, r.Inputs = num.Short, neighbours
	onPairs(r, func(_ int, low, high op.Args) uint64 { return test.Ref(low) & test.Ref(high) })
	h.spell(r, "", "__hb"+string(how)+"2", op.Rule{})
	for _, pair := range []*op.Form{r.Form(dialect.CUDA).Pair, r.Form(dialect.HIP).Pair} {
		pair.Expr += " ? 0x10001 : 0"
	}
	if how == ptx.NE || how == ptx.NEU { // "a != b" may mean that the pairs differ at all
		alsoAllow(&r.Edit(dialect.HIP).Rule, "1 if either lane differs", func(o op.Outcome) bool {
			return o.Got == 1 && len(o.Args) > 2 && (holds(o.Args[2:4]) || holds(o.Args[4:6]))
		})
	}
	r.Edit(dialect.PTX).Pair = &op.Form{Needs: mask.Needs, Lower: func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Selp, ptx.B32)(ptx.Int(0x10001), ptx.Int(0),
			b.Op(ptx.Setp, ptx.EQ, ptx.B32)(mask.Lower(b, x...), ptx.Int(-1)))
	}}
}

// neighbours draws operands that are equal, one step apart or unordered, so that every outcome in one lane meets every
// one in the other.
func neighbours(p *inputs.Plan) {
	t := p.Args[0]
	p.Draws = append(p.Draws, func(r *inputs.Rand, x op.Args) {
		a := r.Value(t)
		x[0], x[1] = r.Pick(a, a, a, t.NaN()), r.Pick(a, a, a, a+1, a-1, t.NaN())
	})
}

// setRow declares a test whose answer is a float.
func (h *halves) setRow(name string, n int, text string, holds op.Domain) *op.Row {
	return h.newRow("set_"+name, n, "1.0 if "+text+", and +0 otherwise.", giving(h.t.One(), holds))
}

func (h *halves) classes() {
	t := h.t
	isNaN, needs := func(x op.Args) bool { return t.IsNaN(x[0]) }, h.needs(ptx60sm53, ptx78sm90)
	unordered := func(opcode ptx.Opcode, types ...ptx.Suffix) lower.Func {
		return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			return b.Op(opcode, append([]ptx.Suffix{ptx.Unordered}, types...)...)(x[0], x[0])
		}
	}
	test := testRow("isnan", t, 1, "a is NaN", isNaN, unordered(ptx.Setp, lower.Type(t)))
	r := h.declare(test)
	h.spell(r, "__hisnan", "", op.Rule{})
	r.Set(op.Form{Lower: test.Form(dialect.PTX).Lower, Needs: needs}, dialect.PTX)
	r.Edit(dialect.HIP).Rule = op.Rule{}

	r = h.setRow("nan", 1, "a is NaN", isNaN)
	h.spell(r, "", "__hisnan2", op.Rule{})
	eitherSign := likeCUDA("__hisnan2", op.Rule{}, "true may be -1.0", func(o op.Outcome) bool {
		return o.Want != 0 && t.Abs(o.Got) == o.Want
	})
	r.SetRule(eitherSign, dialect.HIP)
	h.lower(r, needs, func(float ptx.Type) lower.Func { return unordered(ptx.Set, float, float) })

	if t == num.Half {
		r = h.setRow("inf", 1, "a is infinite", func(x op.Args) bool { return t.IsInf(x[0]) })
		r.Edit(dialect.HIP).Pair = &op.Form{Spelling: op.Intrinsic("__hisinf2", 1).Spelling}
		r.SetRule(op.Advisory(eitherSign,
			op.Rule{Text: "true should be 1.0, as in CUDA's __hisnan2", Clause: "CUDA Math API"}), dialect.HIP)
	}

	r = h.newRow("isinf_sign", 1, "1 if a is positive infinity, -1 if it is negative infinity, and 0 otherwise.",
		func(x op.Args) uint64 {
			if !t.IsInf(x[0]) {
				return 0
			}
			return unsigned(int32(math.Copysign(1, t.Float64(x[0]))))
		})
	r.Result = num.Int
	h.spell(r, "__hisinf", "", op.Rule{})
	r.SetRule(likeCUDA("__hisinf", op.Rule{}, "1 for either infinity",
		func(o op.Outcome) bool { return o.Want != 0 && o.Got == 1 }), dialect.HIP)
}
