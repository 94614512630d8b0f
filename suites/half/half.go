// Package half is the suite of OpenCL C's loads and stores of halves, in every
// rounding mode, width and address space. None needs fp16.
package half

import (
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
	space   gen.Space
}

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	for _, row := range catalog.Family("half") {
		for _, space := range []gen.Space{gen.Global, gen.Local, gen.Private, gen.Constant} {
			for _, aligned := range []bool{false, true} {
				if a := (access{row, aligned, space}); a.loads() || space != gen.Constant {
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
	test := manifest.Test{Name: a.function(0) + "_" + string(a.space), Op: a.row.Name}
	group := string(a.space) + "_loads"
	if !a.loads() {
		from := a.row.Args[0].String()
		test.Name, group = test.Name+"_"+from, string(a.space)+"_from_"+from
	}
	for _, k := range gen.Widths() {
		width := k.Lanes()
		if a.aligned && width == 1 {
			continue
		}
		if a.aligned && width == 3 {
			k.Width = 4 // the vectors lie four apart, so the kernel does the fourth element as a scalar
		}
		stride := k.Lanes()
		k.Requires = a.row.Requires()
		if a.space == gen.Constant {
			k.Case, k.Width = a.constantCase(stride), 0
		}
		suite.Print(&test, k, group, a.kernel(width, stride), dialect.OpenCL, dialect.PTX)
	}
	if a.space == gen.Constant {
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

// kernel gives each work-item a stride of elements. In local and private memory the halves pass through a slot of
// its own.
func (a access) kernel(width, stride int) *gen.Func {
	f, bits := &gen.Func{}, gen.Of(num.UShort)
	var halves, numbers *gen.Var
	switch {
	case a.space == gen.Constant:
		numbers, halves = f.Output("out", gen.Of(num.Float)), f.Param("a", bits.PointerIn(gen.Constant))
	case a.loads():
		numbers, halves = f.Output("out", gen.Of(num.Float)), f.Input("a", bits)
	default:
		halves, numbers = f.Output("out", bits), f.Input("a", gen.Of(a.row.Args[0]))
	}
	i := f.CountedItem()
	memory, offset := halves, i
	var copyIn, copyOut gen.Block
	if count := map[gen.Space]int{gen.Local: 64, gen.Private: 2}[a.space]; count > 0 {
		memory = &gen.Var{Name: "slots", Type: bits.In(a.space), Len: count * stride, Align: 32}
		f.Add(gen.Declare{Var: memory})
		offset = f.Let("slot", gen.Size, gen.Op(gen.Ask(gen.LocalID), gen.And, gen.Int(count-1)))
		slot, own := gen.Strided(memory, stride, offset, 0), gen.Strided(halves, stride, i, 0)
		copyIn.Copy(gen.Address{Of: slot}, gen.Address{Of: own}, gen.Int(stride))
		copyOut.Copy(gen.Address{Of: own}, gen.Address{Of: slot}, gen.Int(stride))
	}
	pointer := gen.Cast(gen.Type{
		Scalar: num.UShort, C: "half", Pointer: true, Space: a.space, Const: a.loads() && a.space != gen.Constant,
	}, memory)
	move := func(width int, number gen.Element, offset gen.Expr) {
		if width > 1 {
			number = gen.VectorAt(gen.Address{Of: number}, gen.Int(0), width)
		}
		if a.loads() {
			f.Set(number, a.builtin(width, offset, pointer))
		} else {
			f.Do(a.builtin(width, number, offset, pointer))
		}
	}
	if a.loads() {
		f.Add(copyIn...)
	}
	move(width, gen.Strided(numbers, stride, i, 0), offset)
	if stride > width {
		move(1, gen.Strided(numbers, 4, i, 3), gen.Op(gen.Op(gen.Int(4), gen.Times, offset), gen.Plus, gen.Int(3)))
	}
	if !a.loads() {
		f.Add(copyOut...)
	}
	return f
}

// builtin returns the function at a width. PTX has the scalar, as a conversion beside a load or a store.
func (a access) builtin(width int, args ...gen.Expr) gen.Builtin {
	call := gen.CallOpenCL(gen.VectorOf(num.Float, width), a.function(width), args...)
	if width > 1 {
		return call
	}
	convert := a.row.Written(dialect.PTX, 1)
	call.Forms[dialect.PTX] = op.Form{Needs: convert.Needs, Lower: func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		offset, pointer := x[len(x)-2], x[len(x)-1]
		at := ptx.At(b.Op(ptx.Mad, ptx.Wide, ptx.U32)(offset, ptx.Int(2), pointer), 0)
		if a.loads() {
			return convert.Lower(b, b.Op(ptx.Ld, a.space.InPTX(), ptx.B16)(at))
		}
		b.Do(ptx.St, a.space.InPTX(), ptx.B16)(at, convert.Lower(b, x[0]))
		return ""
	}}
	return call
}
