package stated

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// Kernel is a built entry point.
type Kernel struct {
	Target  target.Target
	Program target.Program
	Entry   string
	Dialect dialect.Dialect
}

// Run launches a valid case and judges it. It fills in the result's status, counts,
// reason and examples. An error is the target's own, for the caller to classify.
func (c *Case) Run(ctx context.Context, k Kernel, seed uint64) (result.Result, error) {
	if err := c.fits(k.Target.Device()); err != nil {
		return result.Result{}, err
	}
	var r result.Result
	var faults []string
	var errs judge.Errors
	for round := 0; round < max(c.Rounds, 1) && faults == nil; round++ {
		t, err := c.try(ctx, k, seed, round, 0)
		if err == nil {
			err = c.withdrawApproximations(ctx, k, seed, t)
		}
		if err != nil {
			return result.Result{}, err
		}
		faults = t.tally(&r)
		errs.Merge(&t.errors)
	}
	errs.Report(&r, false)
	if compiled, ok := k.Program.(target.PTXProgram); ok && c.PTX != nil {
		lacking, text, err := c.unmatched(compiled.PTX(), k.Entry)
		if err != nil {
			return result.Result{}, err
		}
		if lacking != nil {
			faults, r.Log = append(faults, "no line of the PTX matches "+strings.Join(lacking, " or ")), text
		}
	}
	switch {
	case faults != nil:
		r.Status, r.Reason = result.Fail, strings.Join(faults, "; ")
	case r.Inputs == 0:
		r.Status, r.Reason = result.Error, "no element was checked"
	default:
		r.Status = result.Pass
	}
	judge.SkipUnspecified(&r, k.Target.Device())
	return r, nil
}

func (c *Case) try(ctx context.Context, k Kernel, seed uint64, round, skew int) (*Trial, error) {
	var t *Trial
	judge.Aside(func() { t = c.newTrial(k.Target.Device(), seed, round) })
	t.Dialect = k.Dialect
	if err := t.launch(ctx, k, skew); err != nil {
		return nil, err
	}
	judge.Aside(func() { t.judge(checks[c.Check]) })
	return t, nil
}

// withdrawApproximations withdraws the verdict on each wrong element that comes out
// right under another legal choice of the bits that PTX leaves open.
func (c *Case) withdrawApproximations(ctx context.Context, k Kernel, seed uint64, t *Trial) error {
	for _, skew := range judge.Skews(k.Program, k.Entry, k.Dialect) {
		if t.count(wrong) == 0 {
			break
		}
		other, err := c.try(ctx, k, seed, t.Round, skew)
		if err != nil {
			return err
		}
		for n, e := range t.args {
			for i, v := range e.verdicts {
				if v == wrong && other.args[n].verdicts[i] == right {
					e.omit(i, result.Approximate)
				}
			}
		}
	}
	return nil
}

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

// tally adds a round to the result, and returns what was wrong with it.
func (t *Trial) tally(r *result.Result) (faults []string) {
	r.Mismatches += t.count(wrong)
	r.Inputs += t.count(right) + t.count(wrong)
	if r.Mismatches > 0 {
		faults = append(faults, fmt.Sprintf("%d of %d elements are wrong", r.Mismatches, r.Inputs))
	}
	for _, e := range t.args {
		if e.overrun != "" {
			faults, r.Stray = append(faults, e.overrun), true
		}
		for i, v := range e.verdicts {
			if v == unjudged {
				r.Unchecked.Add(cmp.Or(e.omitted[i], result.Unspecified), 1)
			}
			if v != wrong || len(r.Examples) == judge.MaxExamples {
				continue
			}
			if example, ok := e.wrong[i]; ok {
				r.Examples = append(r.Examples, example)
			}
		}
	}
	return faults
}
