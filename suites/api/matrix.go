package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// element is the type of a by-value argument, or what a pointer points to.
type element struct {
	gen.Type
	// used counts its scalars, and stored counts its padding too.
	used, stored int
	shape        shape
}

// shape is the part of a test's name that stands for its elements.
type shape string

const (
	scalars shape = "scalar"
	derived shape = "derived"
)

func vectors(width int) shape { return shape(fmt.Sprint("vector", width)) }

func (e element) size() int { return e.stored * e.Scalar.Size() }

func (e element) align() int {
	if e.shape == derived {
		return min(e.size(), 16)
	}
	return e.size()
}

// void is read as bytes.
var void = element{gen.Type{Scalar: num.UChar, C: "void"}, 1, 1, scalars}

// derivedTypes defines the derived elements. The enum's range makes it an int.
var derivedTypes = []gen.Typedef{
	{Name: "alias", Of: float4},
	{Name: "record_alias", Of: gen.Type{C: "struct record"}, Members: []*gen.Var{
		{Name: "v", Type: float4}, {Name: "i", Type: gen.Of(num.Int)},
	}},
	{Name: "overlay_alias", Of: gen.Type{C: "union overlay"}, Members: []*gen.Var{
		{Name: "f", Type: float4}, {Name: "u", Type: gen.VectorOf(num.UInt, 4)},
	}},
	{Name: "choice_alias", Of: gen.Type{C: "enum choice"}, Constants: []*gen.Var{
		{Name: "least", Type: gen.Of(num.Int), Init: []uint64{0x80000000}},
		{Name: "greatest", Type: gen.Of(num.Int), Init: []uint64{0x7fffffff}},
	}},
}

var float4 = gen.VectorOf(num.Float, 4)

func derivedElements() []element {
	of := func(name string, t num.Type, used, stored int) element {
		return element{gen.Type{Scalar: t, Lanes: stored, C: name}, used, stored, derived}
	}
	return []element{
		of("alias", num.Float, 4, 4),
		of("struct record", num.Float, 5, 8), of("record_alias", num.Float, 5, 8),
		of("union overlay", num.Float, 4, 4), of("overlay_alias", num.Float, 4, 4),
		of("enum choice", num.Int, 1, 1), of("choice_alias", num.Int, 1, 1),
	}
}

// elementsOf returns the types at one width. An unsigned scalar has two spellings.
func elementsOf(width int, types ...num.Type) []element {
	var elements []element
	for _, t := range types {
		e := element{gen.Of(t), 1, 1, scalars}
		if width > 1 {
			e = element{gen.VectorOf(t, width), width, width + width%2, vectors(width)}
		}
		elements = append(elements, e)
		if width == 1 && !t.Signed() && !t.IsFloat() {
			e.C = "unsigned " + num.IntegerOf(t.Bits(), true).String()
			elements = append(elements, e)
		}
	}
	return elements
}

// byValue is the space of an argument that has no qualifier.
const byValue = gen.Generic

// passing is how an argument is declared, apart from its type.
type passing struct {
	space                       gen.Space
	isConst, volatile, restrict bool
}

func (p passing) pointer() bool { return p.space != byValue && p.space != gen.Private }

func (p passing) writable() bool { return p.space == gen.Global && !p.isConst }

// unfillable reports whether the argument is local memory that nothing may fill: C
// leaves it undefined to modify what a const restrict pointer reads, by any route.
// Such an argument is handed back by its address.
func (p passing) unfillable() bool { return p.space == gen.Local && p.isConst && p.restrict }

func when(present bool, word string) []string {
	if present {
		return []string{word}
	}
	return nil
}

// testName ends in d for an argument that is passed directly, and in p for a pointer.
func (p passing) testName(of shape) string {
	return strings.Join(slices.Concat(
		when(p.space != byValue, string(p.space)), when(p.isConst, "const"), when(p.volatile, "volatile"),
		[]string{string(of)}, when(p.restrict, "restrict"), when(p.pointer(), "p"), when(!p.pointer(), "d"),
	), "_")
}

