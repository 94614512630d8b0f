// Package memory generates the suite that loads and stores each scalar type, in
// each state space, through each form of address.
package memory

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// Each kernel is one thread that works on an array. It is given the numbers middle
// and reach as arguments, so that no compiler can fold them into an address.
const (
	length = 16
	middle = 7
	reach  = 5
)

// mode is a form of address.
type mode string

const (
	pointer     mode = "pointer"      // p[0], where p is &array[middle]
	offset      mode = "offset"       // p[constant]
	index       mode = "index"        // p[reach] and p[-reach]
	array       mode = "array"        // array[0]
	arrayOffset mode = "array_offset" // array[constant]
)

var modes = []mode{pointer, offset, index, array, arrayOffset}

func (m mode) named() bool { return m == array || m == arrayOffset }

// subscripts lists the accesses that a kernel makes.
func (m mode) subscripts() []int {
	return map[mode][]int{
		pointer: {0}, offset: {3, -2}, index: {reach, -reach}, array: {0}, arrayOffset: {6, length - 1},
	}[m]
}

// elements lists the places in the array that the subscripts come to.
func (m mode) elements() []int {
	places := m.subscripts()
	for i := range places {
		if !m.named() {
			places[i] += middle
		}
	}
	return places
}

// access is one kernel. A load fills the array from in, then hands back the elements
// that it loads, as ints if they are narrower. A store fills the array, stores the
// values x, and hands back the whole array, so that a store which is too wide shows.
// Filling and handing back move bytes, and so share no mistake with the access.
type access struct {
	op          ptx.Opcode // ld or st
	space       gen.Space
	typ         num.Type
	mode        mode
	addressBits int
}

func (a access) suffix() string {
	if a.addressBits == 32 {
		return "_addr32"
	}
	return ""
}

func (a access) test() string {
	return fmt.Sprintf("%s_%s_%s%s", a.op, a.space.InPTX(), a.typ, a.suffix())
}
func (a access) group() string { return a.typ.String() + a.suffix() }

// outType is the type of out's elements.
func (a access) outType() num.Type {
	if a.op == ptx.Ld {
		return widened(a.typ)
	}
	return a.typ
}

// widened is the type in which a value is held on its way to or from the array.
func widened(t num.Type) num.Type {
	if t.Bits() < 32 {
		return num.IntegerOf(32, t.Signed())
	}
	return t
}

// table returns the fixed contents of an array. Elements differ, and so do the bytes
// of each. Of the places that a mode reaches, the first is negative and the second is not.
func table(t num.Type) []uint64 {
	values := make([]uint64, length)
	for i := range values {
		values[i] = (0x4132231465564738 + uint64(i)*0x0101010101010101) >> (64 - t.Bits())
	}
	for _, m := range modes {
		values[m.elements()[0]] |= t.SignBit()
	}
	return values
}

func (a access) statedCase() *stated.Case {
	random, places := stated.All(stated.Random), a.mode.elements()
	in := stated.Arg{Name: "in", Kind: stated.Buffer, Type: a.typ, Count: length, Data: random}
	out := stated.Arg{Name: "out", Kind: stated.Buffer, Type: a.outType()}
	c := &stated.Case{Rounds: 4}
	switch {
	case a.op == ptx.St:
		next := 0
		for _, place := range append(slices.Sorted(slices.Values(places)), length) {
			if place > next {
				out.Want = append(out.Want, stated.Run{From: "in", Start: next, Count: place - next})
			}
			next = place + 1
			if place < length {
				out.Want = append(out.Want, stated.Run{From: "x", Start: slices.Index(places, place)})
			}
		}
		x := stated.Arg{Name: "x", Kind: stated.Buffer, Type: a.typ, Count: len(places), Data: random}
		c.Args = []stated.Arg{out, in, x}
	case a.space == gen.ConstantTable || out.Type != a.typ:
		var want []uint64
		for _, place := range places {
			want = append(want, a.typ.Extend(table(a.typ)[place]))
		}
		out.Count, out.Want, in.Data = len(want), stated.Bits(out.Type, want...), stated.Bits(a.typ, table(a.typ)...)
		c.Rounds, c.Args = 0, []stated.Arg{out, in}
	default:
		for _, place := range places {
			out.Want = append(out.Want, stated.Run{From: "in", Start: place, Count: 1})
		}
		c.Args = []stated.Arg{out, in}
	}
	c.Args = append(c.Args, intArg("bytes", length*a.typ.Size()), intArg("middle", middle), intArg("reach", reach))
	return c
}

func intArg(name string, value int) stated.Arg {
	return stated.Arg{Name: name, Kind: stated.Value, Type: num.Int, Data: stated.All(stated.Word(fmt.Sprint(value)))}
}

var types = append(slices.Clone(num.Integers), num.Float, num.Double)

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	for _, typ := range types {
		for _, space := range []gen.Space{gen.Global, gen.ConstantTable, gen.Private, gen.Local} {
			for _, bits := range []int{64, 32} {
				access{op: ptx.Ld, space: space, typ: typ, addressBits: bits}.addTest(suite)
				if space != gen.ConstantTable {
					access{op: ptx.St, space: space, typ: typ, addressBits: bits}.addTest(suite)
				}
			}
		}
	}
	for _, typ := range types { // PTX allows no private variable at module scope
		for _, space := range []gen.Space{gen.Global, gen.ConstantTable, gen.Local} {
			addDeclaration(suite, space, typ)
		}
	}
	return suite.Bundle()
}

// addTest adds a kernel for each mode.
func (a access) addTest(suite *gen.Draft) {
	test := manifest.Test{Name: a.test(), Absent: map[dialect.Dialect]string{}}
	for _, a.mode = range modes {
		for _, d := range dialect.All {
			if reason := a.absent(d); reason != "" {
				test.Absent[d] = reason
				continue
			}
			k := manifest.Kernel{Label: string(a.mode), Requires: ext.ForTypes(a.typ), Case: a.statedCase()}
			if a.addressBits == 32 {
				k.Requires = ext.Union(k.Requires, []ext.Name{ext.Addr32})
			}
			inspected := d == dialect.LLVM
			if inspected { // any class of type will do, as another instruction may extend or reinterpret the bits
				k.Case.PTX = []string{fmt.Sprintf(`^%s\.%s(\.nc)?\.[bsuf]%d `, a.op, a.space.InPTX(), a.typ.Bits())}
			}
			suite.Print(&test, k, a.group(), a.kernel(inspected), d)
		}
	}
	suite.Add(test)
}

func (a access) absent(d dialect.Dialect) string {
	switch {
	case a.addressBits == 32 && d != dialect.PTX:
		return "only a PTX module chooses its address size"
	case d == dialect.OpenCL && a.space == gen.Global && a.mode.named():
		return "a global array at program scope is not in OpenCL C 1.2, and is optional in 3.0"
	}
	return ""
}
