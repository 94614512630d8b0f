package sweep

import (
	"bytes"
	"math"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
)

// span is how many elements are compared at a time.
const span = 1024

// tally is what one kernel made of one output of one block.
type tally struct {
	got []byte
	// checked counts the elements that are specified, and are not filler.
	checked uint64
	// These count the elements that are not checked, by result.Omission.
	unspecified, approximate, undecided uint64
	wrong, advised                      []int // elements, in order
	// withdrawn holds the elements that hang on bits which only the hardware knows.
	withdrawn map[int]bool
	// doubtful means that an element which is allowed still holds its poison, so it may never have been written.
	doubtful bool
	errors   judge.Errors
}

func (t *tally) departs() bool { return len(t.wrong)+len(t.advised) > 0 }

// compare judges an output: by its bytes first, and by the rule where those differ or errors are measured.
func (b *block) compare(output int, got []byte, withdrawn map[int]bool) *tally {
	o, e := b.Outputs[output], &b.expected[output]
	t := &tally{got: got, checked: uint64(b.counted), withdrawn: withdrawn}
	open := uint64(count(e.open[:min(b.counted, len(e.open))]))
	t.checked, t.unspecified = t.checked-open, open-uint64(count(e.repeats)*len(b.Calls))
	size, read := o.Stored.Size(), b.Reader(b.operands)
	if len(e.rest) > 0 {
		if listed, wrong, ok := o.estimator.Screen(e.estimated(b.operands[0]), e.Poison, got); ok {
			t.wrong = make([]int, 0, len(wrong))
			t.errors.Needs.Screened(o.Rule)
			for _, i := range listed {
				n, found := slices.BinarySearch(wrong, i)
				t.wrong, wrong = append(t.wrong, wrong[:n]...), wrong[n:]
				if found {
					wrong = wrong[1:]
				}
				b.judgeElement(output, t, read, i, o.Stored.Load(got, i), o.Stored.Load(e.Want, i))
			}
			t.wrong = append(t.wrong, wrong...)
			return t
		}
	}
	for from := 0; from < len(got)/size; from += span {
		to := min(from+span, len(got)/size)
		if (o.Measures() || !bytes.Equal(got[from*size:to*size], e.Want[from*size:to*size])) &&
			(len(e.open) == 0 || count(e.open[from:to]) < to-from) {
			b.judgeRange(output, t, read, from, to)
		}
	}
	return t
}

// judgeRange judges a range of elements one by one.
func (b *block) judgeRange(output int, t *tally, read func(int) op.Args, from, to int) {
	o, e := b.Outputs[output], &b.expected[output]
	var gots, wants [span]uint64
	o.Stored.LoadAll(gots[:to-from], t.got[from*o.Stored.Size():])
	o.Stored.LoadAll(wants[:to-from], e.Want[from*o.Stored.Size():])
	for i, measures := from, o.Measures(); i < to; i++ {
		if got, want := gots[i-from], wants[i-from]; (got != want || measures) && e.judged(i) {
			b.judgeElement(output, t, read, i, got, want)
		}
	}
}

// judgeElement judges one element whose result is specified.
func (b *block) judgeElement(output int, t *tally, read func(int) op.Args, i int, got, want uint64) {
	o := b.Outputs[output]
	poisoned := got == o.Stored.Load(b.expected[output].Poison, i)
	if t.withdrawn[i] || !poisoned && o.Stored.IsNaN(got) && o.Stored.IsNaN(want) && o.AnyNaN() && o.Undecided == nil {
		return
	}
	c, verdict := b.check(output, i, read(i), got)
	if verdict == judge.Wrong && o.isFast() && !o.Specified(c.Args, c.Want) {
		return
	}
	switch verdict {
	case judge.Wrong:
		t.wrong = append(t.wrong, i)
	case judge.Advised:
		t.advised = append(t.advised, i)
	case judge.Undecided:
		if i < b.counted {
			t.checked, t.undecided = t.checked-1, t.undecided+1
		}
	}
	t.doubtful = t.doubtful || poisoned && verdict != judge.Wrong
	t.errors.Needs.Add(o.Rule, c, verdict)
	if !poisoned {
		t.errors.Add(o.Rule, c, verdict)
	}
}

// call returns the call behind element i of an output.
func (b *block) call(output, i int, x op.Args, got uint64) judge.Call {
	o, e, c := b.Outputs[output], &b.expected[output], judge.Call{Args: x, Got: got}
	c.Want, _ = b.Calls[i%len(b.Calls)].Unwrap(o.Stored.Load(e.Want, i))
	if len(e.exact) > 0 {
		c.Exact = e.exact[i]
	} else if len(e.rest) > 0 {
		estimated := c.Want
		c.Want, c.Exact = o.Row.Both(x)
		if c.Want != estimated { // which was the other neighbour of a near tie
			o.Stored.Store(e.Want, i, c.Want)
			e.rest[i] = float32(math.NaN())
		}
	} else if o.isFast() {
		c.Want = o.Row.Ref(x)
	}
	return c
}

// check judges a value that is stored in element i of an output.
func (b *block) check(output, i int, x op.Args, stored uint64) (judge.Call, judge.Verdict) {
	return b.Check(b.Outputs[output], i, b.call(output, i, x, 0), stored)
}

// count counts the flags that are set.
func count(flags []bool) int { return bytes.Count(num.Bytes(flags), []byte{1}) }
