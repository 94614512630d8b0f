package sweep

import (
	"fmt"
	"slices"
	"unique"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/judge/digest"
)

// blockDigests is what the host expects a device to make of a block.
type blockDigests struct {
	// operands and outputs have a digest for each array. Outputs is nil if errors are measured, since no one result is
	// then expected.
	operands, outputs    []digest.Digest
	patterns             []unique.Handle[digest.Pattern] // for each output
	checked, unspecified uint64
	// unpoisoned means that some place of a row wants every value that was tried as its poison.
	unpoisoned bool
}

// expectDigests computes a block, and sums it up.
func (b *block) expectDigests(number uint64) *blockDigests {
	b.fillInputs(number)
	f := &blockDigests{checked: uint64(b.counted)}
	for _, operand := range b.operands {
		f.operands = append(f.operands, digest.Of(operand, new(digest.Row)))
	}
	for i, o := range b.Outputs {
		var p digest.Pattern
		if e, t := &b.expected[i], o.Stored; o.Measures() {
			for n := range digest.RowBytes / t.Size() {
				t.Store(p.Fill.Bytes(), n, judge.PoisonNaN(t))
			}
		} else {
			b.expect(e, o, b.operands, b.n)
			var found bool
			p, found = digest.PatternFor(t, e.Want, e.open)
			f.outputs, f.unpoisoned = append(f.outputs, digest.Of(e.Want, &p.Ignored)), f.unpoisoned || !found
			open := uint64(count(e.open))
			f.unspecified = max(f.unspecified, open)
			if i == 0 {
				f.checked -= open
			}
		}
		f.patterns = append(f.patterns, unique.Make(p))
	}
	if len(f.outputs) < len(b.Outputs) {
		f.outputs = nil
	}
	return f
}

// digestCache keeps the expected digests of one meaning, for the next test that has it.
type digestCache struct {
	meaning string
	streams map[string][]*blockDigests
}

// of returns a place for each of a stream's blocks. Those that are not nil have been filled for a stream that is the
// same.
func (all *digestCache) of(s *Stream) []*blockDigests {
	o, call := s.Outputs[0], s.Calls[0]
	hasOwnRule := func(o Output) bool { return o.Narrows() || o.Measures() || o.InContext != nil }
	if s.Row.Meaning == "" || len(s.Calls) > 1 || !call.Subject().IsPlain() ||
		slices.ContainsFunc(s.Outputs, hasOwnRule) {
		return make([]*blockDigests, s.Blocks)
	}
	if all.meaning != s.Row.Meaning {
		*all = digestCache{s.Row.Meaning, map[string][]*blockDigests{}}
	}
	key := fmt.Sprint(o.Stored, s.Size, len(s.Outputs))
	for e := call; e.Undo != nil; e = e.Args[0] {
		key += " " + e.Op.Name
	}
	if all.streams[key] == nil {
		all.streams[key] = make([]*blockDigests, s.Blocks)
	}
	return all.streams[key]
}
