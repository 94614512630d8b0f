package intrinsics

// The bit casts of half and bf16, and the functions that make a pair of them or take one lane of a pair.

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// castRows lists them for half or bf16. A pair that stands beside a scalar in an op is a uint, whose low half is the
// first lane.
func castRows(t num.Type) (rows []*op.Row) {
	word := cudaWords[t]
	// add declares the op that is a function in both CUDA C and HIP.
	add := func(key op.Key, function, doc string, result num.Type, ref op.Ref, lowering lower.Func,
		args ...num.Type) *op.Row {
		r := &op.Row{
			Key: key, Family: "narrow", Doc: doc, Args: args, Result: result, Ref: ref, StoresOnly: []num.Type{t},
		}
		r.Set(castForm(dialect.CUDA, r, function), dialect.CUDA)
		r.Set(castForm(dialect.HIP, r, function), dialect.HIP)
		r.Edit(dialect.PTX).Lower = lowering
		if result == t {
			r.Share(onlyMoved)
		}
		rows = append(rows, r)
		return r
	}
	key := func(function string, to, on num.Type) op.Key { return op.Key{Function: function, To: to, Type: on} }
	on := func(function string) op.Key { return op.Key{Function: function, Type: t} }
	same, move := func(x op.Args) uint64 { return x[0] }, lower.Instruction(ptx.Mov, ptx.B16)
	for _, bits := range []num.Type{num.Short, num.UShort} {
		add(key("as", bits, t), fmt.Sprintf("__%s_as_%s", word, bits), "The bits of a.", bits, same, move, t)
		add(key("as", t, bits), fmt.Sprintf("__%s_as_%s", bits, word), fmt.Sprintf("The %s whose bits are a.", t), t,
			same, move, bits)
	}
	for i, which := range []string{"low", "high"} {
		doc := fmt.Sprintf("The %s lane of the pair of %s in a", which, t)
		lane := func(x op.Args) uint64 { return x[0] >> (16 * i) & t.Mask() }
		take := func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			first, second := lower.Unpack(b, t, x[0])
			return [2]ptx.Reg{first, second}[i]
		}
		add(on(which), "__"+which+"2"+word, doc+".", t, lane, take, num.UInt).Inputs = inputs.EveryLane
		r := add(key(which, num.Float, t), "__"+which+"2float", doc+", as a float.", num.Float,
			func(x op.Args) uint64 { return softfloat.Convert(num.Float, t, num.RTE, lane(x)) },
			func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
				return b.Op(ptx.Cvt, ptx.F32, lower.Type(t))(take(b, x...))
			}, num.UInt)
		r.Inputs = inputs.EveryLane
		if t == num.BF16 { // which shares the name with half
			for _, d := range cudaAndHIP {
				f := r.Edit(d)
				f.Name, f.Alias = f.Alias, ""
			}
			r.Edit(dialect.PTX).Needs = fromPTX(7, 1, 80)
		}
	}

	r := add(on("pack"), "__halves2"+word+"2", "The pair whose low lane is a, and whose high lane is b.", num.UInt,
		func(x op.Args) uint64 { return x[0] | x[1]<<16 }, func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			return lower.Pack(b, t, x[0], x[1])
		}, t, t)
	maker := "make_" + word + "2"
	r.Edit(dialect.CUDA).Also = []op.Spelling{castForm(dialect.CUDA, r, maker).Spelling}
	r.Edit(dialect.CUDA).Also[0].Since = ext.CUDA122
	if t == num.Half {
		r.Edit(dialect.HIP).Also = []op.Spelling{castForm(dialect.HIP, r, maker).Spelling}
	}
	add(on("repeat"), "__"+word+"2"+word+"2", "The pair that has a in both lanes.", num.UInt,
		func(x op.Args) uint64 { return x[0] | x[0]<<16 }, func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			return lower.Pack(b, t, x[0], x[0])
		}, t)

	c := narrowly(t, num.Float, num.RTE, false)
	round, cvt := c.ref(), c.cvt(lower.PairType(t), ptx.F32, ptx.B32)
	r = add(key("repeat", t, num.Float), "__float2"+word+"2_rn",
		fmt.Sprintf("The pair that has a in both lanes as a %s, rounded %s.", t, modeText[num.RTE]), num.UInt,
		func(x op.Args) uint64 { return round(x) * 0x1_0001 },
		func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg { return cvt(b, x[0], x[0]) }, num.Float)
	r.Edit(dialect.PTX).Needs, r.Inputs = fromPTX(7, 0, 80), func(p *inputs.Plan) {
		p.Result = t
		c.inputs()(p)
	}
	r.Share(op.Rule{Text: "any NaN in each lane for a NaN", Allows: func(o op.Outcome) bool {
		return t.Same(o.Got>>16, o.Want>>16) && t.Same(o.Got&t.Mask(), o.Want&t.Mask())
	}})
	if t == num.BF16 {
		r.Edit(dialect.HIP).Spelling = op.Spelling{}
	}
	return rows
}

// castForm calls a function whose operand or result is a pair wherever the op's is a uint.
func castForm(d dialect.Dialect, r *op.Row, function string) op.Form {
	f, pair := op.Intrinsic(function, len(r.Args)), d.Type(r.StoresOnly[0]).Pair
	if r.Args[0] == num.UInt {
		f.Expr = strings.Replace(f.Expr, "$0", "*(const "+pair+" *)&$0", 1)
	}
	if r.Result == num.UInt {
		f.Expr = "[](" + pair + " v) { unsigned bits; memcpy(&bits, &v, 4); return bits; }(" + f.Expr + ")"
	}
	return f
}
