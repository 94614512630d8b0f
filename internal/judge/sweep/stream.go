package sweep

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

const (
	// GroupSize is the usual size of a work-group.
	GroupSize = judge.GroupSize
	// tail is a multiple of every vector width. That many elements follow the last
	// whole work-group, so that every width ends in a ragged one.
	tail = 48
)

// sizes is smaller in tests.
var sizes = struct {
	// block bounds the bytes of a block, and chunk the inputs of a fused launch on a CPU. A launch must
	// be long beside the driver's time to start one, and short enough for a CPU's cache.
	block, chunk int
	// unfused is the most inputs of a sweep that has no fused kernels.
	unfused uint64
}{16 << 20, 1 << 23, 1 << 25}

// Options is what a run asks of every op kernel.
type Options struct {
	Level inputs.Level
	Seed  uint64
	// These are as in judge.Env.
	MaxULP, Atol, Rtol float64
	Suggest            bool
}

// Stream is the inputs and the expected results that an op's kernels share if
// they differ in width alone. It is cut into blocks, one to a launch.
type Stream struct {
	op.Shape
	Source *inputs.Source
	// Outputs has an entry for each of the op's results.
	Outputs []Output
	// Size is the number of inputs in a block. The last block has a tail too.
	Size   int
	Blocks uint64
	// whole, if not zero, divides the number of inputs in every block, so that there is no tail.
	whole int
}

// Output is one of the arrays that a kernel writes.
type Output struct {
	*judge.Rule
	// Stored is the type of its elements.
	Stored num.Type
	// estimator is set in a long sweep of an op that has an estimate.
	estimator *judge.Estimator
	// shortcut, likewise, gives what the kernel should store, and where the rule leaves that open.
	shortcut fast.Batch
}

// isFast reports whether what is expected may not have come from the plain reference, which alone accuses a kernel.
func (o Output) isFast() bool { return o.Row.Fast != nil || o.shortcut != nil }

// NewStream returns the stream of a kernel.
func NewStream(shape op.Shape, d dialect.Dialect, device target.Device, o Options) *Stream {
	s := &Stream{Shape: shape}
	spec, unit, each := s.InputSpec(), tail*GroupSize, 0
	for j, t := range s.Row.Args {
		each += t.Size()
		if !op.Reads(s.Calls, j) {
			spec.Fixed = append(spec.Fixed, j)
		}
	}
	env := judge.Env{Dialect: d, Device: device, MaxULP: o.MaxULP, Atol: o.Atol, Rtol: o.Rtol, Suggest: o.Suggest}
	for i, row := range s.Row.Results() {
		s.Outputs = append(s.Outputs, Output{Rule: judge.NewRule(row, env, !s.IsPlain()), Stored: s.Stored(i)})
		each += maxSharing * s.Stored(i).Size() * len(s.Calls)
	}
	if len(s.Calls) > 1 || !s.Calls[0].Subject().IsPlain() {
		unit = GroupSize
	}
	computed := func(e *op.Expr) bool {
		return slices.ContainsFunc(e.Subject().Args, func(arg *op.Expr) bool { return arg.Op != nil })
	}
	if o.Level == inputs.Exhaustive && slices.ContainsFunc(s.Calls, computed) {
		o.Level = inputs.Full // a mask makes most of a sweep repeat itself
	}
	s.Source = inputs.New(spec, o.Level, o.Seed)
	if !s.Source.Exhaustive && o.Level != inputs.Quick {
		s.Source.Count /= uint64(len(s.Calls)) // the calls share the level's inputs
	}
	if s.Source.Count > sizes.unfused {
		unit = max(unit, rowLength)
	}
	needed := (s.Source.Count + uint64(unit) - 1) / uint64(unit)
	s.cut(unit * int(min(needed, uint64(max(sizes.block/each/unit, 1)))))
	s.findShortcuts()
	return s
}

// findShortcuts gives the outputs of a long stream what takes time to make, and then saves more.
func (s *Stream) findShortcuts() {
	for i := range s.Outputs {
		o := &s.Outputs[i]
		if s.Blocks > 1 && s.IsPlain() {
			o.estimator = o.Estimator()
		}
		call := s.Calls[0]
		if s.Source.Count <= sizes.unfused || o.Row.Shortcut == nil || len(s.Calls) > 1 || !call.Subject().IsPlain() {
			continue
		}
		o.shortcut = o.Row.Shortcut(o.Stored, func() fast.Exact {
			x := make(op.Args, 1)
			return func(operand uint64) (uint64, bool) {
				x[0] = operand
				want := o.Row.Ref(x)
				return call.Wrap(want), !o.Specified(x, want)
			}
		})
	}
}

