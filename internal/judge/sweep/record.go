package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// record is what one kernel has made of its stream so far. Blocks may be added in any order.
type record struct {
	shape op.Shape
	stray string // where it wrote that it must not
	// guesses is as in judge.Guesses, and guessed counts the wrong results that they may explain.
	guesses []string
	guessed uint64

	mu      sync.Mutex
	checked uint64
	errors  judge.Errors
	// Filler is judged too, since the tail is made of it, but it is not counted.
	counted, filler mismatches
	// common is what the mismatches of each output have in common, those in the filler included.
	common     map[int]*common
	blocks     int // added so far
	advisories []result.Advisory
	// doubtful lists the blocks in which an allowed result equals its poison.
	doubtful []uint64
}

type mismatches struct {
	count    uint64
	examples []result.Mismatch
}

// add takes a tally for each output.
func (r *record) add(b *block, tallies []*tally) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.guesses != nil {
		tallies = r.withoutGuesses(b, tallies)
	}
	r.checked += tallies[0].checked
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
	for n, i := range t.wrong {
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
		if n < judge.MaxExamples {
			c, example := call(i), r.example(b, output, t, i)
			if c.unwritten {
				example.Note = result.NoteUnwritten
			} else if o.Explains() {
				example.Note = o.Explain(b.call(output, i, c.Args, c.Got))
			}
			m.examples = withExample(m.examples, example)
		}
	}
	for i := 0; i < b.counted && len(common.lookalikes) > 0; i++ {
		if len(e.open) == 0 || !e.open[i] {
			common.seen(call(i))
		}
	}
}

func (r *record) addAdvised(b *block, output int, t *tally) {
	counted, _ := slices.BinarySearch(t.advised, b.counted)
	if counted == 0 {
		return
	}
	text := b.Outputs[output].Advice.Text
	i := slices.IndexFunc(r.advisories, func(a result.Advisory) bool { return a.Text == text })
	if i < 0 {
		i, r.advisories = len(r.advisories), append(r.advisories, result.Advisory{Text: text})
	}
	a := &r.advisories[i]
	a.Count += uint64(counted)
	for _, element := range t.advised[:min(counted, judge.MaxExamples)] {
		a.Examples = withExample(a.Examples, r.example(b, output, t, element))
	}
}

// withExample keeps the examples with the lowest numbers.
func withExample(all []result.Mismatch, m result.Mismatch) []result.Mismatch {
	all = append(all, m)
	slices.SortStableFunc(all, func(a, b result.Mismatch) int { return cmp.Compare(a.Index, b.Index) })
	return all[:min(len(all), judge.MaxExamples)]
}

func (r *record) example(b *block, output int, t *tally, i int) result.Mismatch {
	stored := b.Outputs[output].Stored
	m := b.Place(b.offset+b.first, b.Reader(b.operands)(i), output, i, r.shape.Lanes)
	m.Got, m.Want = result.NewValue(stored, stored.Load(t.got, i)), result.NewValue(stored, stored.Load(b.expected[output].Want, i))
	return m
}

func (r *record) wrong() bool { return r.counted.count+r.filler.count > 0 || r.stray != "" }

// result is the record's, with the dialect whose rules a failure broke.
func (k *running) result(exhaustive bool) result.Result {
	out := k.record.result(exhaustive)
	if out.Status == result.Fail {
		out.Dialect = k.Dialect
	}
	return out
}

func (r *record) result(exhaustive bool) result.Result {
	out := result.Result{Status: result.Fail, Inputs: r.checked, Reason: r.stray, Stray: r.stray != "", Advisories: r.advisories}
	wrong := r.counted
	if wrong.count == 0 && r.filler.count > 0 {
		wrong = r.filler
		out.Diagnosis = []string{"only in the filler that ends the launch"}
	}
	switch {
	case wrong.count > 0:
		out.Mismatches, out.Examples = wrong.count, wrong.examples
		out.Reason = cmp.Or(r.stray, fmt.Sprintf("%d of %d inputs wrong", wrong.count, r.checked))
		out.Diagnosis = append(out.Diagnosis, r.diagnosis(wrong.count)...)
		for i, m := range out.Examples {
			if m.Note == result.NoteUnwritten && len(m.Got.Bits) <= len("0x0000") && !slices.Contains(out.Diagnosis, result.NeverWritten) {
				out.Examples[i].Note = result.NoteLikePoison
			}
		}
	case r.stray != "":
	case r.guessed > 0:
		out.Status, out.Blame = result.Error, result.BlameTool
		out.Reason = fmt.Sprintf("not checked: the hardware's own bits for %s may explain the difference in %s",
			strings.Join(r.guesses, ", "), usertext.Plural(r.guessed, "result"))
	case r.checked == 0:
		out.Status, out.Reason = result.Error, "no input has a specified result"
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
