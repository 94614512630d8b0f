package intrinsics

import (
	"math"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// The functions that trade accuracy for speed: OpenCL's half_ and native_ ones, and the fast
// intrinsics of CUDA and HIP. Each op's reference is the correctly rounded function.

func approximateRows() []*op.Row {
	by := map[string]function{}
	for _, f := range append(functions(),
		function{name: "divide", doc: "a / b", real: quotient, open: always},
		function{name: "recip", doc: "1 / a", real: reciprocal, open: always},
		function{name: "sqrt", doc: "The square root of a", real: root}) {
		by[f.name] = f
	}
	var rows []*op.Row
	for name := range strings.FieldsSeq("cos divide exp exp10 exp2 log log10 log2 powr recip rsqrt sin sqrt tan") {
		rows = append(rows, by[name].halfRow(), by[name].nativeRow())
	}
	return slices.Concat(rows, fastRows(by), approxRows(by))
}

func (f function) halfRow() *op.Row {
	t := num.Float
	r := approximated("half_"+f.name, t, f.doc, f.real, f.inputs)
	rule := withinULP(8192, 8192, f.prescribed(t))
	rule.Text, rule.Flushes, rule.Domain = "subnormal numbers may be flushed; "+rule.Text, []num.Type{t}, f.quiet(t)
	if slices.Contains([]string{"sin", "cos", "tan"}, f.name) {
		r.Doc += " Unspecified for numbers beyond 2^16."
		r.Domain = func(x op.Args) bool { return !t.IsFinite(x[0]) || math.Abs(t.Float64(x[0])) <= 1<<16 }
	}
	should := rule
	should.Clause = ""
	should.Text = `should have the edge cases of the function without half_, ` +
		`which only OpenCL C requires ("Edge Case Behavior")`
	rule.In = func(rule *op.Rule, env op.Env) { // the bound is the same in the embedded profile
		if env.SPIRV {
			rule.Prescribed, rule.Should = nil, &should
		}
	}
	r.Set(op.Call("half_"+f.name, len(r.Args)), dialect.OpenCL)
	r.Share(rule)
	return r
}

func (f function) nativeRow() *op.Row {
	r := approximated("native_"+f.name, num.Float, f.doc, f.real, f.inputs)
	r.Set(op.Call("native_"+f.name, len(r.Args)), dialect.OpenCL)
	r.Share(op.Rule{
		Text: "anything: the range and the error are implementation-defined", Clause: `OpenCL C, "Math Functions"`,
		Bound: op.Anything.Always(),
	})
	return r
}

// between returns one bound where an operand's magnitude lies in a range, and another elsewhere.
func between(operand int, low, high float64, inside op.Bound, outside func(op.Args) op.Bound) func(op.Args) op.Bound {
	return func(x op.Args) op.Bound {
		if sized(operand, low, high)(x) {
			return inside
		}
		return outside(x)
	}
}

// absolute returns the bound of an absolute error of 2^exp.
func absolute(exp float64) op.Bound { return op.Bound{Absolute: Exp2(exp)} }

func fastRows(by map[string]function) (rows []*op.Row) {
	anything := op.Anything.Always()
	growing := func(rate float64) func(op.Args) op.Bound {
		return func(x op.Args) op.Bound {
			if size := math.Abs(num.Float.Float64(x[0])); size < 1e6 {
				return op.Steps(2 + math.Floor(rate*size))
			}
			return op.Unbounded
		}
	}
	for _, f := range []struct {
		name, text string
		bound      func(op.Args) op.Bound
	}{
		{"sin", "2^-21.41 from -pi to pi", between(0, 0, math.Pi, absolute(-21.41), anything)},
		{"cos", "2^-21.19 from -pi to pi", between(0, 0, math.Pi, absolute(-21.19), anything)},
		{"tan", "", nil},
		{"pow", "", nil},
		{"exp", "2 + floor(|1.173 a|) ulp", growing(1.173)},
		{"exp10", "2 + floor(|2.97 a|) ulp", growing(2.97)},
		{"log", "2^-21.41 from 0.5 to 2, and 3 ulp elsewhere",
			between(0, 0.5, 2, absolute(-21.41), op.Steps(3).Always())},
		{"log2", "2^-22 from 0.5 to 2, and 2 ulp elsewhere", between(0, 0.5, 2, absolute(-22), op.Steps(2).Always())},
		{"log10", "2^-24 from 0.5 to 2, and 3 ulp elsewhere", between(0, 0.5, 2, absolute(-24), op.Steps(3).Always())},
		{"divide", "2 ulp, where |b| lies from 2^-126 to 2^126", between(1, 0x1p-126, 0x1p126, op.Steps(2), anything)},
	} {
		r := approximated("fast_"+f.name, num.Float, by[f.name].doc, by[f.name].real, by[f.name].inputs)
		r.Set(op.Intrinsic(strings.Replace("__"+f.name+"f", "__div", "__fdiv", 1), len(r.Args)), cudaAndHIP...)
		rule := op.Rule{Text: "anything, since no bound is guaranteed", Bound: anything}
		if f.bound != nil {
			rule.Should = &op.Rule{
				Text:   "should be within " + f.text + ", as CUDA has observed",
				Clause: `CUDA Programming Guide, "Intrinsic Functions"`,
				Bound:  f.bound,
			}
		}
		if f.name == "divide" { // whose result for a huge divisor is documented, and so no gross error
			rule.Should.Allows = func(o op.Outcome) bool {
				return hugeDivisor(o.Args) && num.Float.Same(o.Got, fastQuotientOf(o.Args))
			}
		}
		r.Share(rule)
		rows = append(rows, r)
	}
	both := sincosRow("fast_sincos", rows[0], rows[1])
	both.Edit(dialect.OpenCL).Spelling = op.Spelling{}
	return append(rows, both)
}
