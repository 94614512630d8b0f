package intrinsics

// Arithmetic on half and bf16, singly and in packed pairs.

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// halves declares the ops on one 16-bit float type. The math library has some of them
// already, for OpenCL C, and those rows only gain forms.
type halves struct {
	t    num.Type
	rows []*op.Row
}

// withHalfArithmetic returns the rows of the math library, with the ops on half and bf16 among them.
func withHalfArithmetic(library []*op.Row) []*op.Row {
	h := halves{rows: library}
	for _, h.t = range []num.Type{num.Half, num.BF16} {
		h.arithmetic()
		h.extremes()
		h.comparisons()
		h.classes()
		h.functions()
		h.approximations()
		h.laneMoves()
		h.complexFMA()
	}
	for _, r := range h.rows {
		if r.Form(dialect.CUDA).Pair != nil && r.Args[0].Size() == 2 && len(r.Args) > 1 {
			r.Inputs = inputs.Recipe(specialsInBothLanes).And(r.Inputs)
		}
	}
	return h.rows
}

// specialsInBothLanes draws from the few values that have rules of their own. The crossed edges have each case once,
// and so in one lane alone.
func specialsInBothLanes(p *inputs.Plan) {
	t := p.Args[0]
	p.Draws = append(p.Draws, p.Each(func(r *inputs.Rand, _ int) uint64 {
		return r.Pick(0, 0, 1, t.One(), t.Inf(), t.NaN()) | r.Bits()&t.SignBit()
	}))
}

// declare returns the math library's row of the same name, or else adds this one without its forms.
func (h *halves) declare(r *op.Row) *op.Row {
	if i := slices.IndexFunc(h.rows, func(other *op.Row) bool { return other.Key == r.Key }); i >= 0 {
		return h.rows[i]
	}
	r = r.Clone()
	r.Family, r.Aliases = "narrow", nil
	r.Set(op.Form{}, dialect.PTX, dialect.OpenCL, dialect.CUDA, dialect.HIP)
	h.rows = append(h.rows, r)
	return r
}

func (h *halves) newRow(name string, n int, doc string, ref op.Ref) *op.Row {
	return h.declare(newRow("narrow", name, h.t, n, doc, ref))
}

func (h *halves) arithmetic() {
	t := h.t
	for _, o := range []rounded{add, sub, mul, fma} {
		name, needs := "__h"+string(o.opcode), h.needs(ptx60sm53, ptx78sm90)
		plain := o.row(t, num.RTE)
		if o.opcode == ptx.Fma {
			needs, plain.Key.NamesMode = h.needs(ptx60sm53, ptx70sm80), t != num.Half // the math library has fma_half
		}
		r := h.declare(plain)
		h.instruction(r, needs, o.opcode, ptx.RN)
		if o.opcode == ptx.Fma {
			h.spell(r, name, name+"2", op.Rule{})
			h.fused(r)
		} else {
			h.spell(r, name+" "+name+"_rn", name+"2 "+name+"2_rn", op.Rule{})
			h.openCL(r, op.Spelled(o.opencl).Under(op.Rule{DefaultRounding: true}))
		}

		r = h.clamped(plain, "from 0 to 1. NaN gives +0.", saturate)
		r.Key.Saturates = true
		h.spell(r, name+"_sat", name+"2_sat", r.Form(dialect.PTX).Rule)
		h.instruction(r, needs, o.opcode, ptx.RN, ptx.Sat)
		if t == num.BF16 { // which has no .sat
			h.lower(r, needs, func(float ptx.Type) lower.Func {
				return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
					bits := ptx.Type(fmt.Sprint("b", float.Bits()))
					zero, one := b.Op(ptx.Mov, bits)(ptx.Int(0)),
						b.Op(ptx.Mov, bits)(ptx.Int(t.One()*0x10001&(1<<float.Bits()-1)))
					return b.Op(ptx.Min, float)(b.Op(ptx.Max, float)(b.Op(o.opcode, ptx.RN, float)(x...), zero), one)
				}
			})
		}
	}
	r := h.clamped(fma.row(t, num.RTE), "to 0 from below. NaN stays NaN.", relu)
	r.Key.ReLU = true
	h.spell(r, "__hfma_relu", "__hfma2_relu", r.Form(dialect.PTX).Rule)
	h.instruction(r, ptx70sm80, ptx.Fma, ptx.RN, ptx.Modifier("relu"))

	r = h.declare(div.row(t, num.RTE))
	r.Exact = func(x op.Args) num.Real { return quotient.exact(t, x) }
	h.spell(r, "__hdiv", "__h2div", op.Rule{})
	divide := r.Ref // CUDA's header corrects only those subnormal quotients that its GPUs would round wrongly
	r.Edit(dialect.CUDA).Rule.Tuned = func(x op.Args) bool { return t.IsSubnormal(divide(x)) }
	r.SetRule(unpromised(op.Rule{Text: "correctly rounded", Bound: op.Steps(0).Always()}, "CUDA's function"),
		dialect.HIP)
	h.openCL(r, op.Spelled(div.opencl).Under(withinULP(1, 1, exactZero)))
	h.lowerInFloat(r, ptx.Div)

	r = h.declare(negRow(t))
	h.spell(r, "__hneg", "__hneg2", op.Rule{})
	h.openCL(r, *negRow(t).Form(dialect.OpenCL))
	h.instruction(r, h.needs(ptx60sm53, ptx70sm80), ptx.Neg)

	r = h.declare(fabsRow(t))
	h.spell(r, "__habs", "__habs2", op.Rule{})
	h.instruction(r, h.needs(ptx65sm53, ptx70sm80), ptx.Abs)
}

