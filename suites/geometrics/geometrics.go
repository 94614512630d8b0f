// Package geometrics is the suite of OpenCL C's geometric functions. The checks of
// the same names in package stated choose their inputs and hold their error bounds.
package geometrics

import (
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// call is a function on vectors of one type and width.
type call struct {
	function string
	t        num.Type
	width    int
}

var functions = strings.Fields("cross dot distance length normalize fast_distance fast_length fast_normalize")

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	for _, t := range []num.Type{num.Float, num.Double, num.Half} {
		for _, function := range functions {
			if t != num.Float && strings.HasPrefix(function, "fast_") {
				continue
			}
			test := manifest.Test{Name: function + "_" + t.String()}
			for _, shape := range gen.Widths()[:4] {
				c := call{function, t, shape.Lanes()}
				if function == "cross" && c.width < 3 {
					continue
				}
				k := manifest.Kernel{Label: shape.Label, Requires: ext.ForTypes(t), Case: c.statedCase()}
				suite.Print(&test, k, t.String(), c.kernel(), dialect.OpenCL)
				suite.Print(&test, k, t.String(), c.lowered(), dialect.PTX)
			}
			suite.Add(test)
		}
	}
	return suite.Bundle()
}

func (c call) is(function string) bool { return strings.HasSuffix(c.function, function) }

func (c call) operands() []string {
	if c.is("length") || c.is("normalize") {
		return []string{"a"}
	}
	return []string{"a", "b"}
}

func (c call) resultWidth() int {
	if c.is("cross") || c.is("normalize") {
		return c.width
	}
	return 1
}

func (c call) statedCase() *stated.Case {
	const calls = 1024
	args := []stated.Arg{{Name: "out", Kind: stated.Buffer, Type: c.t, Count: calls * c.resultWidth(), Want: stated.All(stated.Checked)}}
	for _, name := range c.operands() {
		args = append(args, stated.Arg{Name: name, Kind: stated.Buffer, Type: c.t, Count: calls * c.width, Data: stated.All(stated.Random)})
	}
	return &stated.Case{Global: []int{calls}, Rounds: 4, Args: args, Check: c.function}
}

// begin starts a kernel, and returns the work-item's result and operands.
func (c call) begin() (f *gen.Func, result gen.Element, operands []gen.Expr) {
	f = &gen.Func{}
	i := f.Item()
	result = gen.VectorAt(f.Output("out", gen.Of(c.t)), i, c.resultWidth())
	for _, name := range c.operands() {
		operands = append(operands, gen.VectorAt(f.Input(name, gen.Of(c.t)), i, c.width))
	}
	return f, result, operands
}

func (c call) kernel() *gen.Func {
	f, result, operands := c.begin()
	f.Set(result, gen.CallOpenCL(result.As, c.function, operands...))
	return f
}

// lowered returns the kernel that computes the function with PTX's instructions.
func (c call) lowered() *gen.Func {
	f, result, operands := c.begin()
	var lanes [2][]gen.Expr
	for j, operand := range operands {
		whole := f.Let("whole", gen.VectorOf(c.t, c.width), operand)
		for n := range c.width {
			lane := gen.Expr(whole)
			if c.width > 1 {
				lane = gen.Lane{Of: whole, Number: n}
			}
			if c.t == num.Half { // which OpenCL lets a device compute in float
				lane = instruction(f, num.Float, ptx.Cvt, ptx.F32, ptx.F16)(lane)
			}
			lanes[j] = append(lanes[j], lane)
		}
	}
	for n, value := range c.compute(f, lanes[0], lanes[1]) {
		if c.t == num.Half {
			value = instruction(f, num.Half, ptx.Cvt, ptx.RN, ptx.F16, ptx.F32)(value)
		}
		f.Set(gen.Strided(result.Array, c.resultWidth(), result.Index, n), value)
	}
	return f
}

// instruction returns what adds one, and names its result.
func instruction(f *gen.Func, t num.Type, opcode ptx.Opcode, suffixes ...ptx.Suffix) func(...gen.Expr) gen.Expr {
	forms := gen.Forms{dialect.PTX: {Lower: lower.Instruction(opcode, suffixes...)}}
	return func(x ...gen.Expr) gen.Expr {
		return f.Let("step", gen.Of(t), gen.Builtin{Result: gen.Of(t), Forms: forms, Args: x})
	}
}

func (c call) compute(f *gen.Func, a, b []gen.Expr) (results []gen.Expr) {
	t := c.t
	if t == num.Half {
		t = num.Float
	}
	float, zero := lower.Type(t), gen.Literal(t, 0)
	do := func(opcode ptx.Opcode, x ...gen.Expr) gen.Expr { return instruction(f, t, opcode, ptx.RN, float)(x...) }
	dot := func(a, b []gen.Expr) gen.Expr {
		sum := do(ptx.Mul, a[0], b[0])
		for i := 1; i < len(a); i++ {
			sum = do(ptx.Fma, a[i], b[i], sum)
		}
		return sum
	}
	switch {
	case c.is("dot"):
		return []gen.Expr{dot(a, b)}
	case c.is("cross"):
		for i := range 3 {
			j, k := (i+1)%3, (i+2)%3
			results = append(results, do(ptx.Sub, do(ptx.Mul, a[j], b[k]), do(ptx.Mul, a[k], b[j])))
		}
		return append(results, zero)[:c.width]
	}
	// The vector is scaled by the power of two of its greatest lane, so that no square overflows or vanishes.
	greatest := gen.Literal(t, t.MinNormal())
	for i := range a {
		if b != nil {
			a[i] = do(ptx.Sub, a[i], b[i])
		}
		greatest = instruction(f, t, ptx.Max, float)(greatest, instruction(f, t, ptx.Abs, float)(a[i]))
	}
	scale := instruction(f, t, ptx.And, lower.Bits(t))(greatest, gen.Int(t.Inf()))
	for i := range a {
		a[i] = do(ptx.Div, a[i], scale)
	}
	length := do(ptx.Sqrt, dot(a, a))
	if !c.is("normalize") {
		return []gen.Expr{do(ptx.Mul, length, scale)}
	}
	isZero := gen.Op(length, gen.Equal, zero)
	divisor := f.Let("divisor", gen.Of(t), gen.Select{Cond: isZero, Then: gen.Literal(t, t.One()), Else: length})
	for _, x := range a {
		results = append(results, do(ptx.Div, x, divisor))
	}
	return results
}
