package result

import "testing"

func TestStrictlyFailsAdvisories(t *testing.T) {
	should := []Advisory{{"a should", 2, []Mismatch{{Index: 7}}}, {"another", 1, nil}}
	for want, r := range map[string]Result{
		"3 of 10 inputs wrong; a should; another":                     {Status: Pass},
		"7 of 10 inputs wrong; a should; another":                     {Status: Fail, Mismatches: 4, Reason: "4 of 10 inputs wrong", ReasonKind: ReasonCount},
		"3 of 10 inputs wrong; wrote to operand a; a should; another": {Status: Fail, Reason: "wrote to operand a"},
	} {
		r.Inputs, r.Advisories = 10, should
		if r = Strictly(r); r.Status != Fail || Headline(r) != want || r.Advisories != nil || r.Examples[0].Index != 7 {
			t.Errorf("got %+v, want %s", r, want)
		}
	}
	if r := Strictly(Result{Status: Pass}); r.Status != Pass {
		t.Errorf("a plain pass is a %s", r.Status)
	}
}
