package api

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// A bool cannot be a kernel's argument, so these tests make some from their arguments.
const bools = "bool"

func addBools(suite *gen.Draft) {
	suite.Add(boolArguments(suite))
	suite.Add(boolVariable(suite))
}

// boolTest writes a kernel whose parameters are in and out in each C dialect.
func boolTest(suite *gen.Draft, name string, in, out stated.Arg, body ...string) manifest.Test {
	k := manifest.Kernel{
		Label: label, Files: []string{gen.File(dialect.PTX, bools)},
		Case: &stated.Case{Global: []int{workItems}, Args: []stated.Arg{in, out}},
	}
	for _, d := range []dialect.Dialect{dialect.OpenCL, dialect.CUDA, dialect.HIP} {
		pack := "__device__ int pack(bool a, const bool b, bool c, const bool d)"
		if d == dialect.OpenCL {
			pack = "int pack(bool a, const bool b, __private bool c, __private const bool d)"
		}
		var params []string
		for _, arg := range k.Case.Args {
			params = append(params, passing{space: global}.qualified(d, arg.Type.String())+" *"+arg.Name)
		}
		suite.Write(d, bools, pack+"\n{\n    return a + 2 * b + 4 * c + 8 * d;\n}\n", cKernel(d, name, params, append([]string{threadIndex(d)}, body...)))
		k.Files = append(k.Files, gen.File(d, bools))
	}
	return manifest.Test{Name: name, Kernels: []manifest.Kernel{k}}
}

// boolArguments passes four bools to a function in all 16 ways. The true ones come
// from ints that a truncation to one bit or to one byte would make false.
func boolArguments(suite *gen.Draft) manifest.Test {
	const name = "bool_scalar_d"
	truths := []uint64{2, 0x100, 0x10000, 0x80000000}
	var ints []uint64
	for i := range workItems {
		for bit := range truths {
			ints = append(ints, uint64(i>>bit&1)*truths[(i+bit)%len(truths)])
		}
	}

	e := gen.NewEntry(suite.Module(bools, 64, nil), entry(name))
	i := e.ThreadIndex()
	in, out := e.Index(e.Pointer("in"), i, 16), e.Index(e.Pointer("out"), i, 4)
	sum := e.Op(ptx.Mov, ptx.U32)(ptx.Int(0))
	for bit := range truths {
		isTrue := e.Op(ptx.Setp, ptx.NE, ptx.S32)(e.Op(ptx.Ld, ptx.Global, ptx.S32)(ptx.At(in, int64(4*bit))), ptx.Int(0))
		e.If(isTrue).Do(ptx.Add, ptx.S32)(sum, sum, ptx.Int(1<<bit))
	}
	e.Do(ptx.St, ptx.Global, ptx.S32)(ptx.At(out, 0), sum)
	e.Do(ptx.Ret)()

	return boolTest(suite, name,
		stated.Arg{Name: "in", Kind: stated.Buffer, Type: num.Int, Data: stated.Bits(num.Int, ints...)},
		stated.Arg{Name: "out", Kind: stated.Buffer, Type: num.Int, Count: workItems, Want: stated.Contents{{Is: "0", Step: 1}}},
		"out[i] = pack(in[4 * i], in[4 * i + 1], in[4 * i + 2], in[4 * i + 3]);")
}

// boolVariable keeps two comparisons in a bool, and branches on it.
func boolVariable(suite *gen.Draft) manifest.Test {
	const name, limit = "kernel_with_bool", 8
	var floats, ints stated.Contents
	for _, x := range [workItems]float64{-1e9, -8.5, -8, -7.75, -3, -1.5, -0.25, 0, 0.75, 1, 2.5, 7.75, 8, 8.5, 100, 1e9} {
		want := 99
		if -limit < x && x < limit {
			want = int(x)
		}
		floats, ints = append(floats, stated.Run{Is: stated.Word(fmt.Sprint(x))}), append(ints, stated.Run{Is: stated.Word(fmt.Sprint(want))})
	}

	e := gen.NewEntry(suite.Module(bools, 64, nil), entry(name))
	i := e.ThreadIndex()
	x := e.Op(ptx.Ld, ptx.Global, ptx.F32)(ptx.At(e.Index(e.Pointer("in"), i, 4), 0))
	above := e.Op(ptx.Setp, ptx.GT, ptx.F32)(x, ptx.Float32(0xc1000000))
	small := e.Op(ptx.Setp, ptx.LT, ptx.And, ptx.F32)(x, ptx.Float32(0x41000000), above)
	chosen := e.Op(ptx.Selp, ptx.S32)(e.Op(ptx.Cvt, ptx.RZI, ptx.S32, ptx.F32)(x), ptx.Int(99), small)
	e.Do(ptx.St, ptx.Global, ptx.S32)(ptx.At(e.Index(e.Pointer("out"), i, 4), 0), chosen)
	e.Do(ptx.Ret)()

	return boolTest(suite, name,
		stated.Arg{Name: "in", Kind: stated.Buffer, Type: num.Float, Data: floats},
		stated.Arg{Name: "out", Kind: stated.Buffer, Type: num.Int, Want: ints},
		"bool small = in[i] > -8.0f && in[i] < 8.0f;",
		"if (small) out[i] = (int)in[i];",
		"else out[i] = 99;")
}
