package intrinsics

// What build options change in the rules of single ops. Package mathopt reads the options.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/mathopt"
)

// under changes a rule where the build options hold a change.
func under(rule *op.Rule, change mathopt.Set, apply func(*op.Rule, op.Env)) {
	rule.Amend(func(r *op.Rule, env op.Env) {
		if env.Math.Has(change) {
			apply(r, env)
		}
	})
}

func becomes(other op.Rule) func(*op.Rule, op.Env) { return func(r *op.Rule, _ op.Env) { *r = other } }

var unspecified = op.Rule{Domain: op.Nowhere}

// heedOptions makes the rules of the ops, and of their further results, depend on the build options.
func heedOptions(rows []*op.Row) {
	relaxed, fast := relaxedBounds(), map[string]op.Rule{}
	for _, r := range rows {
		if name, ok := strings.CutPrefix(r.Name, "fast_"); ok {
			fast[name] = r.Form(dialect.CUDA).Rule
		}
	}
	for i := range rows {
		if len(rows[i].Args) > 0 && rows[i].Args[0].IsFloat() {
			edgesWithOptions(rows[i])
		}
		for _, r := range rows[i].Results() {
			name, ok := strings.CutSuffix(r.Name, "_float")
			if !ok {
				continue
			}
			divideWithOptions(r, name)
			if bound, ok := relaxed[name]; ok {
				under(&r.Edit(dialect.OpenCL).Rule, mathopt.Relaxed, bound.apply)
			}
			if rule, ok := fast[r.Name]; ok {
				under(&r.Edit(dialect.CUDA).Rule, mathopt.FastFunctions, becomes(asIntrinsic(rule)))
			}
		}
	}
}

// narrowed gives an op a further domain in every dialect, where a test of the environment holds.
func narrowed(r *op.Row, when func(op.Env) bool, to op.Domain) {
	for _, each := range r.Rules() {
		each.Amend(func(rule *op.Rule, env op.Env) {
			if when(env) {
				rule.Narrow(to)
			}
		})
	}
}

// edgesWithOptions is for what options leave open in an op on floats, though its row does not show it.
func edgesWithOptions(r *op.Row) {
	t, ref := r.Args[0], r.Ref
	finiteOnly := func(env op.Env) bool { return env.Math.Has(mathopt.FiniteOnly) }
	for _, further := range r.Results()[1:] { // such as the quotient beside a NaN
		narrowed(further, finiteOnly, func(x op.Args) bool { return t.IsFinite(ref(x)) })
	}
	switch strings.TrimSuffix(r.Name, "_"+t.String()) {
	case "rem", "remainder", "remquo", "lgamma_r": // whose exact results come of arithmetic
		for _, each := range r.Results() {
			narrowed(each, func(env op.Env) bool { return env.Math.Voids(t) }, op.Nowhere)
		}
	case "ilogb": // whose answer for a zero stands for an infinity
		narrowed(r, finiteOnly, func(x op.Args) bool { return !t.IsZero(x[0]) })
	case "lgamma": // of which OpenCL C fixes nothing but edge cases
		under(&r.Edit(dialect.OpenCL).Rule, mathopt.FiniteOnly, becomes(unspecified))
	case "nextafter":
		for _, f := range []*op.Form{r.Edit(dialect.CUDA), r.Edit(dialect.HIP)} {
			under(&f.Rule, mathopt.FlushFloat, r.Form(dialect.OpenCL).Rule.In) // it may step over what is flushed, as in OpenCL C
		}
	case "sin", "cos":
		if t == num.BF16 { // cuda_bf16.h says that these become __sinf and __cosf
			under(&r.Edit(dialect.CUDA).Rule, mathopt.FastFunctions, becomes(unspecified))
		}
	}
}

// divideWithOptions is for the division and the square root of floats. CUDA's __fdiv_rn and its kin heed no such option.
func divideWithOptions(r *op.Row, name string) {
	if !slices.Contains([]string{"div_rte", "fdivide", "rcp_rte", "sqrt_rte", "sqrt"}, name) {
		return
	}
	inOpenCL, change := r.Form(dialect.OpenCL).Rule, mathopt.ApproximateDivide
	if len(r.Args) == 1 && name != "rcp_rte" {
		change = mathopt.ApproximateRoot
	}
	inOpenCL.Text = fmt.Sprintf("within %g ulp, which Clang then allows, as OpenCL C does", inOpenCL.Bound(nil).ULP)
	inOpenCL.Clause = ""
	under(&r.Edit(dialect.HIP).Rule, change, becomes(inOpenCL))
	r.Edit(dialect.OpenCL).Rule.Amend(func(rule *op.Rule, env op.Env) {
		if env.Math.Has(mathopt.RoundedDivide) && !env.Math.Has(mathopt.Relaxed) {
			*rule = op.Rule{Text: "correctly rounded", Clause: `OpenCL API, "Math Intrinsics Options"`, DefaultRounding: true, Tightened: true}
		}
	})
	const clause = `CUDA Programming Guide, "Mathematical Functions"; PTX ISA, `
	switch name {
	case "sqrt":
		under(&r.Edit(dialect.CUDA).Rule, change, becomes(op.Rule{
			Text: "within 1 ulp, or a relative error of 2^-23, under --prec-sqrt=false", Clause: clause + "sqrt",
			Bound: op.Bound{Steps: 1, FromRounded: true, Relative: 0x1p-23}.Always(), Prescribed: exactZero,
		}))
	case "fdivide":
		rule := op.Rule{Text: "within 2 ulp, under --prec-div=false", Clause: clause + "div", Bound: op.Steps(2).Always()}
		under(&r.Edit(dialect.CUDA).Rule, change, becomes(rule))
		rule.Text, rule.Domain = "within 2 ulp, as __fdividef, under --use_fast_math", sized(1, 0x1p-126, 0x1p126)
		under(&r.Edit(dialect.CUDA).Rule, mathopt.FastFunctions, becomes(rule))
	}
}

// asIntrinsic returns the rule of a function that --use_fast_math replaces, given its intrinsic's.
// What CUDA has not even observed of that is unspecified.
func asIntrinsic(rule op.Rule) op.Rule {
	if rule.Should == nil {
		return unspecified
	}
	should := *rule.Should
	should.Text = "under --use_fast_math, " + should.Text
	rule.Domain = func(x op.Args) bool { return num.Float.IsFinite(x[0]) && should.Bound(x) != op.Anything }
	return op.Advisory(rule, should)
}
