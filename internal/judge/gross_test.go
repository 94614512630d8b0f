package judge

import (
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// nonsense returns a result that is nowhere near the right one.
func nonsense(t num.Type, want uint64) uint64 {
	if !t.IsFloat() || t.Size() == 1 {
		return (want ^ 0x55555555) & t.Mask()
	}
	far, _ := softfloat.Parse(num.Double, "12345")
	if t.Float64(want) > 0 {
		far |= num.Double.SignBit()
	}
	return softfloat.Convert(t, num.Double, num.RTE, far)
}

// Whatever a rule lets through must show: as a failure, as an advisory, or as an input that is counted as unchecked.
func TestNoRuleCallsNonsenseRight(t *testing.T) {
	for _, whole := range catalog.All() {
		for _, row := range whole.Results() {
			rules, names := looseRules(row)
			r := inputs.NewRand(9)
			for n := 0; n < 100 && rules != nil; n++ {
				x := randomOperands(row, r)
				for i, rule := range rules {
					if c, right := callsNonsenseRight(rule, x); right {
						t.Errorf("%s in %s: %#x gives %#x, and %#x is right too", whole.Name, names[i], x, c.Want,
							c.Got)
						n = 100
					}
				}
			}
		}
	}
}

// looseRules lists the rules of a row that allow more than the reference's result, each with where it holds.
func looseRules(row *op.Row) (rules []*Rule, names []string) {
	for _, d := range dialect.All {
		for _, device := range []string{"ieee", "1.2", "embedded"} {
			rule := NewRule(row, Env{Dialect: d, Device: devices[device]}, false)
			loose := rule.Allows != nil || rule.Bound != nil
			if loose && (device == "ieee" || d == dialect.OpenCL) && row.Group == 0 {
				rules, names = append(rules, rule), append(names, string(d)+" "+device)
			}
		}
	}
	return rules, names
}

func randomOperands(row *op.Row, r *inputs.Rand) (x op.Args) {
	for _, typ := range row.Args {
		x = append(x, r.Value(typ)&typ.Mask())
		if typ.IsFloat() && r.Below(8) == 0 {
			x[len(x)-1] = r.Pick(0, typ.NaN(), typ.Inf(), typ.One())
		}
	}
	return x
}

func callsNonsenseRight(rule *Rule, x op.Args) (Call, bool) {
	if rule.Row.Domain != nil && !rule.Row.Domain(x) {
		return Call{}, false
	}
	c := rule.Expect(x)
	c.Got = nonsense(rule.Row.Result, c.Want)
	return c, rule.Specified(x, c.Want) && rule.Check(c) < Undecided
}