// InWholeBlocks cuts the stream for a kernel that has no count, and handles n inputs in each work-group.
// Zero leaves the stream as it is.
func (s *Stream) InWholeBlocks(n int) {
	s.whole = n
	s.cut(s.Size)
}

// cut puts some inputs in each block, or a few more.
func (s *Stream) cut(size int) {
	unit := max(s.whole, 1)
	s.Size = (size + unit - 1) / unit * unit
	s.Blocks = (s.Source.Count + uint64(s.Size) - 1) / uint64(s.Size)
}

// Extent returns the number of a block's first input, and how many it holds.
// Those past the source's Count are filler, which keeps every launch one shape.
func (s *Stream) Extent(block uint64) (first uint64, n int) {
	n = s.Size
	if block == s.Blocks-1 && s.whole == 0 {
		n += tail
	}
	return block * uint64(s.Size), n
}

// Reader returns the function that gives the op's operands behind element i of an output.
// They last until it is called again, by one goroutine at a time.
func (s *Stream) Reader(operands [][]byte) func(i int) op.Args {
	calls, loaded, current := s.callOperands(), make(op.Args, s.loadedLength()), -1
	return func(i int) op.Args {
		input, call := i, 0
		if len(calls) > 1 {
			input, call = i/len(calls), i%len(calls)
		}
		if input != current {
			s.load(loaded, operands, input)
			current = input
		}
		return calls[call](loaded)
	}
}

// callOperands returns, for each call, what computes the op's operands from those that are loaded.
func (s *Stream) callOperands() []func(loaded op.Args) op.Args {
	return result.Map(s.Calls, func(e *op.Expr) func(op.Args) op.Args { return e.Subject().Operands() })
}

func (s *Stream) loadedLength() int { return len(s.Row.Args)*(1+s.Row.Group) + min(s.Row.Group, 1) }

// load reads an input, and what else the op's reference takes of its group of lanes.
func (s *Stream) load(loaded op.Args, operands [][]byte, input int) {
	types, group := s.Row.Args, s.Row.Group
	for j, t := range types {
		loaded[j] = t.Load(operands[j], input)
	}
	for lane := range group {
		for j, t := range types {
			loaded[(1+lane)*len(types)+j] = t.Load(operands[j], input/group*group+lane)
		}
		loaded[len(loaded)-1] = uint64(input % group)
	}
}

// Check judges what a kernel stored in element i of an output, and returns the call with the op's own result.
func (s *Stream) Check(o Output, i int, c judge.Call, stored uint64) (judge.Call, judge.Verdict) {
	var possible bool
	c.Got, possible = s.Calls[i%len(s.Calls)].Unwrap(stored)
	if !possible {
		c.Got = stored // no result of the op's type stands behind it
		return c, judge.Wrong
	}
	return c, o.Check(c)
}

// Place says where element i of a block's output stands, in a kernel of some width.
func (s *Stream) Place(first uint64, x op.Args, output, i, width int) result.Mismatch {
	m := result.Mismatch{Index: first + uint64(i/len(s.Calls)), Args: judge.Values(s.Row.Args, x)}
	if output > 0 {
		m.Where = op.ResultName(output)
	}
	switch call, n := s.Calls[0], len(s.Row.Args); {
	case s.Row.Group > 0:
		lanes := slices.Collect(slices.Chunk(x[n:len(x)-1], n))
		m.Within(fmt.Sprintf("lane %d of the lanes %#x", i%s.Row.Group, lanes))
	case width > 1:
		m.Number("lane", i%width)
	case len(s.Calls) > 1 || !call.Subject().IsPlain():
		m.Number("variant", i%len(s.Calls))
	case call.Undo != nil:
		m.Within("then " + call.Op.Name)
	}
	return m
}

// sized returns a slice of n elements with any contents, in the old one's memory if that has room.
func sized[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n, n+8) // which aligns even a few bytes
	}
	return old[:n]
}
