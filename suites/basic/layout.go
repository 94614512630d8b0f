package basic

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

func onlyOpenCL(name, reason string) manifest.Test {
	return manifest.Test{Name: name, Absent: map[dialect.Dialect]string{dialect.PTX: reason}}
}

const noSizeof = "PTX has no sizeof"

// facts is the case of one work-item that writes a row of numbers.
func facts(want stated.Contents) *stated.Case {
	return &stated.Case{Args: []stated.Arg{output(num.UInt, 0, want)}}
}

// writing returns the kernel that stores some of OpenCL C's built-in values.
func writing(values ...string) *gen.Func {
	f := &gen.Func{}
	out := f.Output("out", gen.Of(num.UInt))
	for i, value := range values {
		f.Set(gen.At(out, gen.Int(i)), gen.InOpenCL(gen.Size, value))
	}
	return f
}

func addLayout(suite *gen.Draft, t num.Type) {
	group := "layout_" + t.String()
	sizeof := onlyOpenCL("sizeof_"+t.String(), noSizeof)
	hint := onlyOpenCL("vec_type_hint_"+t.String(), "PTX has no vec_type_hint")
	var values []string
	var sizes []uint64
	for _, shape := range gen.Widths() {
		vector := t.String() + gen.Width(shape.Lanes())
		values, sizes = append(values, "sizeof("+vector+")"), append(sizes, uint64(stored(shape.Lanes())*t.Size()))
		f, out, in := vectorKernel(t, shape.Lanes())
		f.Attribute = "vec_type_hint(" + vector + ")"
		f.Set(gen.At(out, gen.Ask(gen.GlobalID)), gen.At(in, gen.Ask(gen.GlobalID)))
		add(suite, &hint, shape.Label, group, t, plainCopy(t, shape.Lanes()), f)
	}
	if !t.Signed() && !t.IsFloat() {
		values, sizes = append(values, "sizeof(unsigned "+t.String()[1:]+")"), append(sizes, uint64(t.Size()))
	}
	add(suite, &sizeof, "widths", group, t, facts(stated.Bits(num.UInt, sizes...)), writing(values...))
	suite.Add(sizeof)
	suite.Add(hint)
	for _, space := range []gen.Space{gen.Private, gen.Local} {
		addAlignment(suite, group, space, t)
	}
}

// addAlignment declares an array of each width, after a lone byte. It wants each
// array aligned to the size of its elements, and those that far apart.
func addAlignment(suite *gen.Draft, group string, space gen.Space, t num.Type) {
	test := manifest.Test{Name: fmt.Sprintf("alignment_%s_%s", space, t)}
	f := &gen.Func{}
	out := f.Output("out", gen.Of(num.UInt))
	// The addresses pass through memory, so that the compiler cannot answer from the types alone.
	seen := f.Declare("seen", gen.Size.In(gen.Private), 0)
	seen.Type.Volatile = true
	var want []uint64
	for i, shape := range gen.Widths() {
		vector := gen.VectorOf(t, shape.Lanes())
		before := f.Declare("before_"+shape.Label, gen.Of(num.Char).In(space), 1)
		array := f.Declare("array_"+shape.Label, vector.In(space), 3)
		f.Set(seen, gen.Cast(gen.Size, before))
		f.Set(seen, gen.Cast(gen.Size, array))
		second := gen.Cast(gen.Size, gen.Address{Of: gen.At(array, gen.Int(1))})
		f.Set(gen.At(out, gen.Int(2*i)), gen.Op(seen, gen.Modulo, gen.Int(vector.Bytes())))
		f.Set(gen.At(out, gen.Int(2*i+1)), gen.Op(second, gen.Minus, seen))
		want = append(want, 0, uint64(vector.Bytes()))
	}
	add(suite, &test, "widths", group, t, facts(stated.Bits(num.UInt, want...)), f)
	suite.Add(test)
}

func addSizesOfAddresses(suite *gen.Draft) {
	addSize := func(name, group string, c *stated.Case, value string, requires ...ext.Name) {
		test := onlyOpenCL("sizeof_"+name, noSizeof)
		k := manifest.Kernel{Label: "scalar", Requires: requires, Case: c}
		suite.Print(&test, k, group, writing(value), dialect.OpenCL)
		suite.Add(test)
	}
	addressSize := facts(stated.Contents{{Is: stated.Checked, Count: 1}})
	addressSize.Check = "address_size"
	addSize("void_p", "addresses", addressSize, "sizeof(__global void *)")
	addSize("sizeof_int", "addresses", addressSize, "sizeof(sizeof(int))")
	for _, name := range []string{"size_t", "ptrdiff_t", "intptr_t", "uintptr_t"} {
		addSize(name, "addresses", addressSize, "sizeof("+name+")")
	}
	for _, name := range []string{"image2d_t", "image3d_t"} { // their size is implementation-defined
		addSize(name, "images", facts(stated.Bits(num.UInt, 1)), "sizeof("+name+") > 0", ext.Images)
	}
}
