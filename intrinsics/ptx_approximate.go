package intrinsics

// PTX's approximate instructions. Each op's reference is the correctly rounded function,
// but where the notes on the instruction in the PTX ISA prescribe another result.

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func approxRows(by map[string]function) (rows []*op.Row) {
	const (
		angleText = "an error of 2^-20.5 up to 2 pi, and of 2^-14.7 up to 100 pi"
		log2Text  = "an error of 2^-22: absolute from 0.5 to 2, and relative elsewhere"
		fastText  = "within 2 ulp, where |b| lies from 2^-126 to 2^126"
	)
	anything := op.Anything.Always()
	angle := between(0, 0, 2*math.Pi, absolute(-20.5), between(0, 0, 100*math.Pi, absolute(-14.7), anything))
	relative := func(exp float64) func(op.Args) op.Bound { return op.Bound{Relative: Exp2(exp)}.Always() }
	for _, in := range []approx{
		{ptx.Rcp, ptx.Approx, by["recip"], "within 1 ulp", op.Steps(1).Always()},
		{ptx.Sqrt, ptx.Approx, by["sqrt"], "a relative error of 2^-23", relative(-23)},
		{ptx.Rsqrt, ptx.Approx, by["rsqrt"], "a relative error of 2^-22.9", relative(-22.9)},
		{ptx.Sin, ptx.Approx, by["sin"], angleText, angle},
		{ptx.Cos, ptx.Approx, by["cos"], angleText, angle},
		{ptx.Lg2, ptx.Approx, by["log2"], log2Text, between(0, 0.5, 2, absolute(-22), relative(-22))},
		{ptx.Ex2, ptx.Approx, by["exp2"], "within 2 ulp", op.Steps(2).Always()},
		{ptx.Div, ptx.Approx, fastDivision(by["divide"]), fastText,
			between(1, 0x1p-126, 0x1p126, op.Steps(2), anything)},
		{ptx.Div, ptx.Full, by["divide"], "within 2 ulp", op.Steps(2).Always()},
	} {
		rows = append(rows, in.row(num.Float, false), in.row(num.Float, true))
	}
	tanh := approx{"tanh", ptx.Approx, by["tanh"], "a relative error of 2^-11", relative(-11)}.row(num.Float, false)
	tanh.Edit(dialect.PTX).Needs = op.Needs{Version: ptx.Version{Major: 7}, SM: 75}
	rcp := approx{ptx.Rcp, ptx.Approx, by["recip"], "any error", anything}
	rsqrt := approx{ptx.Rsqrt, ptx.Approx, by["rsqrt"], "any error", anything}
	return append(rows, tanh, rcp.upperWordRow(), rsqrt.row(num.Double, false), rsqrt.upperWordRow())
}

// hugeDivisor holds where the reciprocal of a finite b is subnormal, so that a fast division flushes it.
func hugeDivisor(x op.Args) bool {
	return num.Float.IsFinite(x[1]) && math.Abs(num.Float.Float64(x[1])) > 0x1p126
}

// fastQuotientOf returns what a fast division gives for a huge divisor.
func fastQuotientOf(x op.Args) uint64 {
	return softfloat.Mul(num.Float, num.RTE, x[0], x[1]&num.Float.SignBit())
}

// fastDivision returns a division as div.approx has it.
func fastDivision(f function) function {
	quotient := f.real.exact
	f.doc += " (for |b| above 2^126, a times a zero of b's sign)"
	f.real.exact = func(t num.Type, x op.Args) num.Real {
		if hugeDivisor(x) {
			return num.Real{Hi: t.Float64(fastQuotientOf(x))}
		}
		return quotient(t, x)
	}
	return f
}

// approx is an approximate instruction of PTX.
type approx struct {
	opcode ptx.Opcode
	form   ptx.Modifier
	function
	text  string
	bound func(op.Args) op.Bound
}

