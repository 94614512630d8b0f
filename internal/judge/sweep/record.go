package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/result"
)

// record is what one kernel has made of its stream so far. Blocks may be added in any order.
type record struct {
	shape op.Shape
	stray string // where it wrote that it must not
	// guesses is as in judge.Guesses.
	guesses []string
	// open counts the inputs that are right or wrong by bits which only the hardware knows.
	open atomic.Uint64

	mu        sync.Mutex
	checked   uint64
	unchecked result.Unchecked
	errors    judge.Errors
	// Filler is judged too, since the tail is made of it, but it is not counted.
	counted, filler mismatches
	// fillers counts the filler's elements.
	fillers uint64
	// common is what the mismatches of each output have in common, those in the filler included.
	common     map[int]*common
	blocks     int                    // added so far
	advisories map[string]*mismatches // by their text
	// doubtful lists the blocks in which an allowed result equals its poison.
	doubtful []uint64
}

type mismatches struct {
	count    uint64
	examples examples
}

// add takes a tally for each output.
func (r *record) add(b *block, tallies []*tally) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.guesses != nil {
		tallies = r.withoutGuesses(b, tallies)
	}
	r.checked += tallies[0].checked
	r.fillers += uint64(b.n*len(b.Calls) - b.counted)
	r.addUnchecked(tallies)
	r.blocks++
	if slices.ContainsFunc(tallies, func(t *tally) bool { return t.doubtful }) {
		r.doubtful = append(r.doubtful, b.number)
	}
	for output, t := range tallies {
		r.errors.Merge(&t.errors)
		r.addWrong(b, output, t, tallies[:output])
		r.addAdvised(b, output, t)
	}
}

// addUnchecked counts the inputs of which any result is left out.
func (r *record) addUnchecked(tallies []*tally) {
	var unspecified, approximate, undecided uint64
	for _, t := range tallies {
		unspecified, approximate = max(unspecified, t.unspecified), max(approximate, t.approximate)
		undecided = max(undecided, t.undecided)
	}
	r.unchecked.Add(result.Unspecified, unspecified)
	r.unchecked.Add(result.Approximate, approximate)
	r.unchecked.Add(result.Undecided, undecided)
}

// addWrong counts an input once, however many of its results are wrong.
func (r *record) addWrong(b *block, output int, t *tally, earlier []*tally) {
	if len(t.wrong) == 0 {
		return
	}
	o, e, read := b.Outputs[output], &b.expected[output], b.Reader(b.operands)
	call := func(i int) call {
		c, stored := call{Call: judge.Call{Args: read(i)}, lane: i % r.shape.Lanes, variant: i % len(b.Calls)}, o.Stored.Load(t.got, i)
		c.Want, _ = b.Calls[c.variant].Unwrap(o.Stored.Load(e.Want, i))
		var possible bool
		if c.Got, possible = b.Calls[c.variant].Unwrap(stored); !possible {
			c.Got = stored
		}
		c.stored, c.unwritten, c.garbled = stored, stored == o.Stored.Load(e.Poison, i), !possible
		return c
	}
	if r.common == nil {
		r.common = map[int]*common{}
	}
	if r.common[output] == nil {
		r.common[output] = newCommon(o, r.shape)
	}
	common := r.common[output]
	common.blocks++
	for _, i := range t.wrong {
		m := &r.counted
		if i >= b.counted {
			m = &r.filler
		}
		if common.open() {
			common.wrong(call(i))
		}
		if len(earlier) == 0 || !slices.ContainsFunc(earlier, func(t *tally) bool { _, found := slices.BinarySearch(t.wrong, i); return found }) {
			m.count++
		}
	}
	note := func(i int) string {
		switch c := call(i); {
		case c.unwritten:
			return result.NoteUnwritten
		case o.Explains():
			return o.Explain(b.call(output, i, c.Args, c.Got))
		}
		return ""
	}
	counted, _ := slices.BinarySearch(t.wrong, b.counted)
	r.counted.examples.add(b, output, t.got, t.wrong[:counted], r.shape.Lanes, note)
	r.filler.examples.add(b, output, t.got, t.wrong[counted:], r.shape.Lanes, note)
	judged := func(i int) bool { return len(e.open) == 0 || !e.open[i] }
	for i := 0; i < b.counted && len(common.lookalikes) > 0; i++ {
		if judged(i) {
			common.seen(call(i))
		}
	}
	// An odd stride keeps in step with no width, and one that is prime to the calls with none of those.
	stride := b.counted/sampleSize/2/len(b.Calls)*2*len(b.Calls) + 1
	for i := 0; i < b.counted && common.blocks <= sampledBlocks; i += stride {
		if judged(i) {
			common.sample(call(i))
		}
	}
}

