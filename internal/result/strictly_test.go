package result

import "testing"

func TestUnderStrictAPassNeedsMostOfItsAdvisoriesDecided(t *testing.T) {
	for open, want := range map[uint64]Status{0: Pass, 10: Pass, 11: NotChecked} {
		r := Result{Status: Pass, Inputs: 1000, Unchecked: Unchecked{Approximate: open, Unspecified: 500}}
		if got := Strictly(r).Shown(); got != want {
			t.Errorf("with %d open inputs it is %s", open, got)
		}
	}
}
