package stated_test

import (
	"fmt"
	"testing"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

type approximate struct{ *fake }

func (approximate) Describe(string) target.Description {
	ex2 := target.Approximation{Instruction: "ex2.approx.f32", Range: target.RangeRecorded}
	return target.Description{Approximations: []target.Approximation{ex2}}
}

func TestAnApproximationNeitherConvictsNorAcquits(t *testing.T) {
	wrap := func(f *fake) target.Program { return approximate{f} }
	const never, always = -1, -2
	for _, test := range []struct {
		wrongUnder [4]int // a skew, for each element
		want       string
	}{
		{[4]int{never, never, never, never}, "pass 4 0 0"},
		{[4]int{never, target.SkewTruncated, never, never}, "not checked 3 0 1"},
		{[4]int{never, target.SkewLeast, target.SkewGreatest, never}, "not checked 2 0 2"},
		{[4]int{never, target.SkewMixed, always, never}, "fail 3 1 1"},
	} {
		r := run(t, mustParse(t, copyCase), func(l launch) {
			for i, skew := range test.wrongUnder {
				if l.words(0, 0)[i] = l.words(1, 0)[i]; skew == always || skew == l.Skew {
					l.words(0, 0)[i]++
				}
			}
		}, wrap)
		got := fmt.Sprint(r.Shown(), " ", r.Inputs, r.Mismatches, r.Unchecked[result.Approximate])
		if got != test.want || len(r.Approximations) != 1 {
			t.Errorf("wrong under %v: %s, with %v", test.wrongUnder, got, r.Approximations)
		}
	}
}
