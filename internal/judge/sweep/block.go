package sweep

import (
	"bytes"
	"crypto/subtle"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// span is how many elements are compared at a time.
const span = 1024

var poison = bytes.Repeat([]byte{num.PoisonByte}, 4*span)

// block is one launch's worth of a stream, and the memory that holds it.
type block struct {
	*sweep
	number, first uint64
	n             int // inputs
	counted       int // elements of the output that are not filler

	in       [3]array
	out      []array // one for each kernel
	operands [][]byte
	want     []byte
	open     []bool // for each element: its result is unspecified
	checked  uint64 // elements that are counted and specified

	// A span that the rule has passed once passes again when its bytes are the same.
	passed    []byte
	passedULP []float64 // for each span; negative until one has passed
	// live lists the kernels that ran on this block.
	live []int
	busy chan struct{} // closed once the block is judged and prepared anew
}

// reserve gives the block to a sweep.
func (b *block) reserve(s *sweep) error {
	b.sweep, b.live = s, nil
	most, stored := s.Size+lanes, s.Stored.Size()*s.Calls()
	for j, t := range s.Row.Args {
		if err := b.in[j].reserve(s.Target, most*t.Size(), front+GroupSize*16*t.Size()); err != nil {
			return err
		}
	}
	for i, k := range s.kernels {
		if i == len(b.out) {
			b.out = append(b.out, array{})
		}
		if err := b.out[i].reserve(s.Target, most*stored, max(front, GroupSize*k.Shape.Lanes()*stored)); err != nil {
			return err
		}
	}
	return nil
}

// prepare fills in a block's inputs and expectations, and poisons its outputs.
func (b *block) prepare(number uint64) {
	b.number = number
	b.first, b.n = b.Extent(number)
	b.counted = int(min(uint64(b.n), b.Source.Count-b.first)) * b.Calls()
	b.operands = b.operands[:0]
	for j, t := range b.Row.Args {
		b.operands = append(b.operands, b.in[j].resize(b.n*t.Size()))
	}
	b.Source.Fill(b.operands, b.first, b.n)

	elements := b.n * b.Calls()
	b.want, b.checked = sized(b.want, elements*b.Stored.Size()), uint64(b.counted)
	if b.rule.total() {
		b.open = b.open[:0]
		b.expect(b.rule, b.want, nil, b.operands, b.n)
	} else {
		b.open = sized(b.open, elements)
		b.expect(b.rule, b.want, b.open, b.operands, b.n)
		b.checked -= uint64(count(b.open[:b.counted]))
	}
	b.passed, b.passedULP = sized(b.passed, len(b.want)), sized(b.passedULP, (elements+span-1)/span)
	for i := range b.passedULP {
		b.passedULP[i] = -1
	}
	for k := range b.kernels {
		b.poison(k)
	}
}

// poison makes every element of a kernel's output wrong.
func (b *block) poison(k int) {
	out := b.out[k].resize(len(b.want))
	for done := 0; done < len(out); {
		done += subtle.XORBytes(out[done:], b.want[done:], poison)
	}
}

// compare judges a kernel's output: by its bytes first, and by the rule where those differ.
func (b *block) compare(k int) *tally {
	t := &tally{checked: b.checked}
	got, size := b.out[k].bytes(), b.Stored.Size()
	for i, ulp := range b.passedULP {
		from, to := i*span, min((i+1)*span, len(got)/size)
		switch part := got[from*size : to*size]; {
		case bytes.Equal(part, b.want[from*size:to*size]):
		case ulp >= 0 && bytes.Equal(part, b.passed[from*size:to*size]):
			t.maxULP = max(t.maxULP, ulp)
		case len(b.open) > 0 && count(b.open[from:to]) == to-from:
		default:
			if ulp, clean := b.consult(k, t, from, to); clean {
				b.passedULP[i] = ulp
				copy(b.passed[from*size:], part)
			}
		}
	}
	return t
}

// consult judges a range of elements one by one, and reports whether none was wrong.
func (b *block) consult(k int, t *tally, from, to int) (worstULP float64, clean bool) {
	var gots, wants [span]uint64
	b.Stored.LoadAll(gots[:to-from], b.out[k].bytes()[from*b.Stored.Size():])
	b.Stored.LoadAll(wants[:to-from], b.want[from*b.Stored.Size():])
	clean = true
	for i := from; i < to; i++ {
		got, want := gots[i-from], wants[i-from]
		if got == want || len(b.open) > 0 && b.open[i] || b.Stored.IsNaN(got) && b.Stored.IsNaN(want) {
			continue
		}
		right, flushed := b.allows(i, got)
		if f := b.Stored; !flushed && f.IsFloat() && f.Abs(got) < f.Inf() && f.Abs(want) < f.Inf() {
			low, high := softfloat.Rank(f, got), softfloat.Rank(f, want)
			worstULP = max(worstULP, float64(uint64(max(low, high)-min(low, high))))
		}
		if !right {
			t.wrong, clean = append(t.wrong, i), false
		}
	}
	t.maxULP = max(t.maxULP, worstULP)
	return worstULP, clean
}

// allows reports whether element i may hold a value, and whether that takes a flush.
func (b *block) allows(i int, stored uint64) (right, flushed bool) {
	return b.Allows(b.rule, b.Args(b.operands, i), stored)
}

// excuse withdraws the verdict on each wrong element that the output now has right.
func (b *block) excuse(k int, t *tally) {
	t.wrong = slices.DeleteFunc(t.wrong, func(i int) bool {
		right, _ := b.allows(i, b.Stored.Load(b.out[k].bytes(), i))
		if right && i < b.counted {
			t.checked--
		}
		return right
	})
}

// tally is what one kernel made of one block.
type tally struct {
	checked uint64
	wrong   []int // elements
	maxULP  float64
}
