// Package geometrics is the suite of OpenCL C's geometric functions. The checks of
// the same names in package stated choose their inputs and hold their error bounds.
package geometrics

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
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

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	for _, t := range []num.Type{num.Float, num.Double, num.Half} {
		for function := range strings.FieldsSeq("cross dot distance length normalize fast_distance fast_length fast_normalize") {
			if t != num.Float && strings.HasPrefix(function, "fast_") {
				continue
			}
			test := manifest.Test{Name: function + "_" + t.String()}
			for _, shape := range gen.Widths()[:4] {
				if c := (call{function, t, shape.Lanes()}); function != "cross" || c.width >= 3 {
					k := suite.AddOpenCL(test, shape.Label, t.String(), t, c.statedCase(), c.openCL)
					c.lower(suite.AddPTX(test, &k, t.String()))
					test.Kernels = append(test.Kernels, k)
				}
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

func (c call) openCL(entry string) string {
	params, values := fmt.Sprintf("__global %s *out", c.t), c.operands()
	for i, name := range values {
		if params, values[i] = params+fmt.Sprintf(", __global const %s *%s", c.t, name), name+"[i]"; c.width > 1 {
			values[i] = fmt.Sprintf("vload%d(i, %s)", c.width, name)
		}
	}
	value := c.function + "(" + strings.Join(values, ", ") + ")"
	store := "out[i] = " + value + ";"
	if c.resultWidth() > 1 {
		store = fmt.Sprintf("vstore%d(%s, i, out);", c.width, value)
	}
	return gen.OpenCLKernel(entry, params, "size_t i = get_global_id(0);", store)
}

func (c call) lower(e gen.Entry) {
	i, size := e.ThreadIndex(), c.t.Size()
	out := e.Index(e.Pointer("out"), i, size*c.resultWidth())
	var operands [2][]ptx.Operand
	for j, name := range c.operands() {
		at := e.Index(e.Pointer(name), i, size*c.width)
		for lane := range c.width {
			value := e.Op(ptx.Ld, ptx.Global, lower.Memory(c.t))(ptx.At(at, int64(lane*size)))
			if c.t == num.Half {
				value = e.Op(ptx.Cvt, ptx.F32, ptx.F16)(value)
			}
			operands[j] = append(operands[j], value)
		}
	}
	for lane, value := range c.compute(e, operands[0], operands[1]) {
		if c.t == num.Half {
			value = e.Op(ptx.Cvt, ptx.RN, ptx.F16, ptx.F32)(value)
		}
		e.Do(ptx.St, ptx.Global, lower.Memory(c.t))(ptx.At(out, int64(lane*size)), value)
	}
	e.Do(ptx.Ret)()
}

func (c call) compute(e gen.Entry, a, b []ptx.Operand) (results []ptx.Operand) {
	t := c.t
	if t == num.Half { // which OpenCL lets a device compute in float
		t = num.Float
	}
	float, zero := lower.Type(t), lower.Literal(t, 0)
	do := func(opcode ptx.Opcode, x ...ptx.Operand) ptx.Operand { return e.Op(opcode, ptx.RN, float)(x...) }
	dot := func(a, b []ptx.Operand) ptx.Operand {
		sum := do(ptx.Mul, a[0], b[0])
		for i := 1; i < len(a); i++ {
			sum = do(ptx.Fma, a[i], b[i], sum)
		}
		return sum
	}
	switch {
	case c.is("dot"):
		return []ptx.Operand{dot(a, b)}
	case c.is("cross"):
		for i := range 3 {
			j, k := (i+1)%3, (i+2)%3
			results = append(results, do(ptx.Sub, do(ptx.Mul, a[j], b[k]), do(ptx.Mul, a[k], b[j])))
		}
		return append(results, zero)[:c.width]
	}
	// The vector is scaled by the power of two of its greatest lane, so that no square overflows or vanishes.
	greatest := lower.Literal(t, t.MinNormal())
	for i := range a {
		if b != nil {
			a[i] = do(ptx.Sub, a[i], b[i])
		}
		greatest = e.Op(ptx.Max, float)(greatest, e.Op(ptx.Abs, float)(a[i]))
	}
	scale := e.Op(ptx.And, lower.Bits(t))(greatest, ptx.Int(t.Inf()))
	for i := range a {
		a[i] = do(ptx.Div, a[i], scale)
	}
	length := do(ptx.Sqrt, dot(a, a))
	if !c.is("normalize") {
		return []ptx.Operand{do(ptx.Mul, length, scale)}
	}
	divisor := e.Op(ptx.Selp, float)(lower.Literal(t, t.One()), length, e.Op(ptx.Setp, ptx.EQ, float)(length, zero))
	for _, x := range a {
		results = append(results, do(ptx.Div, x, divisor))
	}
	return results
}
