package exact_test

import (
	"math"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/exact"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/target"
)

func stepwise(t *testing.T, text string) *op.Row {
	t.Helper()
	body, err := op.ParseExpr(text, catalog.Lookup)
	if err != nil {
		t.Fatal(err)
	}
	row, err := exact.Stepwise(body, catalog.Find)
	if err != nil {
		t.Fatal(err)
	}
	return row
}

// verdict judges the operands and the result in some words.
func verdict(row *op.Row, d dialect.Dialect, device target.Device, words string) string {
	var x op.Args
	for i, word := range strings.Fields(words) {
		bits, err := softfloat.Parse(row.Types()[i], word)
		if err != nil {
			return err.Error()
		}
		x = append(x, bits)
	}
	return verdictOn(judge.NewRule(row, judge.Env{Dialect: d, Device: device}, false), x[:len(x)-1], x[len(x)-1])
}

func verdictOn(rule *judge.Rule, x op.Args, got uint64) string {
	c := rule.Expect(x)
	if c.Got = got; !rule.Specified(x, c.Want) {
		return "unspecified"
	}
	return [...]string{"right", "right", "undecided", "advised", "wrong"}[rule.Check(c)]
}

func TestAStepHasEveryResultThatItsDialectAllows(t *testing.T) {
	const (
		mad     = "add_rte_float(neg_float(mul_rte_float(a, b)), 1)"
		scaled  = "convert_int_float(mul_rte_float(mul_rte_float(a, 0x00800000), 0x7e800000))"
		halved  = "mul_rte_float(a, 0.5)"
		clamped = "not_int(convert_int_sat_float(a))"
		all     = "ptx opencl cuda hip llvm"
	)
	var plain target.Device
	flushing := target.Device{Float: target.FloatEnv{Float: target.FloatConfig{FlushesSubnormals: true}}}
	for _, c := range []struct {
		text, call string
		device     target.Device
		// Each lists some dialects. In the others, the result is right.
		unspecified, wrong string
	}{
		{"shr_int(add_int(a, b), 1)", "-7 2 -3", plain, "", ""},
		{"shr_int(add_int(a, b), 1)", "2147483647 1 0xc0000000", plain, "opencl cuda hip llvm", ""},
		{"not_uint(shl_uint(a, b))", "1 33 0xfffffffd", plain, "cuda hip", ""},
		{"or_uint(mul24_uint(a, b), c)", "0x1000001 3 4 7", plain, "opencl", ""},
		{"and_uint(div_uint(a, b), 0)", "1 0 0", plain, all, ""},
		{"not_int(div_int(a, b))", "-7 2 2", plain, "ptx", ""},
		{"not_int(div_int(a, b))", "-1 2 -1", plain, "ptx", ""},
		{mad, "3 5 -14", plain, "", ""},
		{mad, "3 5 -14.000001", plain, "", all},
		{mad, "0x3f800800 0x3f800800 0xba000000", plain, "", ""},
		{mad, "0x3f800800 0x3f800800 0xba000400", plain, "", "ptx cuda llvm"},
		{mad, "0x3f800800 0x3f800800 0xba000200", plain, "", all},
		{mad, "0x3f800800 0x3f800800 123", plain, "", all},
		{"add_rte_float(mul_rte_float(a, a), b)", "2e19 -inf -inf", plain, "", "ptx cuda llvm"},
		{"add_rte_float(mul_rte_float(a, a), b)", "2e19 -inf 0", plain, "", all},
		{"neg_float(fmin_float(a, b))", "0 -0 0", plain, "llvm", ""},
		{"div_rte_double(1, fmin_double(a, b))", "0 -0 inf", plain, "llvm", "ptx"},
		{"div_rte_double(1, fmin_double(a, b))", "0 -0 1", plain, "llvm", "ptx opencl cuda hip"},
		{"copysign_float(1, a)", "0xffc00000 -1", plain, "", ""},
		{"copysign_float(1, neg_float(a))", "nan -1", plain, all, ""},
		{"fmin_float(1, neg_float(a))", "nan 1", plain, "", ""},
		{scaled, "0.75 0", plain, "", ""},
		{scaled, "0.75 1", plain, "", all},
		{halved, "0x00ffffff 0", plain, "", all},
		{halved, "0x00ffffff 0", flushing, "", ""},
		{halved, "0x00ffffff 1", flushing, "", all},
		{"neg_float(convert_float_int(a))", "0x7fffffff 0xceffffff", target.Device{Float: target.FloatEnv{Embedded: true}}, "", "ptx cuda hip llvm"},
		{clamped, "nan -1", target.Device{OpenCLC: 300}, "opencl", ""},
		{clamped, "nan -1", target.Device{OpenCLC: 310}, "", ""},
	} {
		row, by := stepwise(t, c.text), map[string][]string{}
		for _, d := range dialect.All {
			v := verdict(row, d, c.device, c.call)
			by[v] = append(by[v], string(d))
		}
		if strings.Join(by["unspecified"], " ") != c.unspecified || strings.Join(by["wrong"], " ") != c.wrong ||
			len(by["right"])+len(by["wrong"])+len(by["unspecified"]) != len(dialect.All) {
			t.Errorf("%s on %s: %v", c.text, c.call, by)
		}
	}
}

// A long polynomial has too many contractions to list. None is refused, and a result that is a little off still is.
func TestAnyContractionOfAPolynomialIsRight(t *testing.T) {
	coefficients := []string{"-0.3", "0.1", "1.7", "-0.9", "0.6", "1.1", "-2.3", "0.7"}
	text := "0.37"
	for _, c := range coefficients {
		text = "add_rte_double(mul_rte_double(" + text + ", a), " + c + ")"
	}
	rule := judge.NewRule(stepwise(t, text), judge.Env{Dialect: dialect.OpenCL}, false)
	for r, n := inputs.NewRand(3), 0; n < 500; n++ {
		x := op.Args{r.Float(num.Double, r.Between(-4, 4))}
		a, sum := math.Float64frombits(x[0]), 0.37
		for _, c := range coefficients {
			bits, _ := softfloat.Parse(num.Double, c)
			if r.Coin() {
				sum = math.FMA(sum, a, math.Float64frombits(bits))
			} else {
				sum = float64(sum*a) + math.Float64frombits(bits)
			}
		}
		if v, off := verdictOn(rule, x, math.Float64bits(sum)), verdictOn(rule, x, math.Float64bits(sum+1e-9*(1+math.Abs(sum)))); v != "right" || off != "wrong" {
			t.Fatalf("at %v, %v is %s, and a value beside it is %s", a, sum, v, off)
		}
	}
}