// passings lists every way to declare an argument: by value first, then by pointer.
func passings() []passing {
	all := []passing{
		{space: byValue}, {space: byValue, isConst: true},
		{space: gen.Private}, {space: gen.Private, isConst: true},
		{space: gen.Constant}, {space: gen.Constant, restrict: true},
	}
	for _, s := range []gen.Space{gen.Global, gen.Local} {
		for i := range 8 {
			all = append(all, passing{space: s, restrict: i&1 != 0, isConst: i&2 != 0, volatile: i&4 != 0})
		}
	}
	return all
}

// param is a kernel parameter under test.
type param struct {
	name string
	element
	passing
}

// in and out name the buffers that fill the parameter and that hand it back.
func (p param) in() string  { return p.name + "_in" }
func (p param) out() string { return p.name + "_out" }

// signature is one test: a kernel's parameters.
type signature struct {
	name, group string
	params      []param
}

func newSignature(name, group string, elements []element, ways ...passing) signature {
	s := signature{name: name, group: group}
	for _, way := range ways {
		for _, e := range elements {
			s.params = append(s.params, param{fmt.Sprint("arg", len(s.params)), e, way})
		}
	}
	return s
}

var widths = []int{1, 2, 3, 4, 8, 16}

func signatures() []signature {
	var all []signature
	for _, way := range passings() {
		all = append(all, way.signatures("", derivedElements(), 0, 4, 3)...)
		for _, width := range widths {
			narrow := elementsOf(width, num.Char, num.UChar, num.Short, num.UShort, num.Int, num.UInt, num.Float)
			long := elementsOf(width, num.Long, num.ULong)
			if width > 1 {
				all = slices.Concat(all, way.signatures("", narrow, 0, 4, 2, 1), way.signatures("long_", long, 1, 2))
				continue
			}
			if way.pointer() {
				narrow = append([]element{void}, narrow...)
			}
			all = slices.Concat(all,
				way.signatures("", narrow, 0, 4, 4, 2, 1), way.signatures("long_", long, 2, 2, 1))
		}
	}
	// With one element type to a width, a kernel has room for many ways to pass it.
	ways := passings()
	for _, width := range widths {
		double := elementsOf(width, num.Double)
		name := "double_" + string(double[0].shape)
		all = append(all,
			newSignature(name+"_d", "double", double, ways[:4]...),
			newSignature(name+"_p", "double", double, ways[4:13]...),
			newSignature(name+"_p2", "double", double, ways[13:]...))
	}
	return all
}

// signatures passes each element in one way. A device need not take more than four
// constant arguments, so those are split into parts of the given sizes, numbered from first.
func (p passing) signatures(prefix string, elements []element, first int, parts ...int) []signature {
	name, group := prefix+p.testName(elements[0].shape), prefix+string(p.space)
	if !p.pointer() {
		group = prefix + "value"
	}
	if p.space != gen.Constant {
		return []signature{newSignature(name, group, elements, p)}
	}
	var split []signature
	for i, n := range parts {
		split = append(split, newSignature(fmt.Sprint(name, first+i), group, elements[:n], p))
		elements = elements[n:]
	}
	return split
}

// in returns the signature as a dialect has it, or why it does not.
func (s signature) in(d dialect.Dialect) (_ signature, absent string) {
	s.params = slices.Clone(s.params)
	for i, p := range s.params {
		switch {
		case d.Facts().Lowered:
			// Nothing in PTX forbids filling it, so it is handed back by its contents.
			s.params[i].restrict = p.restrict && !p.unfillable()
		case !d.Facts().CPlusPlus: // the rest is what CUDA C and HIP lack
		case p.space != byValue && p.space != gen.Global:
			return s, fmt.Sprintf("%s has no %s qualifier for a parameter", d.Title(), p.space)
		case p.shape != derived && p.Lanes > 4:
			return s, d.Title() + " has no vector of more than four elements"
		case p.volatile && p.shape != scalars:
			return s, "C++ cannot copy a volatile struct, which a vector is too"
		case p.used == 3 && d == dialect.HIP:
			return s, "the size of a vector of three depends on the HIP release"
		case p.used == 3:
			s.params[i].stored = 3
		case p.shape == scalars && p.C != void.C: // where the one spelling starts with unsigned
			s.params[i].C = ""
		}
	}
	return s, ""
}
