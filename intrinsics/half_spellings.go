package intrinsics

// How each dialect writes an op on half or bf16, and what that needs.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// The versions of PTX and the architectures that brought instructions on half and bf16. Every module has the first.
var (
	ptx60sm53 = op.Needs{}
	ptx65sm53 = op.Needs{Version: ptx.Version{Major: 6, Minor: 5}}
	ptx70sm75 = op.Needs{Version: ptx.Version{Major: 7}, SM: 75}
	ptx70sm80 = op.Needs{Version: ptx.Version{Major: 7}, SM: 80}
	ptx71sm80 = op.Needs{Version: ptx.Version{Major: 7, Minor: 1}, SM: 80}
	ptx78sm90 = op.Needs{Version: ptx.Version{Major: 7, Minor: 8}, SM: 90}
)

func (h *halves) needs(half, bf16 op.Needs) op.Needs {
	if h.t == num.Half {
		return half
	}
	return bf16
}

// lower gives an op the same instructions on a scalar and on a pair.
func (h *halves) lower(r *op.Row, needs op.Needs, on func(float ptx.Type) lower.Func) {
	r.Edit(dialect.PTX).Lower, r.Edit(dialect.PTX).Needs = on(lower.Type(h.t)), needs
	r.Edit(dialect.PTX).Pair = &op.Form{Lower: on(lower.PairType(h.t)), Needs: needs}
}

func (h *halves) instruction(r *op.Row, needs op.Needs, opcode ptx.Opcode, modifiers ...ptx.Suffix) {
	h.lower(r, needs, func(float ptx.Type) lower.Func {
		return lower.Instruction(opcode, slices.Concat(modifiers, []ptx.Suffix{float})...)
	})
}

// lowerInFloat is for a quotient or a root, which PTX has only on wider types. Rounding
// one to float first changes no result, since float has over twice the places.
func (h *halves) lowerInFloat(r *op.Row, opcode ptx.Opcode) {
	narrow := lower.Type(h.t)
	r.Set(op.Form{Needs: h.needs(ptx60sm53, ptx71sm80), Lower: func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		var wide []ptx.Operand
		for _, x := range x {
			wide = append(wide, b.Op(ptx.Cvt, ptx.F32, narrow)(x))
		}
		return b.Op(ptx.Cvt, ptx.RN, narrow, ptx.F32)(b.Op(opcode, ptx.RN, ptx.F32)(wide...))
	}}, dialect.PTX)
}

func (h *halves) openCL(r *op.Row, form op.Form) {
	if h.t == num.Half {
		r.Set(form, dialect.OpenCL)
	}
}

var (
	// hipLacks matches the functions of CUDA that HIP 6.3 does not have.
	hipLacks = map[num.Type]*regexp.Regexp{
		num.Half: regexp.MustCompile(`_rn|_mask|_relu|tanh|cmadd|m(in|ax)2`),
		num.BF16: regexp.MustCompile(`_rn|_mask|_relu|tanh|cmadd|_sat|_nan|__h..u2`),
	}
	// CUDA 12.2 has these on every architecture. Earlier toolkits lack them, or have them only from sm_80.
	since122 = regexp.MustCompile(`_rn|_mask|_relu|cmadd|__hm(in|ax)|__habs`)
	// On bf16, no toolkit has these below sm_80.
	fusing = regexp.MustCompile(`fma|cmadd`)
)

// spell gives an op CUDA's functions on a scalar and on a pair, and those of them that HIP has.
// Each list has spaces between its names. A name that both types have is an alias of the op on half.
func (h *halves) spell(r *op.Row, scalars, pairs string, rule op.Rule) {
	form := func(names string, cuda bool) (f op.Form) {
		for name := range strings.FieldsSeq(names) {
			s := op.Call(name, len(r.Args)).Spelling
			if h.t == num.Half && name != "__hadd" { // which is hadd_int
				s.Alias = name
			}
			switch {
			case !cuda && hipLacks[h.t].MatchString(name):
				continue
			case !cuda:
			case h.t == num.BF16 && fusing.MatchString(name):
				f.SM = 80
			case strings.Contains(name, "tanh"):
				s.Since = ext.CUDA128
			case since122.MatchString(name):
				s.Since = ext.CUDA122
			}
			if f.Expr == "" {
				f.Spelling = s
			} else {
				f.Also = append(f.Also, s)
			}
		}
		return f
	}
	both := func(cuda bool) op.Form {
		f := form(scalars, cuda)
		if pair := form(pairs, cuda); pair.Expr != "" {
			f.Pair = &pair
		}
		return f
	}
	r.Set(both(true).Under(rule), dialect.CUDA)
	r.Set(both(false).Under(h.hipRule(r, strings.Fields(scalars + " " + pairs)[0], rule)), dialect.HIP)
}

// hipRule holds HIP to what a function's name says of numbers. It describes no more than that.
func (h *halves) hipRule(r *op.Row, function string, cuda op.Rule) op.Rule {
	t, n, result := h.t, len(r.Args), r.Result
	return likeCUDA(function, cuda, "a zero of either sign, anything for a NaN, and a NaN that is not clamped",
		func(o op.Outcome) bool {
			operands := o.Args[:min(len(o.Args), 3*n)] // of both lanes, where it reads both
			return slices.ContainsFunc(operands, t.IsNaN) || result.IsZero(o.Got) && result.IsZero(o.Want) ||
				result.IsNaN(o.Got) && result.IsZero(o.Want) && slices.ContainsFunc(operands, t.IsInf)
		})
}

// likeCUDA returns the rule under which some departures from CUDA's function of the same name are only advisories.
func likeCUDA(function string, cuda op.Rule, text string, open func(op.Outcome) bool) op.Rule {
	cuda.Text = "should be like CUDA's " + function + ", since HIP does not describe its own"
	cuda.Clause = "CUDA Math API"
	return op.Advisory(op.Rule{Text: text + ", of which HIP says nothing", Allows: open}, cuda)
}

func alsoAllow(rule *op.Rule, text string, allows func(op.Outcome) bool) {
	already := rule.Allows
	rule.Text, rule.Allows = text+", "+rule.Text, func(o op.Outcome) bool { return allows(o) || already(o) }
}
