package sweep

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/target"
)

// block is one launch's worth of a stream, and the memory that holds it.
type block struct {
	*sweep
	number, first uint64
	n             int // inputs
	counted       int // elements of an output that are not filler

	// operands is the host's own copy, which no kernel can reach.
	operands [][]byte
	// repeats marks the inputs that only hold a place. It is empty unless the source is restricted.
	repeats  []bool
	expected []Expected // for each output
	in       judge.Buffers
	pools    []pool // for each output
	// out has the buffers that each kernel's outputs are in. Kernels whose bytes are the same have the same.
	out []judge.Buffers

	// live lists the kernels that ran on this block.
	live []int
	agreement
	busy chan struct{} // closed once the block is judged and prepared anew
}

// reserve gives the block to a sweep.
func (b *block) reserve(s *sweep) (err error) {
	b.sweep, b.live, b.followers = s, nil, nil
	b.in, b.out = grown(b.in, len(s.Row.Args)), grown(b.out, len(s.kernels))
	most, group := s.Size+tail, s.largestGroup(s.kernels...)
	// A guard has room for what a whole work-group reads or writes.
	reserve := func(buffer **judge.Buffer, name string, each, lanes int) {
		if *buffer == nil {
			*buffer = &judge.Buffer{Name: name}
		}
		err = cmp.Or(err, (*buffer).Reserve(s.Target, most*each, group*lanes*each))
	}
	for j, t := range s.Row.Args {
		reserve(&b.in[j], "operand "+op.OperandName(j), t.Size(), 16)
	}
	lanes := 1
	for k, kernel := range s.kernels {
		b.out[k], lanes = grown(b.out[k], len(s.Outputs)), max(lanes, kernel.Shape.Lanes)
	}
	b.pools = grown(b.pools, len(s.Outputs))
	for i, o := range s.Outputs {
		b.pools[i].buffers = grown(b.pools[i].buffers, len(s.kernels))
		for k := range s.kernels {
			reserve(&b.pools[i].buffers[k], outputName(i), o.Stored.Size()*len(s.Calls), lanes)
		}
	}
	return err
}

func outputName(i int) string {
	if i == 0 {
		return "the output"
	}
	return op.ResultName(i)
}

// grown returns a slice of n elements that keeps all that the old one has ever held.
func grown[S ~[]T, T any](old S, n int) S {
	return append(old[:cap(old)], make(S, max(n-cap(old), 0))...)[:n]
}

// fillInputs fills in the host's copy of a block's inputs.
func (b *block) fillInputs(number uint64) {
	b.number, b.operands, b.expected = number, grown(b.operands, len(b.Row.Args)), grown(b.expected, len(b.Outputs))
	b.first, b.n = b.Extent(number)
	b.counted = int(min(uint64(b.n), b.Source.Count-b.first)) * len(b.Calls)
	for j, t := range b.Row.Args {
		b.operands[j] = sized(b.operands[j], b.n*t.Size())
	}
	b.repeats = b.repeats[:0]
	if b.Source.Restricted() {
		b.repeats = sized(b.repeats, b.n)
	}
	b.Source.FillMarking(b.operands, b.first, b.n, b.repeats)
	for i := range b.expected {
		b.expected[i].repeats = b.repeats
	}
}

// prepare fills in a block's inputs and expectations.
func (b *block) prepare(number uint64) {
	b.fillInputs(number)
	var beyond [][]byte
	for j, in := range b.in {
		in.SetInput(b.operands[j])
		beyond = append(beyond, in.BackGuard())
	}
	for i, o := range b.Outputs {
		b.Expect(&b.expected[i], o, b.operands, b.n)
		// A thread too many computes the op of the operands' guards. The output's guard must not hold that already.
		next := b.Calls[0].Wrap(o.Row.Ref(b.Reader(beyond)(0)))
		for _, out := range b.pools[i].buffers {
			if guard := out.BackGuard(); o.Stored.Load(guard, 0) == next {
				guard[0] ^= 0x11
			}
		}
		b.pools[i].reset(b.expected[i].Poison)
	}
}

// judgeAndRefill judges what ran on the block, then makes it the first of the next ones, all in the background.
func (b *block) judgeAndRefill(next []uint64) {
	b.background(func() {
		tallies, judged := make([][]*tally, len(b.kernels)), map[*judge.Buffer]*tally{}
		for _, k := range b.live {
			for i, out := range b.out[k] {
				if judged[out] == nil {
					judged[out] = b.compare(i, out.Bytes(), nil)
				}
				tallies[k] = append(tallies[k], judged[out])
			}
			b.kernels[k].add(b, tallies[k])
		}
		b.addFollowers(tallies)
		b.live = b.live[:0]
		if len(next) > 0 {
			b.prepare(next[0])
		}
	})
}

// background keeps the block busy with some work, which is never done on the driver's thread.
func (b *block) background(work func()) {
	b.busy = make(chan struct{})
	go func() {
		defer close(b.busy)
		defer func() {
			if p := recover(); p != nil {
				b.panicked.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", p, debug.Stack())))
			}
		}()
		work()
	}()
}

// await waits for some blocks, and passes on a panic in their work, which is no kernel's crash.
func await(blocks []*block) {
	for _, b := range blocks {
		<-b.busy
	}
	if p := blocks[0].panicked.Load(); p != nil {
		panic(*p)
	}
}

// launchAll runs each kernel on the block. It returns the error that leaves the process unusable.
func (b *block) launchAll() error {
	for i, k := range b.kernels {
		if k.err != nil || b.isSpared(i) {
			continue
		}
		b.poison(i)
		k.err = b.launch(i, 0)
		if k.err == nil && k.stray == "" {
			k.err = b.submit(i)
		} else if k.err == nil {
			b.keep(i)
		}
		if fault := fatal(k.err); fault != nil {
			return fault
		}
		// A kernel that was stopped half way may have left the inputs changed.
		if k.stray != "" || k.err != nil && b.buffers(i).Stray() != "" {
			return ErrStray
		}
		if err := b.compareForms(i); err != nil {
			return err
		}
	}
	return nil
}

// buffers returns the memory of a kernel's launch: its outputs, then the operands.
func (b *block) buffers(kernel int) judge.Buffers { return slices.Concat(b.out[kernel], b.in) }

// launch runs one kernel, and notes where it wrote that it must not.
func (b *block) launch(i, skew int) error {
	k, buffers := b.kernels[i], b.buffers(i)
	l := k.Launch(b.n, b.Target.Device().Limits, buffers)
	l.Skew, l.Choices = skew, new(target.Choices)
	err := k.Watch(func(ctx context.Context) error { return buffers.Launch(ctx, b.Target, k.Program, l) })
	if err == nil {
		err = b.undefinedResult(l.Choices)
	}
	if err == nil {
		k.stray = cmp.Or(k.stray, buffers.Stray())
	}
	return err
}
