package gen

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

func find(name string) *op.Row {
	row, _ := catalog.Find(name)
	return row
}

func TestEachShapeIsWrittenInEachDialect(t *testing.T) {
	hadd := find("hadd_int")
	nested := op.Shape{
		Row: hadd, Lanes: 1,
		Calls: []*op.Expr{op.Negated(hadd.Of(find("min_int").Call(), op.Masked(op.Load(num.Int, 1), 7)))},
	}
	composed := func(text string) op.Shape {
		e, err := op.ParseExpr(text, catalog.Lookup)
		if err != nil {
			t.Fatal(err)
		}
		row, _ := op.Compose(e)
		return row.Shape(1)
	}
	for _, c := range []struct {
		d     dialect.Dialect
		shape op.Shape
		texts []string
	}{
		{dialect.OpenCL, nested, []string{"out[i] = -(uint)(hadd(min(a[i], b[i]), (int)(b[i] & 0x7u)));"}},
		{dialect.CUDA, composed("xor_int(isnan_float(a), isnan_float(a))"),
			[]string{"int t1 = isnan(a[i]) ? 1 : 0;\n    out[i] = (int)(t1 ^ t1);"}},
		{dialect.PTX, composed("min_char(add_char(a, b), 1)"), []string{"add.s16", "cvt.s16.s8", "min.s16"}},
		{dialect.LLVM, composed("shr_int(and_int(a, 0xff00), 8)"), []string{"ashr exact i32"}},
		{dialect.LLVM, composed("shr_int(and_int(a, 0xff00), 9)"), []string{"ashr i32"}},
		{dialect.LLVM, composed("fmin_float(a, 0xffc00001)"),
			[]string{"float 0xFFF8000020000000)", "declare float @llvm.minnum.f32(float,float)"}},
		{dialect.PTX, nested, []string{"min.s32", "and.b32", "neg.s32"}},
		{dialect.OpenCL, find("frexp_float").Shape(3), []string{"__global int *out2, __global const float *a",
			"int3 result2;", "frexp(vload3(i, a), &result2)", "vstore3(result2, i, out2);"}},
		{dialect.CUDA, find("sincos_float").Shape(1),
			[]string{"sincosf(a[i], &result1, &result2);\n    out[i] = result1;\n    out2[i] = result2;"}},
		{dialect.OpenCL, find("isnan_double").Shape(2), []string{"__global long2 *out"}},
		{dialect.PTX, find("convert_bf16_rte_float").Shape(1),
			[]string{".version 7.0", ".target sm_80", "cvt.rn.bf16.f32"}},
		{dialect.CUDA, find("convert_bf16_rte_float").Shape(1), []string{"#include <cuda_bf16.h>"}},
	} {
		source := string(Source(c.d, Kernel{Entry: "k", Shape: c.shape}))
		for _, text := range c.texts {
			if !strings.Contains(source, text) {
				t.Errorf("no %q in:\n%s", text, source)
			}
		}
	}
}

func TestFoldedCallsAreSpecifiedEverywhere(t *testing.T) {
	for _, name := range []string{"mul24_int", "clamp_float", "convert_int_float", "jn_float"} {
		for _, k := range Contexts(find(name)) {
			for _, call := range k.Shape(find(name)).Calls {
				if k.Label == "const_all" && !call.Op.Specified(dialect.OpenCL, call.Operands()(nil)) {
					t.Errorf("%v is unspecified", call)
				}
			}
		}
	}
}
