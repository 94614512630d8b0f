package combined

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/suite"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/runner"
)

func TestEachIdiomIsItsOp(t *testing.T) {
	for _, i := range idioms {
		for _, typ := range i.types {
			for _, f := range i.forms {
				for _, n := range append([]int{0}, f.numbers...)[min(len(f.numbers), 1):] {
					idiom, is := compose(f.formula.on(typ, n)), compose(i.is.on(typ, n))
					specified, r, checked := idiom.Body.Steps(dialect.PTX, op.Env{}).Domain(), inputs.NewRand(1), 0
					for range 1000 {
						var x op.Args
						for _, arg := range idiom.Args {
							x = append(x, r.Value(arg))
						}
						if specified != nil && !specified(x) {
							continue
						}
						if checked++; !is.Result.Same(idiom.Ref(x), is.Ref(x)) {
							t.Fatalf("%s on %s, of %#x: %#x, where %s is %#x", f.formula, typ, x, idiom.Ref(x), i.is,
								is.Ref(x))
						}
					}
					if checked < 500 {
						t.Errorf("%s on %s has only %d results", f.formula, typ, checked)
					}
				}
			}
		}
	}
}

// Each wrong kernel stands in for a built-in one. Most are wrong only where an inner value is at an edge.
func TestQuickFindsEachKindOfFault(t *testing.T) {
	builtin, err := suite.Load("combined", nil)
	testenv.Must(t, err)
	expressions := map[string]string{}
	for _, test := range builtin.Tests {
		for _, k := range test.Kernels {
			expressions[test.Name+"/"+k.Label] = k.Expression
		}
	}
	planted := manifest.Test{Name: "planted"}
	var kernels []gen.Kernel
	for i, f := range []struct {
		id    string
		t     num.Type
		wrong formula
	}{
		{"shift_of_mask_int/to_top_16", num.Int, "T(U(a) >> 16)"},
		{"multiply24_uint/wide_add", num.UInt, "W(a)*W(b) + w"}, // as LLVM 19 does for AMDGPU
		{"multiply24_uint/wide_add", num.UInt,
			"W(a&0xffffff)*W(b&0xffffff) + w - sel(W(a&0xffffff)*W(b&0xffffff) == -w, W(w != 0)<<32, 0)"},
		{"multiply24_uint/wide_add_25_bits", num.UInt, "W(a&0xffffff)*W(b&0xffffff) + w"},
		{"wide_multiply_int/by_top_bit", num.Int, "W(a) * MIN"},
		{"range_div_int/sext24", num.Int, "T(float(T(U(a)<<8)>>8) * div_rtz(1, float(T(U(b)<<8)>>8)))"},
		{"range_div_uint/zext24", num.UInt,
			"(a>>8)/(b>>8) + T(((a>>8)%(b>>8) == b>>8-1) & (a>>8 > 0x800000) & (b>>8 > 0x1000) & (b>>8 < 0x100000))"},
		{"range_mulhi_int/sext16", num.Int,
			"mulhi(T(short(a)), T(short(b))) - T((short(a) == -32768) & (short(b) == -32768))"},
		{"range_to_float_long/sext32", num.Long, "float(max(int(a), -0x7fffff00))"},
		{"range_clz_uint/scaled", num.UInt, "min(clz(a << 16), 15)"},
		{"result_mulhi_int/below_greatest", num.Int, "(mulhi(a, b) <= -MIN/2)"},
		{"result_mulhi_uint/selected", num.UInt, "mulhi(a, b) | c&0"},
		{"result_rem_int/is_least", num.Int, "a%10 == 9"},
		{"result_clz_uint/added_to_wider", num.UInt, "W(clz(a)&31) + w"},
		{"multiply_add_uint/add", num.UInt, "a*b + c + T((a*b == -c) & (a > 0xffff) & (b > 0xffff) & (c&0xffff != 0))"},
		{"compare_select_int/off_by_one", num.Int, "min(a, 99)"},
		{"compare_select_uint/in_range", num.UInt, "(a >= 10) & (a < 1000)"},
		{"convert_twice_long/to_float_by_double", num.Long, "float(a)"},
		{"convert_twice_float/fma_in_double", num.Float, "fma(a, b, c)"},
		{"convert_twice_float/with_a_double", num.Float, "a <= 0.1"},
		{"convert_twice_double/to_int_by_float", num.Double, "int(a)"},
		{"convert_twice_float/of_scaled", num.Float, "uint(add_rtz(fmin(fmax(a, 0), 1)*255, 0.5))"},
		{"by_half_half/by_float_from_double", num.Half, "half(double(w) * 1.0000001)"},
		{"multiply_add_double/add", num.Double, "fma(a, b, c)"},
		{"compare_select_float/less", num.Float, "sel(a <= b, a, b)"},
		{"min_max_float/saturate_reversed", num.Float, "fmin(fmax(a, 0), 1)"},
		{"idiom_add_sat_long/signs", num.Long, "max(add_sat(a, b), MIN+1)"},
	} {
		k := manifest.Kernel{
			Label: fmt.Sprint(i, ".", strings.ReplaceAll(f.id, "/", ".")), Entry: fmt.Sprint("k", i),
			Files: []string{"k.ptx"}, Expression: expressions[f.id],
		}
		planted.Kernels, kernels = append(planted.Kernels, k),
			append(kernels, gen.Kernel{Entry: k.Entry, Shape: compose(f.wrong.on(f.t, 0)).Shape(1)})
	}
	tree, err := gen.Bundle{
		Suite: manifest.Suite{Format: manifest.Format, Name: "mine", Tests: []manifest.Test{planted}},
		Files: map[string][]byte{"k.ptx": gen.Source(dialect.PTX, kernels...)},
	}.Tree()
	testenv.Must(t, err)
	dir := t.TempDir()
	testenv.Must(t, tree.WriteFolder(dir))
	results, err := runner.Run(t.Context(), runner.Options{Target: "sim"}, dir)
	if err != nil || len(results) != len(kernels) {
		t.Fatalf("%d results of %d: %v", len(results), len(kernels), err)
	}
	for _, r := range results {
		if r.Status != "fail" || r.Mismatches == 0 || r.Mismatches == r.Inputs {
			t.Errorf("%s is %s, with %d of %d inputs wrong: %s", r.ID, r.Status, r.Mismatches, r.Inputs, r.Detail)
		}
	}
}

func TestCvtMustClampAndShouldKnowNaN(t *testing.T) {
	row := find("cvt_int_rtz", num.Double)
	source := string(gen.Source(dialect.PTX, gen.Kernel{
		Entry: row.Name + "__nan_to_zero", Shape: compose(formula("convert_int_sat(a)").on(num.Double, 0)).Shape(1),
	},
		gen.Kernel{Entry: row.Name + "__wraps", Shape: compose(formula("int(long(a))").on(num.Double, 0)).Shape(1)}))
	dir := t.TempDir()
	testenv.Must(t, archives.Tree{"k.ptx": []byte(source)}.WriteFolder(dir))
	r, err := runner.Run(t.Context(), runner.Options{Target: "sim"}, dir)
	if err != nil || len(r) != 2 || r[0].Status != "pass" || !strings.Contains(r[0].Advisories, "NaN should become") ||
		r[1].Status != "fail" {
		t.Errorf("%+v: %v", r, err)
	}
}
