package basic

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

func onlyOpenCL(name, reason string) manifest.Test {
	return manifest.Test{Name: name, Absent: map[dialect.Dialect]string{dialect.PTX: reason}}
}

const noSizeof = "PTX has no sizeof"

// facts is the case of one work-item that writes a row of numbers.
func facts(want stated.Contents) *stated.Case {
	return &stated.Case{Args: []stated.Arg{output(num.UInt, 0, want)}}
}

func writing(declarations []string, values ...string) func(string) string {
	for i, value := range values {
		declarations = append(declarations, fmt.Sprintf("out[%d] = %s;", i, value))
	}
	return func(entry string) string { return gen.OpenCLKernel(entry, "__global uint *out", declarations...) }
}

func addLayout(suite *gen.Draft, t num.Type) {
	group := "layout_" + t.String()
	sizeof, hint := onlyOpenCL("sizeof_"+t.String(), noSizeof), onlyOpenCL("vec_type_hint_"+t.String(), "PTX has no vec_type_hint")
	var values []string
	var sizes []uint64
	for _, shape := range gen.Widths() {
		vector := t.String() + gen.Width(shape.Lanes())
		values, sizes = append(values, "sizeof("+vector+")"), append(sizes, uint64(stored(shape.Lanes())*t.Size()))
		hint.Kernels = append(hint.Kernels, suite.AddOpenCL(hint, shape.Label, group, t, plainCopy(t, shape.Lanes()), func(entry string) string {
			text := gen.OpenCLKernel(entry, vectorParams(t, shape.Lanes()), "out[get_global_id(0)] = in[get_global_id(0)];")
			return strings.Replace(text, " void", " __attribute__((vec_type_hint("+vector+"))) void", 1)
		}))
	}
	if !t.Signed() && !t.IsFloat() {
		values, sizes = append(values, "sizeof(unsigned "+t.String()[1:]+")"), append(sizes, uint64(t.Size()))
	}
	sizeof.Kernels = []manifest.Kernel{suite.AddOpenCL(sizeof, "widths", group, t, facts(stated.Bits(num.UInt, sizes...)), writing(nil, values...))}
	suite.Add(sizeof)
	suite.Add(hint)
	for _, space := range []string{"private", "local"} {
		addAlignment(suite, group, space, t)
	}
}

// addAlignment declares an array of each width, after a lone byte. It wants each
// array aligned to the size of its elements, and those that far apart.
func addAlignment(suite *gen.Draft, group, space string, t num.Type) {
	test := manifest.Test{Name: fmt.Sprintf("alignment_%s_%s", space, t)}
	var declarations, values []string
	var want []uint64
	for _, shape := range gen.Widths() {
		name := shape.Label
		declarations = append(declarations, fmt.Sprintf("__%s char before_%s[1]; __%[1]s %[3]s%[4]s %[2]s[3];", space, name, t, gen.Width(shape.Lanes())))
		// The addresses pass through memory, so that the compiler cannot answer from the types alone.
		values = append(values,
			fmt.Sprintf("(seen = (size_t)before_%s, seen = (size_t)%[1]s, seen) %% sizeof %[1]s[0]", name),
			fmt.Sprintf("(size_t)&%s[1] - seen", name))
		want = append(want, 0, uint64(stored(shape.Lanes())*t.Size()))
	}
	k := suite.AddOpenCL(test, "widths", group, t, facts(stated.Bits(num.UInt, want...)), writing(append(declarations, "volatile size_t seen;"), values...))
	e := suite.AddPTX(test, &k, group)
	out := e.Pointer("out")
	for i, shape := range gen.Widths() {
		size := stored(shape.Lanes()) * t.Size()
		e.Declare(ptx.Var{Space: ptxSpaces[space], Type: ptx.B8, Name: "before_" + shape.Label})
		array := e.Declare(ptx.Var{Space: ptxSpaces[space], Align: size, Type: ptx.B8, Name: "array_" + shape.Label, Dims: []int{3 * size}})
		address := func(o ptx.Operand) ptx.Reg { return e.Op(ptx.Cvt, ptx.U32, ptx.U64)(e.Op(ptx.Mov, ptx.U64)(o)) }
		first, second := address(array), address(ptx.Offset{Base: array, Bytes: int64(size)})
		e.Do(ptx.St, ptx.Global, ptx.U32)(ptx.At(out, int64(8*i)), e.Op(ptx.And, ptx.B32)(first, ptx.Int(size-1)))
		e.Do(ptx.St, ptx.Global, ptx.U32)(ptx.At(out, int64(8*i+4)), e.Op(ptx.Sub, ptx.U32)(second, first))
	}
	e.Do(ptx.Ret)()
	test.Kernels = []manifest.Kernel{k}
	suite.Add(test)
}

func addSizesOfAddresses(suite *gen.Draft) {
	add := func(name, group string, c *stated.Case, value string, requires ...ext.Name) {
		test := onlyOpenCL("sizeof_"+name, noSizeof)
		test.Kernels = []manifest.Kernel{suite.AddOpenCL(test, "scalar", group, num.UInt, c, writing(nil, value))}
		test.Kernels[0].Requires = requires
		suite.Add(test)
	}
	addressSize := facts(stated.Contents{{Is: stated.Checked, Count: 1}})
	addressSize.Check = "address_size"
	add("void_p", "addresses", addressSize, "sizeof(__global void *)")
	add("sizeof_int", "addresses", addressSize, "sizeof(sizeof(int))")
	for _, name := range []string{"size_t", "ptrdiff_t", "intptr_t", "uintptr_t"} {
		add(name, "addresses", addressSize, "sizeof("+name+")")
	}
	for _, name := range []string{"image2d_t", "image3d_t"} { // their size is implementation-defined
		add(name, "images", facts(stated.Bits(num.UInt, 1)), "sizeof("+name+") > 0", ext.Images)
	}
}
