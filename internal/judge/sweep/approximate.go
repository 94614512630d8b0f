package sweep

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// trials is one output's tally under each skew. The first is that of the launch with none.
type trials []*tally

// submit queues a kernel's outputs for judging. Where they hang on bits that an ISA leaves
// open, they are judged here, under each skew.
func (b *block) submit(i int) error {
	k := b.kernels[i]
	if k.approximations == nil {
		b.keep(i)
		return nil
	}
	outputs, departs := make([]trials, len(b.Outputs)), false
	compare := func() {
		for n, out := range b.out[i] {
			if !slices.ContainsFunc(outputs[n], func(t *tally) bool { return bytes.Equal(t.got, out.Bytes()) }) {
				t := b.compare(n, bytes.Clone(out.Bytes()), nil)
				outputs[n], departs = append(outputs[n], t), departs || t.departs()
			}
		}
	}
	judge.OffDriverThread(compare)
	for _, skew := range k.approximations.Skews() {
		if skew == target.SkewNearest && !departs {
			continue
		}
		b.poison(i)
		if err := b.launch(i, skew); err != nil {
			return err
		}
		judge.OffDriverThread(compare)
	}
	judge.OffDriverThread(func() { k.add(b, b.reconcile(k, outputs)) })
	return nil
}

// reconcile returns a tally for each output, without the inputs whose verdict depends on the skew.
func (b *block) reconcile(k *running, outputs []trials) (tallies []*tally) {
	// Of the inputs that are withdrawn, the open ones keep the kernel from passing.
	withdrawn, open, failed := map[int]bool{}, map[int]bool{}, map[int]bool{}
	advised := make([]map[int]bool, len(outputs))
	for n, all := range outputs {
		o, read := b.Outputs[n], b.Reader(b.operands)
		advised[n] = k.advise(b, n, all)
		// PTX that is itself under test must give an exact op's result whatever those bits are.
		binding := k.Dialect.Facts().Lowered && !o.Measures()
		tuned := func(i int) bool { return o.Tuned != nil && o.Tuned(read(i)) }
		wrong, departs := all.count()
		for i, departures := range departs {
			steady := departures == len(all) && (wrong[i] == 0 || wrong[i] == len(all)) && !b.straddles(n, i, all)
			switch {
			case all[0].isWrong(i) && (steady || binding):
				failed[i] = true
			case !steady:
				withdrawn[i], open[i] = true, open[i] || wrong[i] > 0 && !tuned(i)
			}
		}
	}
	maps.DeleteFunc(withdrawn, func(i int, _ bool) bool { return failed[i] })
	// A pass shows no error that only some choices have. A kernel that is not checked shows how large it may be.
	unmeasured := maps.Clone(withdrawn)
	maps.DeleteFunc(unmeasured, func(i int, _ bool) bool { return open[i] })
	for n, all := range outputs {
		errors := b.worstErrors(n, all, unmeasured)
		t := all[0]
		if len(withdrawn) > 0 {
			t = b.compare(n, t.got, withdrawn)
			// A screen may list those that are withdrawn.
			t.wrong = slices.DeleteFunc(t.wrong, func(i int) bool { return withdrawn[i] || advised[n][i] })
		}
		t.errors, tallies = errors, append(tallies, t)
	}
	for i := range withdrawn {
		if b.leaveOut(tallies[0], i) && open[i] {
			k.open.Add(1)
		}
	}
	return tallies
}

// advise takes from the trials the wrong results that are only an advisory, records that, and returns their elements.
func (k *running) advise(b *block, output int, all trials) (advised map[int]bool) {
	o, read, advised := b.Outputs[output], b.Reader(b.operands), map[int]bool{}
	wrong, _ := all.count()
	for i, times := range wrong {
		c := b.call(output, i, read(i), 0)
		prescribed := o.Prescribed != nil && o.Prescribed(c.Args, c.Exact)
		advised[i] = times < len(all) && k.approximations.Advise(o.Stored, !o.Measures(), prescribed) &&
			!b.straddles(output, i, all)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	shown := map[int]bool{}
	for _, t := range all {
		var elements []int
		for _, i := range t.wrong {
			if advised[i] && i < b.counted && !shown[i] {
				elements, shown[i] = append(elements, i), true
			}
		}
		t.wrong = slices.DeleteFunc(t.wrong, func(i int) bool { return advised[i] })
		if elements != nil {
			a := cmp.Or(k.advisories[judge.SkewAdvice], new(mismatches))
			k.advisories[judge.SkewAdvice], a.count = a, a.count+uint64(len(elements))
			a.examples.add(b, output, t.got, elements, k.shape.Lanes, func(int, *result.Mismatch) {})
		}
	}
	return advised
}

// count says of each element that ever departs from its rule how often it is wrong, and how often it departs.
func (all trials) count() (wrong, departs map[int]int) {
	wrong, departs = map[int]int{}, map[int]int{}
	for _, t := range all {
		for _, i := range t.wrong {
			wrong[i]++
		}
		for _, i := range slices.Concat(t.wrong, t.advised) {
			departs[i]++
		}
	}
	return wrong, departs
}

func (b *block) straddles(output, i int, all trials) bool {
	stored := b.Outputs[output].Stored
	got := result.Map(all, func(t *tally) uint64 { return stored.Load(t.got, i) })
	return judge.Straddles(stored, stored.Load(b.expected[output].Want, i), got)
}

// worstErrors gathers the errors of every trial, less those that some elements have where they depart.
func (b *block) worstErrors(output int, all trials, unmeasured map[int]bool) (worst judge.Errors) {
	for _, t := range all {
		if slices.ContainsFunc(slices.Concat(t.wrong, t.advised), func(i int) bool { return unmeasured[i] }) {
			t = b.compare(output, t.got, unmeasured)
		}
		worst.Merge(&t.errors)
	}
	return worst
}

// leaveOut counts an element of the first output as hanging on the hardware, and reports whether it was a checked one.
func (b *block) leaveOut(t *tally, i int) bool {
	if i >= b.counted || !b.expected[0].judged(i) {
		return false
	}
	t.checked, t.approximate = t.checked-1, t.approximate+1
	return true
}
