package sweep

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

const (
	// GroupSize is the size of a work-group: enough for a vectorizer to engage.
	GroupSize = 64
	// lanes is a multiple of every vector width. That many elements follow the last
	// whole work-group, so that every width has a ragged tail.
	lanes = 48
	// blockBytes bounds the memory of a block. A launch must be long beside the driver's time to start one.
	blockBytes = 16 << 20
)

// Stream is the inputs and the expected results that an op's kernels share if
// they differ in width alone. It is cut into blocks, one to a launch.
type Stream struct {
	Row      *op.Row
	Variants []manifest.Variant
	Then     manifest.Then
	Source   *inputs.Source
	// Stored is the type of the output.
	Stored num.Type
	// Size is the number of inputs in a block. The last block has a tail too.
	Size   int
	Blocks uint64
}

// NewStream returns the stream of a kernel. It does not depend on the kernel's width.
func NewStream(row *op.Row, shape manifest.Kernel, level inputs.Level, seed uint64) *Stream {
	s := &Stream{Row: row, Variants: shape.Variants, Then: shape.Then, Stored: shape.Then.Type(row.Result)}
	spec, unit := row.InputSpec(), lanes*GroupSize
	if len(s.Variants) > 0 {
		unit = GroupSize
		for j := range row.Args {
			spec.Fixed[j] = !slices.ContainsFunc(s.Variants, func(v manifest.Variant) bool { return !v[j].IsLiteral() })
		}
		masks := func(v manifest.Variant) bool {
			return slices.ContainsFunc(v, func(o manifest.Operand) bool { return !o.IsLiteral() && o != manifest.Loaded })
		}
		if level == inputs.Exhaustive && slices.ContainsFunc(s.Variants, masks) {
			level = inputs.Full // a mask makes most of a sweep repeat itself
		}
	}
	s.Source = inputs.New(spec, level, seed)
	if !s.Source.Exhaustive && level != inputs.Quick {
		s.Source.Count /= uint64(s.Calls()) // the variants share the level's inputs
	}
	each := maxSharing * s.Stored.Size() * s.Calls()
	for _, t := range row.Args {
		each += t.Size()
	}
	needed := (s.Source.Count + uint64(unit) - 1) / uint64(unit)
	s.Size = unit * int(min(needed, uint64(max(blockBytes/each/unit, 1))))
	s.Blocks = (s.Source.Count + uint64(s.Size) - 1) / uint64(s.Size)
	return s
}

// serves reports whether a kernel of the same op belongs to the stream.
func (s *Stream) serves(shape manifest.Kernel) bool {
	return s.Then == shape.Then && slices.EqualFunc(s.Variants, shape.Variants, slices.Equal)
}

// Calls is how many results each input has.
func (s *Stream) Calls() int { return max(len(s.Variants), 1) }

// Extent returns the number of a block's first input, and how many it holds.
// Those past the source's Count are filler, which keeps every launch one shape.
func (s *Stream) Extent(block uint64) (first uint64, n int) {
	if n = s.Size; block == s.Blocks-1 {
		n += lanes
	}
	return block * uint64(s.Size), n
}

// Args returns the operands behind element i of a block's output.
func (s *Stream) Args(operands [][]byte, i int) (args inputs.Args) {
	input, call := i, 0
	if len(s.Variants) > 0 {
		input, call = i/len(s.Variants), i%len(s.Variants)
	}
	for j, t := range s.Row.Args {
		if args[j] = t.Load(operands[j], input); len(s.Variants) > 0 {
			args[j] = s.Variants[call][j].Of(args[j])
		}
	}
	return args
}

// Allows reports whether a kernel may store a value for these operands, and whether that takes a flush.
func (s *Stream) Allows(rule *Rule, args inputs.Args, stored uint64) (right, flushed bool) {
	got, possible := s.Then.Undo(s.Row.Result, stored)
	if !possible || rule.Rounds(args, got) {
		return possible, false
	}
	flushed = rule.Flushes(args, got)
	return flushed, flushed
}

// run is how many inputs expect takes at a time: few enough to stay in the cache.
const run = 256

// expect computes the outputs for n inputs. If open is not nil, it marks those
// that the rule leaves unspecified.
func (s *Stream) expect(rule *Rule, want []byte, open []bool, operands [][]byte, n int) {
	// A lone block is prepared on the driver's thread, whose floating-point settings are not ours.
	if s.Row.Fast != nil && s.Blocks > 1 && s.Variants == nil && s.Then == "" && rule.Domain == nil && !rule.finiteOnly {
		s.Row.Fast(want, open, operands)
		return
	}
	var columns [3][run]uint64
	calls, ref := s.Calls(), s.Row.Ref
	results := make([]uint64, run*calls)
	for done := 0; done < n; done += run {
		size := min(run, n-done)
		for j, t := range s.Row.Args {
			t.LoadAll(columns[j][:size], operands[j][done*t.Size():])
		}
		out, at := results[:size*calls], want[done*calls*s.Stored.Size():]
		for call := range calls {
			v := [3]manifest.Operand{manifest.Loaded, manifest.Loaded, manifest.Loaded}
			if s.Variants != nil {
				copy(v[:], s.Variants[call])
			}
			for i := range size {
				a, b, c, k := v[0].Of(columns[0][i]), v[1].Of(columns[1][i]), v[2].Of(columns[2][i]), i*calls+call
				if out[k] = ref(a, b, c); open != nil {
					open[done*calls+k] = !rule.Specified(inputs.Args{a, b, c}, out[k])
				}
			}
		}
		if s.Then != "" {
			for k, bits := range out {
				out[k] = s.Then.Apply(s.Row.Result, bits)
			}
		}
		s.Stored.StoreAll(at, out)
	}
}
