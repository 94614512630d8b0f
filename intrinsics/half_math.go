package intrinsics

// The math functions on half and bf16.

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/ptx"
)

var halfFunctions = []string{
	"cos", "exp", "exp10", "exp2", "log", "log10", "log2", "rcp", "rsqrt", "sin", "sqrt", "tanh",
}

func (h *halves) functions() {
	t := h.t
	for _, whole := range wholeRows(t) {
		if name := whole.Form(dialect.OpenCL).Function(); name != "" && name != "round" {
			r := h.declare(whole)
			h.spell(r, "h"+name, "h2"+name, op.Rule{})
			r.Set(op.Form{Lower: whole.Form(dialect.PTX).Lower, Needs: h.needs(ptx60sm53, ptx78sm90)}, dialect.PTX)
		}
	}
	for _, f := range append(functions(), function{name: "rcp", doc: "1 / a", real: reciprocal},
		function{name: "sqrt", doc: "The square root of a", real: root}) {
		if !slices.Contains(halfFunctions, f.name) {
			continue
		}
		f.open = nil // CUDA lists every special case
		r, rule := h.declare(approximated(f.name, t, f.doc, f.real, f.inputs)), f.cudaRule(t)
		if r.Family == "narrow" {
			r.Share(rule)
		}
		h.spell(r, "h"+f.name, "h2"+f.name, rule)
		r.SetRule(unpromised(*rule.Should, "CUDA's function"), dialect.HIP)
		if f.name == "rcp" {
			h.openCL(r, op.Spelled("(half)1 / $0").Under(withinULP(1, 1, exactZero)))
		}
		if f.name == "rcp" || f.name == "sqrt" {
			h.lowerInFloat(r, ptx.Opcode(f.name))
		}
	}
}

// approximations takes its bounds from the PTX ISA. The relative ones are more than 1 ulp of any normal number.
func (h *halves) approximations() {
	t, all := h.t, functions()
	declare := func(opcode ptx.Opcode, name, text string, bound op.Bound, ftz ptx.Suffix) *op.Row {
		f := all[slices.IndexFunc(all, func(f function) bool { return f.name == name })]
		made := approx{opcode, ptx.Approx, f, text, bound.Always()}.row(t, ftz != nil)
		r := h.declare(made)
		r.Share(made.Form(dialect.PTX).Rule)
		h.instruction(r, h.needs(ptx70sm75, ptx78sm90), opcode, ptx.Approx, ftz)
		return r
	}
	tanhError, exp2Error, ftz := -10.987, -9.9, ptx.Suffix(nil)
	if t == num.BF16 {
		tanhError, exp2Error, ftz = -8, -7, ptx.FTZ
	}
	declare(ptx.Ex2, "exp2", fmt.Sprintf("a relative error of 2^%g", exp2Error),
		op.Bound{Relative: Exp2(exp2Error), ULP: 1}, ftz)
	r := declare("tanh", "tanh", fmt.Sprintf("an error of 2^%g", tanhError), absolute(tanhError), nil)
	h.spell(r, "htanh_approx", "h2tanh_approx", op.Advisory(
		op.Rule{
			Text: "any number for a number; the special cases are exact", Clause: "CUDA Math API",
			Bound: op.Unbounded.Always(), Prescribed: r.Form(dialect.PTX).Rule.Prescribed,
		},
		op.Rule{
			Text:   "should be within 1 ulp of the correctly rounded result, as CUDA has observed",
			Clause: `CUDA Programming Guide, "Mathematical Functions"`, Bound: op.Steps(1).Always(),
		}))
	r.SetRule(r.Form(dialect.CUDA).Rule, dialect.HIP)
}
