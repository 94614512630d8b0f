package memory

import (
	"fmt"
	"math"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

const triple = "target triple = \"nvptx64-nvidia-cuda\"\n"

// addressSpaces holds LLVM's numbers for the state spaces.
var addressSpaces = map[ptx.Space]int{ptx.Global: 1, ptx.Shared: 3, ptx.Const: 4, ptx.Local: 5}

func irPointer(space ptx.Space) string { return fmt.Sprintf("ptr addrspace(%d)", addressSpaces[space]) }

func irType(t num.Type) string {
	if t.IsFloat() {
		return t.String()
	}
	return fmt.Sprint("i", t.Bits())
}

// irArrays defines the arrays of one type. The const one is not marked constant, or
// loads from it would be folded away.
func irArrays(t num.Type) string {
	var values []string
	for _, bits := range table(t) {
		literal := num.IntegerOf(t.Bits(), true).Decimal(bits)
		if t.IsFloat() {
			literal = num.Double.Hex(math.Float64bits(t.Float64(bits))) // a float too is written as a double
		}
		values = append(values, irType(t)+" "+literal)
	}
	return fmt.Sprintf(`
@global_array = addrspace(1) global [%d x %s] zeroinitializer, align 8
@shared_array = addrspace(3) global [%[1]d x %[2]s] undef, align 8
@const_array = addrspace(4) externally_initialized global [%[1]d x %[2]s] [%s], align 8
`, length, irType(t), strings.Join(values, ", "))
}

// function collects the text of a kernel's body.
type function struct {
	strings.Builder
	values int
}

func (f *function) do(format string, args ...any) { fmt.Fprintf(f, "  "+format+"\n", args...) }

// let adds an instruction, and returns the name of its value.
func (f *function) let(format string, args ...any) string {
	f.values++
	name := fmt.Sprintf("%%v%d", f.values)
	f.do("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

// element returns a typed pointer to an element, given a typed pointer to the first.
func (f *function) element(typ string, space ptx.Space, base string, subscript any) string {
	return irPointer(space) + " " + f.let("getelementptr inbounds %s, %s, i32 %v", typ, base, subscript)
}

// copyBytes is a loop in a block of the given name, entered from the block before.
// Its accesses are volatile, and not as wide as the access under test, so that they
// neither absorb that access nor match its pattern.
func (f *function) copyBytes(block, before string, unit num.Type, toSpace ptx.Space, to string, fromSpace ptx.Space, from string) {
	i, next := "%"+block+".i", "%"+block+".next"
	f.do("br label %%%s\n%[1]s:", block)
	f.do("%s = phi i32 [0, %%%s], [%s, %%%s]", i, before, next, block)
	value := f.let("load volatile %s, %s", irType(unit), f.element("i8", fromSpace, from, i))
	f.do("store volatile %s %s, %s", irType(unit), value, f.element("i8", toSpace, to, i))
	f.do("%s = add i32 %s, %d", next, i, unit.Size())
	f.do("br i1 %s, label %%%s, label %%%[2]s.done\n%[2]s.done:", f.let("icmp slt i32 %s, %%bytes", next), block)
}

func (a access) writeLLVM(suite *gen.Draft) {
	var f function
	typ, far, unit := irType(a.typ), irPointer(ptx.Global)+" %", num.UChar
	if a.typ.Size() == 1 {
		unit = num.UShort
	}
	start := irPointer(a.space) + " @" + a.storage()
	switch {
	case a.space == ptx.Local:
		start = irPointer(a.space) + " " + f.let("addrspacecast ptr %s to %s", f.let("alloca [%d x %s], align 8", length, typ), irPointer(a.space))
	case a.space == ptx.Global && !a.mode.named():
		start = far + a.storage()
	}
	if a.filled() {
		f.copyBytes("fill", "entry", unit, a.space, start, ptx.Global, far+"in")
	}
	base := start
	if !a.mode.named() {
		base = f.element(typ, a.space, start, "%middle")
	}
	for i, n := range a.mode.subscripts() {
		var subscript any = n
		if a.mode == index {
			subscript = f.let("mul i32 %%reach, %d", n/reach)
		}
		address := f.element(typ, a.space, base, subscript)
		if a.op == ptx.St {
			f.do("store %s %s, %s", typ, f.let("load %s, %s", typ, f.element(typ, ptx.Global, far+"x", i)), address)
			continue
		}
		value, wide := f.let("load %s, %s", typ, address), irType(a.outType())
		if wide != typ {
			value = f.let("%s %s %s to %s", map[bool]string{true: "sext", false: "zext"}[a.typ.Signed()], typ, value, wide)
		}
		f.do("store %s %s, %s", wide, value, f.element(wide, ptx.Global, far+"out", i))
	}
	if a.handedBack() {
		f.copyBytes("back", "fill.done", unit, ptx.Global, far+"out", a.space, start)
	}
	suite.Write(dialect.LLVM, a.group(), triple+irArrays(a.typ), fmt.Sprintf(
		"define ptx_kernel void @%s(%s%s, i32 %%bytes, i32 %%middle, i32 %%reach) {\nentry:\n%s  ret void\n}\n",
		a.entry(), far, strings.Join(a.pointers(), ", "+far), f.String()))
}

// patterns requires the right space and width. Any class of type will do, as a
// compiler may extend or reinterpret the bits in another instruction.
func (a access) patterns() []string {
	return []string{fmt.Sprintf(`^%s\.%s(\.nc)?\.[bsuf]%d `, a.op, a.space, a.typ.Bits())}
}

// addDeclarations leaves out the local space, in which PTX allows no variable at
// module scope. llvm.compiler.used keeps the optimizer from dropping the arrays.
func addDeclarations(suite *gen.Draft) {
	var used []string
	for _, t := range types {
		for _, space := range []ptx.Space{ptx.Global, ptx.Const, ptx.Shared} {
			name := fmt.Sprintf("declare_%s_%s", space, t)
			addDeclaration(suite, name, space, t)
			used = append(used, fmt.Sprintf("\n  ptr addrspacecast (%s @%s to ptr)", irPointer(space), name))
		}
	}
	suite.Write(dialect.LLVM, "extern", triple, fmt.Sprintf(
		"@llvm.compiler.used = appending global [%d x ptr] [%s\n], section \"llvm.metadata\"\n", len(used), strings.Join(used, ",")))
}

// addDeclaration adds a test that an external array is declared in the right space
// and with the right size. Nothing defines the array, so the kernel cannot touch it.
func addDeclaration(suite *gen.Draft, name string, space ptx.Space, t num.Type) {
	const count, label = 10, "extern"
	suite.Write(dialect.LLVM, "extern", triple, fmt.Sprintf(`@%s = external addrspace(%d) global [%d x %s]

define ptx_kernel void @%[1]s__%[5]s(ptr addrspace(1) %%out) {
  %%end = getelementptr [%[3]d x %[4]s], ptr null, i32 1
  %%size = ptrtoint ptr %%end to i32
  store i32 %%size, ptr addrspace(1) %%out
  ret void
}
`, name, addressSpaces[space], count, irType(t), label))
	absent := map[dialect.Dialect]string{}
	for _, d := range dialect.All {
		if d != dialect.LLVM {
			absent[d] = "it checks the PTX that LLVM IR is compiled to"
		}
	}
	bytes := count * t.Size()
	suite.Add(manifest.Test{Name: name, Absent: absent, Kernels: []manifest.Kernel{{
		Label: label, Files: []string{gen.File(dialect.LLVM, "extern")}, Requires: ext.ForTypes(t),
		Case: &stated.Case{
			Args: []stated.Arg{{Name: "size", Kind: stated.Buffer, Type: num.Int, Want: stated.All(stated.Word(fmt.Sprint(bytes)))}},
			PTX:  []string{fmt.Sprintf(`^\.extern \.%s .*\.(b8 %s\[%d\]|[bsuf]%d %[2]s\[%[5]d\]);`, space, name, bytes, t.Bits(), count)},
		},
	}}})
}