func (r *record) addAdvised(b *block, output int, t *tally) {
	counted, _ := slices.BinarySearch(t.advised, b.counted)
	o, read, byText := b.Outputs[output], b.Reader(b.operands), map[string][]int{}
	for _, i := range t.advised[:counted] {
		c, _ := b.check(output, i, read(i), o.Stored.Load(t.got, i))
		text := o.Advises(c).String()
		byText[text] = append(byText[text], i)
	}
	for text, elements := range byText {
		if r.advisories[text] == nil {
			r.advisories[text] = new(mismatches)
		}
		r.advisories[text].count += uint64(len(elements))
		r.advisories[text].examples.add(b, output, t.got, elements, r.shape.Lanes, func(int) string { return "" })
	}
}

func (r *record) wrong() bool { return r.counted.count+r.filler.count > 0 || r.stray != "" }

// result is the record's, with the dialect whose rules a failure broke.
func (k *running) result(exhaustive bool) result.Result {
	out := k.record.result(exhaustive)
	k.qualify(&out)
	if out.Status == result.Fail {
		out.Dialect = k.Dialect
	}
	return out
}

func (r *record) result(exhaustive bool) result.Result {
	out := result.Result{Status: result.Fail, Inputs: r.checked, Unchecked: r.unchecked, Reason: r.stray, Stray: r.stray != ""}
	for _, text := range slices.Sorted(maps.Keys(r.advisories)) {
		a := r.advisories[text]
		out.Advisories = append(out.Advisories, result.Advisory{Text: text, Count: a.count, Examples: a.examples})
	}
	wrong := r.counted
	if wrong.count == 0 && r.filler.count > 0 {
		wrong, out.Inputs = r.filler, r.checked+r.filler.count
		if supported(r.fillers, r.fillers+r.checked, wrong.count) && wrong.count >= enough {
			out.Diagnosis = []string{"only in the filler that ends the launch"}
		}
	}
	switch {
	case wrong.count > 0:
		out.Mismatches, out.Examples = wrong.count, wrong.examples
		out.Reason = cmp.Or(r.stray, fmt.Sprintf("%d of %d inputs wrong", wrong.count, out.Inputs))
		out.Diagnosis = append(out.Diagnosis, r.diagnosis(wrong.count)...)
		for i, m := range out.Examples {
			if m.Note == result.NoteUnwritten && len(m.Got.Bits) <= len("0x0000") && !slices.Contains(out.Diagnosis, result.NeverWritten) {
				out.Examples[i].Note = result.NoteLikePoison
			}
		}
	case r.stray != "":
	default:
		out.Status = result.Pass
	}
	r.errors.Report(&out, r.shape.IsPlain() && (r.shape.Lanes == 1 || wrong.count > 0))
	out.Exhaustive = exhaustive && r.stray == ""
	return out
}

// diagnosis lists what is true of the wrong results of every output.
func (r *record) diagnosis(count uint64) (lines []string) {
	for i, output := range slices.Sorted(maps.Keys(r.common)) {
		own := r.common[output].lines(count, r.blocks)
		if r.shape.Row.Further != nil {
			own = slices.Insert(own, 0, "only in "+op.ResultName(output))
		}
		if i == 0 {
			lines = own
		}
		lines = slices.DeleteFunc(lines, func(line string) bool { return !slices.Contains(own, line) })
	}
	return lines
}
