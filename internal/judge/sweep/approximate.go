package sweep

import (
	"bytes"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
)

// firstSkew gives approximate instructions their nearest results where errors are measured,
// so that the errors are the library's own.
func (k *running) firstSkew() int {
	if k.measured && k.skews != nil {
		return k.skews[0]
	}
	return 0
}

// settle queues a kernel's outputs for judging. Where they hang on bits that PTX leaves
// open, they are judged here, under each legal choice of those.
func (b *block) settle(i int) error {
	k := b.kernels[i]
	if k.skews == nil {
		b.live = append(b.live, i)
		return nil
	}
	var tallies []*tally
	for n, out := range b.out[i] {
		judge.Aside(func() { tallies = append(tallies, b.compare(n, bytes.Clone(out.Bytes()), map[int]bool{})) })
	}
	for _, skew := range k.skews {
		if skew == k.firstSkew() || !slices.ContainsFunc(tallies, (*tally).departs) {
			continue
		}
		for n, out := range b.out[i] {
			out.Set(b.expected[n].Poison)
		}
		if err := b.launch(i, skew); err != nil {
			return err
		}
		for n, out := range b.out[i] {
			judge.Aside(func() { b.withdraw(n, out.Bytes(), tallies[n]) })
		}
	}
	judge.Aside(func() {
		for n, t := range tallies {
			if len(t.withdrawn) > 0 { // what is left unchecked has no error to show
				t.errors = b.compare(n, t.got, t.withdrawn).errors
			}
		}
		k.add(b, tallies)
	})
	return nil
}

// withdraw leaves unchecked each element that departed from the rule, and that another launch has right.
func (b *block) withdraw(output int, got []byte, t *tally) {
	read, stored := b.Reader(b.operands), b.Outputs[output].Stored
	keep := func(elements []int, unless func(judge.Verdict) bool) []int {
		return slices.DeleteFunc(elements, func(i int) bool {
			_, verdict := b.check(output, i, read(i), stored.Load(got, i))
			gone := unless(verdict) && stored.Load(got, i) != stored.Load(b.expected[output].Poison, i)
			if gone {
				t.withdrawn[i] = true
			}
			if gone && i < b.counted {
				t.checked--
			}
			return gone
		})
	}
	t.wrong = keep(t.wrong, func(v judge.Verdict) bool { return v != judge.Wrong })
	t.advised = keep(t.advised, func(v judge.Verdict) bool { return v < judge.Advised })
}

// withoutGuesses leaves each departure unchecked, unless it is a missing store or the result is prescribed.
func (r *record) withoutGuesses(b *block, shared []*tally) (own []*tally) {
	read := b.Reader(b.operands)
	for output, t := range shared {
		o, rest := b.Outputs[output], *t
		guess := func(i int) bool {
			c := b.call(output, i, read(i), 0)
			if o.Stored.Load(t.got, i) == o.Stored.Load(b.expected[output].Poison, i) || o.Prescribed != nil && o.Prescribed(c.Args, c.Exact) {
				return false
			}
			if i < b.counted {
				rest.checked--
			}
			return true
		}
		rest.wrong, rest.advised = slices.DeleteFunc(slices.Clone(t.wrong), guess), slices.DeleteFunc(slices.Clone(t.advised), guess)
		r.guessed, own = r.guessed+uint64(len(t.wrong)-len(rest.wrong)), append(own, &rest)
	}
	return own
}
