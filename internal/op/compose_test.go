package op_test

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

func compose(text string) (*op.Row, error) {
	e, err := op.ParseExpr(text, catalog.Lookup)
	if err != nil {
		return nil, err
	}
	return op.Compose(e)
}

func TestABadExpressionIsRefused(t *testing.T) {
	broad := "a"
	for range 8 {
		broad = "or_int(" + broad + "," + broad + ")"
	}
	for text, want := range map[string]string{
		"": "must be a call", "a": "must be a call", "not_int(a) b": "follows its end", "not_int(a": `")" must follow`,
		"or_int(a)": `"," must follow`, "not_int(a, b)": `")" must follow`, "not_int()": "an operand is", "not_int(e)": "an operand is",
		"or_char(a, 300)": "is not a char", "not_itn(a)": "not_int", "not_int(not_uint(a))": "not_uint gives uint",
		"not_int(1)": "reads no operand", "or_int(a, c)": "but not b", "or_int(a, isnan_float(a))": "both as int and as float",
		"frexp_float(a)": "more than one result", broad: "limit of 128", strings.Repeat("not_int(", 25) + "a" + strings.Repeat(")", 25): "or 24 within",
		"not_int(a" + strings.Repeat(" ", 4096) + ")": "limit of 4096",
	} {
		if _, err := compose(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnInputIsCheckedOnlyWhereEveryCallHasOneResult(t *testing.T) {
	const (
		mad     = "add_rte_float(neg_float(mul_rte_float(a, b)), 1)"
		scaled  = "convert_int_float(mul_rte_float(mul_rte_float(a, 0x00800000), 0x7e800000))"
		halved  = "mul_rte_float(a, 0.5)"
		clamped = "not_int(convert_int_sat_float(a))"
	)
	for _, c := range []struct {
		text, args string
		env        op.Env
		// unchecked lists the dialects that do not fix the result, which is otherwise want.
		unchecked, want string
	}{
		{"shr_int(add_int(a, b), 1)", "-7 2", op.Env{}, "", "-3"},
		{"shr_int(add_int(a, b), 1)", "2147483647 1", op.Env{}, "opencl cuda hip llvm", "0xc0000000"},
		{"not_uint(shl_uint(a, b))", "1 33", op.Env{}, "cuda hip", "0xfffffffd"},
		{"or_uint(mul24_uint(a, b), c)", "0x1000001 3 4", op.Env{}, "opencl", "7"},
		{"and_uint(div_uint(a, b), 0)", "1 0", op.Env{}, "ptx opencl cuda hip llvm", "0"},
		{"not_int(div_int(a, b))", "-7 2", op.Env{}, "ptx", "2"},
		{mad, "3 5", op.Env{}, "", "-14"},
		{mad, "0x3f800001 0x3f800001", op.Env{}, "opencl hip", "0xb4800000"},
		{"neg_float(fmin_float(a, b))", "0 -0", op.Env{}, "opencl cuda hip llvm", "0"},
		{"copysign_float(1, a)", "0xffc00000", op.Env{}, "", "-1"},
		{"copysign_float(1, neg_float(a))", "nan", op.Env{}, "ptx opencl cuda hip llvm", "-1"},
		{"fmin_float(1, neg_float(a))", "nan", op.Env{}, "", "1"},
		{scaled, "0.5", op.Env{}, "opencl", "0"},
		{halved, "0x00ffffff", op.Env{}, "", "0x00800000"},
		{halved, "0x00ffffff", op.Env{Flushes: true}, "ptx opencl cuda hip llvm", "0x00800000"},
		{"neg_float(convert_float_int(a))", "0x7fffffff", op.Env{Embedded: true}, "opencl", "0xcf000000"},
		{clamped, "nan", op.Env{OpenCLC: 300}, "opencl", "-1"},
		{clamped, "nan", op.Env{OpenCLC: 310}, "", "-1"},
	} {
		row, err := compose(c.text)
		if err != nil {
			t.Fatal(err)
		}
		var x op.Args
		for i, arg := range strings.Fields(c.args) {
			bits, _ := softfloat.Parse(row.Args[i], arg)
			x = append(x, bits)
		}
		var unchecked []string
		for _, d := range dialect.All {
			rule := row.Form(d).Rule
			if rule.In(&rule, c.env); rule.Domain != nil && !rule.Domain(x) {
				unchecked = append(unchecked, string(d))
			}
		}
		if want, err := softfloat.Parse(row.Result, c.want); err != nil || row.Ref(x) != want || strings.Join(unchecked, " ") != c.unchecked {
			t.Errorf("%s of %s is %#x, and unchecked in %v; want %s and [%s] (%v)", c.text, c.args, row.Ref(x), unchecked, c.want, c.unchecked, err)
		}
	}
}

func FuzzParseExpr(f *testing.F) {
	f.Add("add_long(convert_long_int(__mul24(a, -3)), b)")
	f.Add("fmin_float( neg_float(a),1.5e3 )")
	f.Fuzz(func(t *testing.T, text string) {
		row, err := compose(text)
		if err != nil {
			return
		}
		if again, err := compose(row.Name); len(row.Name) <= 4096 && (err != nil || again.Name != row.Name) {
			t.Errorf("%s does not read again: %v", row.Name, err)
		}
		for _, directed := range row.InputSpec().Plan().Directed {
			x := make(op.Args, len(row.Args))
			copy(x, directed)
			for i, t := range row.Args {
				x[i] &= t.Mask()
			}
			if got := row.Ref(x); got&^row.Result.Mask() != 0 {
				t.Fatalf("%s gives %#x", row.Name, got)
			}
		}
	})
}
