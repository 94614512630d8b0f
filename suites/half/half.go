// Package half is the suite of OpenCL C's loads and stores of halves, in every
// rounding mode, width and address space. None needs fp16.
package half

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// access is one test: a function of OpenCL C on one address space.
type access struct {
	row     *op.Row
	aligned bool // vloada_half or vstorea_half
	space   string
}

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	for _, row := range catalog.Family("half") {
		for _, space := range []string{"global", "local", "private", "constant"} {
			for _, aligned := range []bool{false, true} {
				if a := (access{row, aligned, space}); a.loads() || space != "constant" {
					a.addTo(suite)
				}
			}
		}
	}
	return suite.Bundle()
}

func (a access) loads() bool { return a.row.Result != num.Half }

// function names the function at a width, as in vstorea_half4_rtz.
func (a access) function(width int) string {
	verb, rest, _ := strings.Cut(strings.TrimSuffix(a.row.Name, "_float"), "_half")
	if a.aligned && width != 1 { // OpenCL C has no aligned form for a scalar
		verb += "a"
	}
	return verb + "_half" + gen.Width(width) + strings.TrimSuffix(rest, "_double")
}

func (a access) addTo(suite *gen.Draft) {
	test := manifest.Test{Name: a.function(0) + "_" + a.space, Op: a.row.Name}
	group := a.space + "_loads"
	if !a.loads() {
		test.Name, group = test.Name+"_"+a.row.Args[0].String(), a.space+"_from_"+a.row.Args[0].String()
	}
	for _, k := range gen.Widths() {
		width := k.Lanes()
		if a.aligned && width == 1 {
			continue
		}
		if a.aligned && width == 3 {
			k.Width = 4 // the vectors lie four apart, so the kernel does the fourth element as a scalar
		}
		prelude := gen.Prelude(dialect.OpenCL, func(t num.Type) bool { return t == num.Double && t == a.row.Args[0] })
		suite.Write(dialect.OpenCL, group, prelude, a.openCL(test.EntryName(k), width, k.Lanes()))
		k.Files, k.Requires = []string{gen.File(dialect.OpenCL, group)}, a.row.Requires()
		if width == 1 {
			module := suite.Module(group, 64, nil)
			module.Decls = append(module.Decls, gen.Module(gen.Kernel{Entry: test.EntryName(k), Shape: a.staged().Shape(1)}).Decls...)
			k.Files = append(k.Files, gen.File(dialect.PTX, group))
		}
		if a.space == "constant" {
			k.Case, k.Width = a.constantCase(k.Lanes()), 0
		}
		test.Kernels = append(test.Kernels, k)
	}
	if a.space == "constant" {
		test.Op = ""
	}
	suite.Add(test)
}

// constantCase stands in for an op test, whose inputs would not fit in constant memory.
func (a access) constantCase(lanes int) *stated.Case {
	const count, step = 768, 0x0155
	halves := []uint64{0x8000, 0x0001, 0x03ff, 0x0400, 0x7bff, 0x7c00, 0xfc00, 0x7e00}
	data := append(stated.Bits(num.UShort, halves...), stated.Run{Is: "0", Count: count - len(halves), Step: step})
	return &stated.Case{Check: "vload_half", Global: []int{count / lanes}, Args: []stated.Arg{
		{Name: "out", Kind: stated.Buffer, Type: num.Float, Count: count, Want: stated.All(stated.Checked)},
		{Name: "a", Kind: stated.Constant, Type: num.UShort, Data: data},
		{Name: "n", Kind: stated.Value, Type: num.UInt, Data: stated.Bits(num.UInt, uint64(count/lanes))},
	}}
}

// openCL writes a kernel whose threads each have a stride of elements. In local and
// private memory the halves pass through a slot of the thread's own.
func (a access) openCL(entry string, width, stride int) string {
	params, halves, qualifier := fmt.Sprintf("__global ushort *out, __global const %s *a", a.row.Args[0]), "out", "__"+a.space
	if a.loads() {
		params, halves = "__global float *out, __global const ushort *a", "a"
	}
	if a.space == "constant" {
		params = "__global float *out, __constant ushort *a"
	}
	var lines []string
	line := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	memory, offset, staged := halves, "i", a.space == "local" || a.space == "private"
	if staged {
		slots := map[string]int{"local": 64, "private": 2}[a.space]
		line("%s ushort slots[%d] __attribute__((aligned(32)));", qualifier, slots*stride)
		line("size_t slot = get_local_id(0) %% %d;", slots)
		memory, offset = "slots", "slot"
	}
	line("size_t i = get_global_id(0);")
	line("if (i >= n) return;")
	if a.loads() && a.space != "constant" {
		qualifier += " const"
	}
	pointer, each := fmt.Sprintf("(%s half *)%s", qualifier, memory), fmt.Sprintf("for (int k = 0; k < %d; k++)", stride)
	slot, element := fmt.Sprintf("slots[%d * slot + k]", stride), fmt.Sprintf("%s[%d * i + k]", halves, stride)
	if staged && a.loads() {
		line("%s %s = %s;", each, slot, element)
	}
	move := func(width int, index, offset string) {
		switch function := a.function(width); {
		case a.loads() && width == 1:
			line("out[%s] = %s(%s, %s);", index, function, offset, pointer)
		case a.loads():
			line("vstore%d(%s(%s, %s), 0, out + %s);", width, function, offset, pointer, index)
		case width == 1:
			line("%s(a[%s], %s, %s);", function, index, offset, pointer)
		default:
			line("%s(vload%d(0, a + %s), %s, %s);", function, width, index, offset, pointer)
		}
	}
	if move(width, fmt.Sprint(stride, " * i"), offset); stride > width {
		move(1, "4 * i + 3", "4 * "+offset+" + 3")
	}
	if staged && !a.loads() {
		line("%s %s = %s;", each, element, slot)
	}
	return gen.OpenCLKernel(entry, params+", uint n", lines...)
}

// staged returns the op with a lowering that passes the half through shared or local memory.
func (a access) staged() *op.Row {
	row := *a.row
	space, ok := map[string]ptx.Space{"local": ptx.Shared, "private": ptx.Local}[a.space]
	if !ok {
		return &row
	}
	through := func(b *ptx.Builder, half ptx.Operand) ptx.Reg {
		slots := b.Op(ptx.Mov, ptx.U64)(b.Declare(ptx.Var{Space: space, Type: ptx.B16, Name: "slots", Dims: []int{64}}))
		slot := ptx.At(b.Op(ptx.Mad, ptx.Wide, ptx.U32)(b.Op(ptx.Mov, ptx.U32)(ptx.TidX), ptx.Int(2), slots), 0)
		b.Do(ptx.St, space, ptx.B16)(slot, half)
		return b.Op(ptx.Ld, space, ptx.B16)(slot)
	}
	row.PTX.Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		if a.loads() {
			return a.row.PTX.Lower(b, through(b, x[0]))
		}
		return through(b, a.row.PTX.Lower(b, x...))
	}
	return &row
}
