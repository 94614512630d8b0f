package stated

// This file adds a round's verdicts to a result.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/result"
)

func (t *Trial) count(v verdict) (n uint64) {
	for _, e := range t.args {
		for _, found := range e.verdicts {
			if found == v {
				n++
			}
		}
	}
	return n
}

// tally adds a round to the result, and returns what else than its elements was wrong with it.
func (t *Trial) tally(r *result.Result) (faults []string) {
	r.Mismatches += t.count(wrong)
	r.Inputs += t.count(right) + t.count(wrong)
	if r.Mismatches > 0 && t.reversed {
		faults = append(faults, reversedText)
	}
	faults, r.Stray = append(faults, t.overruns...), t.overruns != nil
	for _, e := range t.args {
		for i, v := range e.verdicts {
			if v == unjudged {
				r.Unchecked.Add(cmp.Or(e.omitted[i], result.Unspecified), 1)
			}
		}
		for _, i := range slices.Sorted(maps.Keys(e.wrong)) {
			if e.verdicts[i] == wrong {
				r.Examples = append(r.Examples, e.wrong[i])
			}
		}
	}
	r.Examples = judge.FewExamples(r.Examples)
	for _, a := range t.advisories {
		r.Advisories = addAdvisory(r.Advisories, a)
	}
	return faults
}

func addAdvisory(all []result.Advisory, a result.Advisory) []result.Advisory {
	i := slices.IndexFunc(all, func(old result.Advisory) bool { return old.Text == a.Text })
	if i < 0 {
		return append(all, a)
	}
	all[i].Count += a.Count
	all[i].Examples = judge.FewExamples(append(all[i].Examples, a.Examples...))
	return all
}

// addErrors adds a round's errors to those so far, and gives the result the worst of all.
func (t *Trial) addErrors(r *result.Result, all *judge.Errors) {
	earlier := r.Worst
	all.Merge(&t.errors)
	all.Report(r, false)
	if r.Worst == nil {
		return
	}
	// The rule of an argument's own bound takes the wanted value as its operand, which is no input of the kernel.
	w := r.Worst
	if earlier != nil && earlier.ULP == w.ULP {
		r.Worst = earlier
		return
	}
	for _, e := range t.args {
		for i := 0; e.ULP != 0 && i < len(e.After); i++ {
			if e.rules[i] == ruleEqual && e.Type.Hex(e.After[i]) == w.Got.Bits && e.Type.Hex(e.want[i]) == w.Want.Bits {
				w.Args, w.Where = []result.Value{}, e.place(i)
				return
			}
		}
	}
}
