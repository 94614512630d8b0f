package faults

import (
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// An input is judged or it is counted as unchecked. A rule that took any answer for it would do neither.
func TestNoRuleTakesAnyAnswerInSilence(t *testing.T) {
	const sample = 256
	for _, whole := range catalog.All() {
		var operands [][]byte
		for _, d := range []dialect.Dialect{dialect.PTX, dialect.OpenCL, dialect.CUDA, dialect.HIP, dialect.LLVM} {
			for _, row := range whole.Results() {
				rule := judge.NewRule(row, judge.Env{Dialect: d}, false)
				if rule.Allows == nil && rule.Bound == nil || row.Group > 0 {
					continue
				}
				if operands == nil {
					for _, arg := range whole.Args {
						operands = append(operands, make([]byte, sample*arg.Size()))
					}
					inputs.New(whole.Shape(1).InputSpec(), inputs.Quick, 0).Fill(operands, 0, sample)
				}
				for i := range sample {
					var x op.Args
					for j, arg := range whole.Args {
						x = append(x, arg.Load(operands[j], i))
					}
					if takesJunk(rule, x) {
						t.Errorf("%s in %s takes any answer for %v", row.Name, d.Title(), judge.Values(row.Args, x))
						break
					}
				}
			}
		}
	}
}

// takesJunk reports whether results of both signs, far from each other, are all right for a specified input.
func takesJunk(rule *judge.Rule, x op.Args) bool {
	c, t := rule.Expect(x), rule.Row.Result
	junk := []uint64{c.Want ^ 0x5555555555555555&t.Mask(), c.Want ^ 0xaaaaaaaaaaaaaaaa&t.Mask()}
	if t.IsFloat() {
		junk = []uint64{
			softfloat.FromReal(t, num.RTE, num.Real{Hi: 123}), softfloat.FromReal(t, num.RTE, num.Real{Hi: -5}),
		}
	}
	return rule.Specified(x, c.Want) && !slices.ContainsFunc(junk, func(got uint64) bool {
		c.Got = got
		return rule.Check(c) > judge.Flushed
	})
}

func TestALooseRuleIsNoLooserThanItsClause(t *testing.T) {
	const one, two, three, least = 0x3f80, 0x4000, 0x4040, 1<<63 | 1
	// (1+2i)(3+i) + 1+i is 2+8i.
	cmadd := func(lane uint64) op.Args {
		lanes := []op.Args{{one, three, one}, {two, one, one}}
		return slices.Concat(lanes[lane], lanes[0], lanes[1], op.Args{lane})
	}
	for _, c := range []struct {
		op    string
		lanes int
		d     dialect.Dialect
		x     op.Args
		got   uint64
		want  judge.Verdict
	}{
		{"cmadd_bf16", 2, dialect.CUDA, cmadd(0), two + 1, judge.Advised},
		{"cmadd_bf16", 2, dialect.CUDA, cmadd(0), 0x40c0, judge.Wrong}, // with the conjugate
		{"cmadd_bf16", 2, dialect.CUDA, cmadd(1), 0x4101, judge.Advised},
		{"cmadd_bf16", 2, dialect.CUDA, cmadd(1), 0x7fff, judge.Wrong},
		{"convert_tf32_sat_rna_float", 1, dialect.PTX, op.Args{0x7f800001}, 0x7f800001, judge.Wrong},
		{"convert_tf32_sat_rna_float", 1, dialect.PTX, op.Args{0x7f800001}, 0x7fffe000, judge.Right},
		{"convert_tf32_rna_float", 1, dialect.PTX, op.Args{0xff800001}, 0xff800000, judge.Right},
		{"convert_tf32_rna_float", 1, dialect.PTX, op.Args{0xff800001}, 0x7f800000, judge.Wrong},
		{"fns_uint", 1, dialect.CUDA, op.Args{1, 1, 1 << 31}, 0, judge.Advised},
		{"fns_uint", 1, dialect.CUDA, op.Args{1, 1, 1<<31 + 1}, 0, judge.Wrong},
		{"nextafter_double", 1, dialect.OpenCL, op.Args{least, 1 << 62}, 0, judge.Advised},
		{"nextafter_double", 1, dialect.CUDA, op.Args{1, 0}, 1 << 63, judge.Advised},
		{"nextafter_double", 1, dialect.OpenCL, op.Args{1 << 63, 0}, 1 << 63, judge.Wrong},
		{"nextafter_double", 1, dialect.OpenCL, op.Args{least, 1 << 62}, 1, judge.Wrong},
		{"fabs_double", 1, dialect.PTX, op.Args{0xfff8<<48 | 5}, 0xfff8<<48 | 5, judge.Right},
		{"fabs_double", 1, dialect.PTX, op.Args{0xfff8<<48 | 5}, 0x7ff8<<48 | 5, judge.Right},
		{"fabs_double", 1, dialect.PTX, op.Args{0xfff8<<48 | 5}, 0xfff8 << 48, judge.Wrong},
		{"tanh_approx_float", 1, dialect.PTX, op.Args{0x007fff00}, 0x007fff01, judge.Wrong},
		{"div_approx_float", 1, dialect.PTX, op.Args{0xff000000, 0x7f000000}, 0x80000000, judge.Right},
		{"div_approx_float", 1, dialect.PTX, op.Args{0xff000000, 0x7f000000}, 0, judge.Wrong},
		{"div_approx_float", 1, dialect.PTX, op.Args{0x7f800000, 0x7f000000}, 0x7f800000, judge.Wrong},
		{"div_approx_float", 1, dialect.PTX, op.Args{0x3f800000, 0}, 0x7f7fffff, judge.Wrong},
		{"div_full_ftz_float", 1, dialect.PTX, op.Args{0x80800000, 0x7f000000}, 0, judge.Wrong},
		{"fast_divide_float", 1, dialect.CUDA, op.Args{0x7f000000, 0x7f000000}, 0, judge.Right},
		{"fast_divide_float", 1, dialect.CUDA, op.Args{0x7f000000, 0x7f000000}, 0x42f60000, judge.Advised},
		{"sin_approx_float", 1, dialect.PTX, op.Args{0x7f000000}, 0, judge.Right},
		{"sin_approx_float", 1, dialect.PTX, op.Args{0x7f000000}, 0x42f60000, judge.Advised},
		{"rcp_approx_ftz_double", 1, dialect.PTX, op.Args{0x4008 << 48}, 0x3fd55554 << 32, judge.Right},
		{"rcp_approx_ftz_double", 1, dialect.PTX, op.Args{0x4008 << 48}, 0x3fd55555<<32 | 1, judge.Wrong},
		{"rsqrt_approx_ftz_double", 1, dialect.PTX, op.Args{0x7ff8 << 48}, 0x7ff8 << 48, judge.Wrong},
	} {
		row, _ := catalog.Find(c.op)
		rule := judge.NewRule(row.At(c.lanes), judge.Env{Dialect: c.d}, false)
		call := rule.Expect(c.x)
		call.Got = c.got
		if got := rule.Check(call); got != c.want {
			t.Errorf("%s of %#x = %#x in %s has the verdict %d, not %d", c.op, c.x, c.got, c.d.Title(), got, c.want)
		}
	}
}