// fused gives the fused multiply-add its other name, and the rules of the dialects that may compute it in float.
func (h *halves) fused(r *op.Row) {
	t := h.t
	inFloat := func(o op.Outcome) bool { return o.Got == fmaInFloat(t, o.Args) }
	alsoAllow(&r.Edit(dialect.HIP).Rule, "the result in float, rounded again", inFloat)
	r.Aliases = []string{"fma_bf16"}
	if t == num.Half {
		r.Aliases = []string{"fma_rte_half"}
		r.SetRule(op.Advisory(
			op.Rule{
				Text:   "the result in float, rounded again",
				Clause: `OpenCL C, the note on half in "Relative Error as ULPs"`, Allows: inFloat,
				DefaultRounding: true,
			},
			op.Rule{Text: "should be rounded once, though a device may compute in float",
				Clause: `OpenCL C, "Relative Error as ULPs"`, DefaultRounding: true}), dialect.OpenCL)
	}
}

// Saturate returns x, clamped to the range from 0 to 1. NaN gives +0. __hadd_sat is Saturate of Add, and so on.
func Saturate[F AnyFloat](x F) F { return fromBits[F](saturate(typeOf[F](), toBits(x))) }

func saturate(t num.Type, x uint64) uint64 { return clampFloat(t, x, 0, t.One()) }

// ReLU returns +0 if x is negative or a zero, and x otherwise. __hfma_relu is ReLU of FMA.
func ReLU[F AnyFloat](x F) F { return fromBits[F](relu(typeOf[F](), toBits(x))) }

func relu(t num.Type, x uint64) uint64 { return orNaN(softfloat.Max)(t, x, 0) }

// clamped declares an op whose result is another's, clamped. Its key does not yet say how.
func (h *halves) clamped(plain *op.Row, how string, clamp func(num.Type, uint64) uint64) *op.Row {
	t := h.t
	r := newRow("narrow", plain.Key.Function, t, len(plain.Args), plain.Doc+" It is then clamped "+how,
		func(x op.Args) uint64 { return clamp(t, plain.Ref(x)) })
	h.rows = append(h.rows, r)
	r.Inputs = plain.Inputs
	r.Share(op.Rule{
		Text:   "-0 may stay as it is, since it lies within the range",
		Clause: "PTX ISA, half precision instructions",
		Allows: func(o op.Outcome) bool { return o.Got == t.SignBit() && plain.Ref(o.Args) == o.Got },
	})
	return r
}

// FminNaN is Fmin, but NaN if either operand is.
func FminNaN[F AnyFloat](x, y F) F {
	return fromBits[F](orNaN(softfloat.Min)(typeOf[F](), toBits(x), toBits(y)))
}

// FmaxNaN is Fmax, but NaN if either operand is.
func FmaxNaN[F AnyFloat](x, y F) F {
	return fromBits[F](orNaN(softfloat.Max)(typeOf[F](), toBits(x), toBits(y)))
}

// extreme is a minimum or a maximum.
type extreme func(t num.Type, x, y uint64) uint64

// orNaN returns the extreme that is NaN if either operand is.
func orNaN(f extreme) extreme {
	return func(t num.Type, x, y uint64) uint64 {
		if t.IsNaN(x) || t.IsNaN(y) {
			return t.NaN()
		}
		return f(t, x, y)
	}
}

func (h *halves) extremes() {
	t := h.t
	for _, e := range []struct {
		opcode ptx.Opcode
		ref    extreme
		which  string
	}{{ptx.Min, softfloat.Min, "lesser"}, {ptx.Max, softfloat.Max, "greater"}} {
		name := "__h" + string(e.opcode)
		r := h.declare(extremeFloatRow(t, e.opcode, e.ref, e.which))
		h.spell(r, name, name+"2", op.Rule{})
		h.instruction(r, ptx70sm80, e.opcode)

		ref := orNaN(e.ref)
		r = h.newRow("f"+string(e.opcode)+"_nan", 2,
			"The "+e.which+" of a and b, or NaN if either is NaN. -0 ranks below +0.",
			func(x op.Args) uint64 { return ref(t, x[0], x[1]) })
		h.spell(r, name+"_nan", name+"2_nan", op.Rule{})
		h.instruction(r, ptx70sm80, e.opcode, ptx.NaN)
	}
}
