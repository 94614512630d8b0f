package op_test

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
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
