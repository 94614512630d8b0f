package stated

import (
	"context"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/result"
)

// withdrawApproximations runs a trial again under each skew. It leaves unjudged
// the elements whose verdict hangs on the bits that PTX leaves open.
func (c *Case) withdrawApproximations(ctx context.Context, k Kernel, seed uint64, t *Trial) error {
	all := []*Trial{t}
	for _, skew := range judge.ApproximationsOf(k.Program, k.Entry).Skews() {
		other, err := c.try(ctx, k, seed, t.Round, skew)
		if err != nil {
			return err
		}
		all = append(all, other)
		t.errors.Merge(&other.errors)
		if t.overruns == nil {
			t.overruns = other.overruns
		}
	}
	if len(all) == 1 {
		return nil
	}
	judge.OffDriverThread(func() {
		for n, e := range t.args {
			for i := range e.verdicts {
				if hangsOnSkew(all, n, i) {
					e.omit(i, result.Approximate)
				}
			}
		}
	})
	return nil
}

// hangsOnSkew reports whether element i of an argument is wrong in some trials, and may be right under another choice.
func hangsOnSkew(all []*Trial, arg, i int) bool {
	var wrongs []uint64
	for _, t := range all {
		if e := t.args[arg]; e.verdicts[i] == wrong {
			wrongs = append(wrongs, e.After[i])
		}
	}
	if len(wrongs) < len(all) {
		return len(wrongs) > 0
	}
	e := all[0].args[arg]
	return e.Want != nil && e.rules[i] == ruleEqual && judge.Straddles(e.Type, e.want[i], wrongs)
}
