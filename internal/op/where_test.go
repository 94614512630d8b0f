package op_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

func where(name, condition string) (*op.Row, error) {
	row, _ := catalog.Find(name)
	e, err := op.ParseExpr(condition, catalog.Lookup)
	if err != nil {
		return nil, err
	}
	return row.Where(e)
}

func box(operand, low, high string) string {
	return fmt.Sprintf("and_int(isgreaterequal_float(%s, %s), islessequal_float(%[1]s, %[3]s))", operand, low, high)
}

func TestInputsFillARegionAndNeverLeaveIt(t *testing.T) {
	for _, c := range []struct {
		op, condition string
		distinct      int
		edges         []string
	}{
		{"fma_rte_float", "and_int(" + box("a", "1.25", "1.3") + ", and_int(" + box("b", "-7.1", "-7") + ", " + box("c", "9", "9.01") + "))",
			24000, []string{"1.25 -7.1 9", "1.3 -7 9.01", "1.25 -7 9.01"}},
		{"exp_float", "or_int(" + box("a", "-80.5", "-80.25") + ", " + box("a", "33.5", "34") + ")", 5000, []string{"-80.5", "-80.25", "33.5", "34"}},
		{"sub_rte_float", "and_int(isless_float(fabs_float(sub_rte_float(a, b)), 1e-3), " + box("a", "100", "101") + ")", 10000, nil},
		{"mul_rte_float", "and_int(isequal_float(a, b), " + box("a", "3", "5") + ")", 6000, nil},
		{"popc_uint", "isless_float(convert_float_rte_uint(a), 16)", 16, []string{"0", "15"}},
		{"exp_half", "isless_half(fabs_half(a), 1)", 2 * 0x3c00, []string{"0x3bff", "-0"}},
	} {
		row, err := where(c.op, c.condition)
		if err != nil {
			t.Fatal(c.op, err)
		}
		source := inputs.New(row.Shape(1).InputSpec(), inputs.Quick, 7)
		n, seen := int(source.Count)+500, map[string]bool{}
		var operands [][]byte
		for _, typ := range row.Args {
			operands = append(operands, make([]byte, n*typ.Size()))
		}
		source.Fill(operands, 0, n)
		for i := range n {
			var x op.Args
			for j, typ := range row.Args {
				x = append(x, typ.Load(operands[j], i))
			}
			if seen[fmt.Sprint(x)] = true; !row.Region.Holds(x) {
				t.Fatalf("%s: input %d is %#x", c.op, i, x)
			}
		}
		if len(seen) < c.distinct {
			t.Errorf("%s has only %d inputs", c.op, len(seen))
		}
		for _, edge := range c.edges {
			var x op.Args
			for j, word := range strings.Fields(edge) {
				bits, _ := softfloat.Parse(row.Args[j], word)
				x = append(x, bits)
			}
			if !seen[fmt.Sprint(x)] {
				t.Errorf("%s lacks the edge %s", c.op, edge)
			}
		}
	}
}

func TestARegionWithNoInputIsRefused(t *testing.T) {
	if _, err := where("exp_float", box("a", "2", "1")); err == nil || !strings.Contains(err.Error(), "no input") {
		t.Error(err)
	}
}