// row is named <opcode>_<form>[_ftz]_<type>.
func (in approx) row(t num.Type, ftz bool) *op.Row {
	name, doc, suffixes, f := string(in.opcode)+"_"+string(in.form), in.doc, []ptx.Suffix{in.form}, in.real
	flush := func(x uint64) uint64 { return flushIf(ftz, t, x) }
	if ftz {
		suffixes = append(suffixes, ptx.FTZ)
		doc += ", with subnormal numbers flushed to zeros of their sign"
		f.smooth = nil
		f.exact = func(t num.Type, x op.Args) num.Real {
			exact := in.real.exact(t, op.Args{flush(x[0]), flush(x[len(x)-1])})
			// Nearer to the least normal number, an error within the bound decides whether a result is flushed.
			if !exact.Special() && math.Abs(math.Ldexp(exact.Hi, exact.Exp+t.Bias()-1)) < 1-0x1p-18 {
				return num.Real{Hi: math.Copysign(0, exact.Hi)}
			}
			return exact
		}
	}
	r := approximated(name, t, doc, f, in.inputs)
	r.Key.Flushes = ftz
	if ftz && t == num.Float && in.real.smooth != nil {
		r.Estimate = in.real.smooth.Flushing
	}
	r.Edit(dialect.PTX).Lower = lower.Instruction(in.opcode, append(suffixes, lower.Type(t))...)
	rule := op.Rule{Text: in.text, Clause: "PTX ISA, " + string(in.opcode), Bound: in.bound}
	special := func(x uint64) bool { return t.IsZero(flush(x)) || !t.IsFinite(x) }
	rule.Prescribed = func(x op.Args, _ num.Real) bool { return special(x[0]) }
	switch {
	case in.opcode == ptx.Div && in.form == ptx.Full: // which has no special cases
		rule.Prescribed = nil
	case in.opcode == ptx.Div: // which is a * (1/b), and so has those of rcp and of mul
		rule.Prescribed = func(x op.Args, _ num.Real) bool {
			return !t.IsSubnormal(flush(x[1])) && (special(x[0]) || special(x[1]) || hugeDivisor(x))
		}
	case in.opcode == ptx.Ex2:
		rule.Prescribed = func(x op.Args, exact num.Real) bool { return special(x[0]) || exact.Hi == 0 }
	case in.opcode == "tanh" && t == num.Float: // which passes a subnormal number through
		rule.Prescribed = func(x op.Args, _ num.Real) bool { return special(x[0]) || t.IsSubnormal(x[0]) }
	case in.opcode == ptx.Sin || in.opcode == ptx.Cos:
		rule.Should = &op.Rule{ // which keeps the total loss of a huge angle from being a gross error
			Text: "should lie from -1 to 1", Bound: in.bound,
			Allows: func(o op.Outcome) bool {
				return !sized(0, 0, 100*math.Pi)(o.Args) && math.Abs(t.Float64(o.Got)) <= 1
			},
		}
	}
	if ftz {
		rule.Allows = func(o op.Outcome) bool {
			return o.Got == o.Want&t.SignBit() && !t.IsZero(o.Want) && t.Abs(o.Want) <= t.MinNormal()+2
		}
		underflows := in.opcode == ptx.Div || in.opcode == ptx.Rcp
		rule.Requires = func(o op.Outcome) bool {
			otherZero := underflows && o.Got == ^o.Want&t.SignBit()
			return o.Got == o.Want || !t.IsSubnormal(o.Got) && !otherZero
		}
	}
	r.Share(rule)
	return r
}

// upperWordRow is the row of an instruction on doubles that reads and gives the upper word alone.
func (in approx) upperWordRow() *op.Row {
	const lowWord, canonicalNaN = 1<<32 - 1, 0x7fffffff << 32
	t, whole := num.Double, in.real.exact
	in.doc += ", from and to the upper word alone"
	in.real.exact = func(t num.Type, x op.Args) num.Real {
		exact := whole(t, op.Args{x[0] &^ lowWord})
		if exact.Special() {
			return exact
		}
		return num.Real{Hi: t.Float64((softfloat.FromReal(t, num.RTE, exact) + lowWord/2) &^ lowWord)}
	}
	in.text = "any error, with a lower word of zero; a NaN gives 0x7fffffff00000000"
	rounded := in.row(t, true)
	r := keyedRow("math", rounded.Key, 1, rounded.Doc, func(x op.Args) uint64 {
		if result := rounded.Ref(x); !t.IsNaN(result) {
			return result
		}
		return canonicalNaN
	})
	r.Exact, r.Inputs = rounded.Exact, rounded.Inputs
	r.Set(*rounded.Form(dialect.PTX), dialect.PTX)
	rule := r.Form(dialect.PTX).Rule
	flushed := rule.Requires
	rule.Requires = func(o op.Outcome) bool {
		return flushed(o) && o.Got&lowWord == 0 && (!t.IsNaN(o.Args[0]) || o.Got == canonicalNaN)
	}
	// A NaN whose payload lies in the lower word is an infinity to the instruction.
	rule.Domain = func(x op.Args) bool { return !t.IsNaN(x[0]) || t.IsNaN(x[0]&^lowWord) }
	should := rule
	should.Text = "should keep half of the upper word's 21 significant bits"
	should.Bound = op.Bound{Relative: 0x1p-10}.Always()
	r.Share(op.Advisory(rule, should))
	return r
}
