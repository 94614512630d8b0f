package sweep_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
)

func TestTheWorstExampleLeads(t *testing.T) {
	row := find("mul_rte_float")
	r := run(&program{memory: memory{shape: row.Shape(1)}, body: unless(func(m memory, i int, x op.Args) bool {
		want := row.Ref(x)
		if i > 9000 && want>>23 == 0x7f {
			m.store(0, i, want^num.Float.SignBit())
			return true
		}
		m.store(0, i, 0)
		return want == num.Float.SignBit()
	})}, dialect.OpenCL, inputs.Quick)
	if len(r.Examples) != 5 || r.Examples[0].ULP < 1e7 || r.Examples[1].Want.Value != "-0" || r.Examples[1].Index > 100 {
		t.Errorf("%+v", r.Examples)
	}
}

func TestAPatternNeedsEnoughWrongResults(t *testing.T) {
	row := find("add_rte_float")
	// wrongOn makes the last few elements of the launch wrong that have a negative operand.
	wrongOn := func(few int) result.Result {
		return run(&program{memory: memory{shape: row.Shape(1)}, body: unless(func(m memory, i int, _ op.Args) bool {
			negative := func(i int) bool {
				return num.Float.Float64(m.args(i)[0]) < -1 && num.Float.IsFinite(row.Ref(m.args(i)))
			}
			later := 0
			for j := i + 1; j < m.n && later < few && negative(i); j++ {
				if negative(j) {
					later++
				}
			}
			m.store(0, i, row.Ref(m.args(i))^0x30)
			return negative(i) && later < few
		})}, dialect.OpenCL, inputs.Quick)
	}
	claims := func(r result.Result, text string) bool {
		return slices.ContainsFunc(r.Diagnosis, func(line string) bool { return strings.Contains(line, text) })
	}
	perhaps := result.Trait{Kind: result.NegativeOperand, Tentative: true}
	if r := wrongOn(2); r.Status != result.Fail || r.Mismatches != 2 || claims(r, "only") ||
		!slices.Contains(r.Traits, perhaps) {
		t.Errorf("from %d wrong results: %q", r.Mismatches, r.Traits)
	}
	if r := wrongOn(10); r.Mismatches != 10 || !claims(r, "only in the filler") {
		t.Errorf("from %d wrong results: %q", r.Mismatches, r.Diagnosis)
	}
}
