package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/bitexact/bitexact/internal/result"
)

// maxExamples is how many mismatches a result shows.
const maxExamples = 5

// record is what one kernel has made of its stream so far. Blocks may be added in any order.
type record struct {
	stream *Stream
	rule   *Rule
	width  int
	stray  string // where it wrote that it must not

	mu      sync.Mutex
	checked uint64
	maxULP  float64
	// Filler is judged too, since the tail is made of it, but it is not counted.
	counted, filler mismatches
}

type mismatches struct {
	count    uint64
	examples []result.Mismatch
	common   *Common
}

func newRecord(s *Stream, rule *Rule, width int) *record {
	return &record{stream: s, rule: rule, width: width}
}

func (r *record) add(b *block, got []byte, t *tally) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.checked, r.maxULP = r.checked+t.checked, max(r.maxULP, t.maxULP)
	s := r.stream
	call := func(i int) Call {
		stored, want := s.Stored.Load(got, i), s.Stored.Load(b.want, i)
		c := Call{Args: s.Args(b.operands, i), Lane: i % r.width, Variant: i % s.Calls(), Unwritten: stored == s.Stored.Poison(want)}
		var possible bool
		if c.Got, possible = s.Then.Undo(s.Row.Result, stored); !possible {
			c.Got = stored // no result of the op's type stands behind it
		}
		c.Want, _ = s.Then.Undo(s.Row.Result, want)
		return c
	}
	for n, i := range t.wrong {
		m := &r.counted
		if i >= b.counted {
			m = &r.filler
		}
		if m.common == nil {
			m.common = newCommon(s.Row, r.width, s.Variants)
		}
		c := call(i)
		m.common.Wrong(c)
		if m.count++; n < maxExamples {
			m.examples = append(m.examples, r.example(b, got, i, c))
			slices.SortStableFunc(m.examples, func(a, b result.Mismatch) int { return cmp.Compare(a.Index, b.Index) })
			m.examples = m.examples[:min(len(m.examples), maxExamples)]
		}
	}
	for i := 0; len(t.wrong) > 0 && i < b.counted && r.counted.common.HasLookalike(); i++ {
		if len(b.open) == 0 || !b.open[i] {
			r.counted.common.Seen(call(i))
		}
	}
}

func (r *record) example(b *block, got []byte, i int, c Call) result.Mismatch {
	s := r.stream
	m := s.Place(b.first, b.operands, i, r.width)
	m.Got, m.Want = result.NewValue(s.Stored, s.Stored.Load(got, i)), result.NewValue(s.Stored, s.Stored.Load(b.want, i))
	if c.Unwritten {
		m.Note = "never written"
	} else if r.rule.Allows != nil {
		m.Note = "allowed: " + r.rule.Text
	}
	return m
}

// Place says where element i of a block's output stands, in a kernel of some width.
func (s *Stream) Place(first uint64, operands [][]byte, i, width int) result.Mismatch {
	m, args := result.Mismatch{Index: first + uint64(i/s.Calls())}, s.Args(operands, i)
	for j, t := range s.Row.Args {
		m.Args = append(m.Args, result.NewValue(t, args[j]))
	}
	switch {
	case width > 1:
		m.Where = fmt.Sprint("lane ", i%width)
	case len(s.Variants) > 0:
		m.Where = fmt.Sprint("variant ", i%s.Calls())
	case s.Then != "":
		m.Where = "then " + string(s.Then)
	}
	return m
}

func (r *record) result() result.Result {
	out := result.Result{Status: result.Fail, Inputs: r.checked, MaxULP: r.maxULP, Reason: r.stray}
	wrong := r.counted
	if wrong.count == 0 && r.filler.count > 0 {
		wrong = r.filler
		out.Diagnosis = []string{"only in the filler that ends the launch"}
	}
	switch {
	case wrong.count > 0:
		out.Mismatches, out.Examples, out.Diagnosis = wrong.count, wrong.examples, append(out.Diagnosis, wrong.common.Lines()...)
		out.Reason = cmp.Or(r.stray, fmt.Sprintf("%d of %d inputs wrong", wrong.count, r.checked))
	case r.stray != "":
	case r.checked == 0:
		out.Status, out.Reason = result.Error, "no input has a specified result"
	default:
		out.Status = result.Pass
	}
	out.Exhaustive = r.stream.Source.Exhaustive && r.stray == ""
	return out
}
