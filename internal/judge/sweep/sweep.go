// Package sweep runs an op's kernels on a target and compares what they return
// with what the op's rule allows.
package sweep

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/suite/source"
	"github.com/bitexact/bitexact/internal/target"
)

// Judge runs op kernels on one target. It keeps its memory from test to test.
type Judge struct {
	Target target.Target
	blocks []*block
}

// Kernel is a built op kernel.
type Kernel struct {
	Shape   manifest.Kernel
	Dialect dialect.Dialect
	Program target.Program
	Entry   string
	// Branch, if not zero, is the kernel's number behind source.BatchEntry.
	Branch int
	// Watch makes a call into the vendor's code on this kernel's account, under a deadline.
	Watch func(call func(context.Context) error) error
	// Done takes the kernel's result, or the target's error.
	Done func(result.Result, error)
}

// ErrStray means that a kernel wrote where it must not, so nothing in this process
// can be trusted any more. Kernels that had not finished get no call of Done.
var ErrStray = errors.New("a kernel wrote outside its output")

// Run judges kernels of one op.
func (j *Judge) Run(row *op.Row, level inputs.Level, seed uint64, kernels []Kernel) error {
	for len(kernels) > 0 {
		first := kernels[0]
		s := &sweep{Judge: j, Stream: NewStream(row, first.Shape, level, seed)}
		s.rule = NewRule(s.Stream, first.Dialect, j.Target.Device().Float)
		var rest []Kernel
		for _, k := range kernels {
			if len(s.kernels) < maxSharing && k.Dialect == first.Dialect && s.serves(k.Shape) {
				s.kernels = append(s.kernels, &running{Kernel: k, record: newRecord(s.Stream, s.rule, k.Shape.Lanes())})
			} else {
				rest = append(rest, k)
			}
		}
		if err := s.run(); err != nil {
			return err
		}
		kernels = rest
	}
	return nil
}

// maxSharing bounds the kernels of one sweep, each of which has outputs of its own.
const maxSharing = 8

// maxDepth is how many blocks are under way: one on the device, and the others on the host.
const maxDepth = 3

// sweep takes the kernels of one stream through it.
type sweep struct {
	*Judge
	*Stream
	rule    *Rule
	kernels []*running
}

type running struct {
	Kernel
	*record
	err error // ends the kernel's sweep
}

// run launches each block in turn, while the other blocks are judged and prepared on other cores.
func (s *sweep) run() error {
	start := time.Now()
	depth := int(min(s.Blocks, maxDepth))
	for len(s.blocks) < depth {
		s.blocks = append(s.blocks, new(block))
	}
	ring := s.blocks[:depth]
	for _, b := range ring {
		if err := b.reserve(s); err != nil {
			return err
		}
	}
	for i, b := range ring {
		b.turn(uint64(i))
	}
	var err error
	alive := func(k *running) bool { return k.err == nil }
	for n := uint64(0); n < s.Blocks && err == nil && slices.ContainsFunc(s.kernels, alive); n++ {
		b := ring[n%uint64(depth)]
		<-b.busy
		err = b.launchAll()
		b.turn(n + uint64(depth))
	}
	for _, b := range ring {
		<-b.busy
	}
	for _, k := range s.kernels {
		if err == nil || k.err != nil || k.stray != "" {
			r := k.result()
			r.Seconds = time.Since(start).Seconds() / float64(len(s.kernels))
			k.Done(r, k.err)
		}
	}
	return err
}

// turn judges what ran on the block, then makes it the next one, all in the background.
func (b *block) turn(next uint64) {
	work := func() {
		for _, k := range b.live {
			b.kernels[k].add(b, b.out[k].bytes(), b.compare(k))
		}
		if b.live = b.live[:0]; next < b.Blocks {
			b.prepare(next)
		}
		close(b.busy)
	}
	if b.busy = make(chan struct{}); b.Blocks == 1 {
		work() // there is nothing to overlap it with
	} else {
		go work()
	}
}

// launchAll runs each kernel on the block. It returns the error that leaves the process unusable.
func (b *block) launchAll() error {
	var sent [][]byte
	if b.number == 0 { // a kernel that writes to its inputs shows it at once
		for _, array := range b.operands {
			sent = append(sent, bytes.Clone(array))
		}
	}
	for j := range b.operands {
		if err := b.in[j].upload(); err != nil {
			return err
		}
	}
	for i, k := range b.kernels {
		if k.err != nil {
			continue
		}
		if k.err = b.launch(i, 0, sent != nil); k.err == nil {
			if k.stray = b.stray(i, sent); k.stray != "" {
				b.live = append(b.live, i)
				return ErrStray
			}
			k.err = b.settle(i)
		}
		if fault, ok := errors.AsType[*target.Fault](k.err); ok && fault.Fatal {
			return fault
		}
		// A kernel that was stopped half way may have left the inputs changed.
		if k.err != nil && b.stray(i, sent) != "" {
			return ErrStray
		}
	}
	return nil
}

// stray says where a kernel wrote that it must not, if anywhere.
func (b *block) stray(k int, sent [][]byte) string {
	for j := range sent {
		name := "operand " + string(rune('a'+j))
		if !bytes.Equal(sent[j], b.operands[j]) {
			return "wrote to " + name
		}
		if damage := b.in[j].damage(name); damage != "" {
			return damage
		}
	}
	return b.out[k].damage("the output")
}

// settle queues a kernel's output for judging. Where a compiler's output hangs on bits
// that PTX leaves open, it is judged here, under each legal choice of them.
func (b *block) settle(i int) error {
	k := b.kernels[i]
	// PTX that is itself under test must be right whatever those bits are.
	if p, ok := k.Program.(target.Approximator); !ok || k.Dialect == dialect.PTX || !p.Approximates(k.Entry) {
		b.live = append(b.live, i)
		return nil
	}
	t, got := b.compare(i), bytes.Clone(b.out[i].bytes())
	for _, skew := range target.Skews {
		if len(t.wrong) == 0 {
			break
		}
		b.poison(i)
		if err := b.launch(i, skew, false); err != nil {
			return err
		}
		b.excuse(i, t)
	}
	k.add(b, got, t)
	return nil
}

func (b *block) launch(i, skew int, readInputs bool) error {
	k, out := b.kernels[i], &b.out[i]
	threads := b.n / k.Shape.Lanes()
	l := Shape(k.Entry, threads, b.Target.Device().Limits)
	l.Skew, l.Args = skew, []target.Arg{out.pointer()}
	for j := range b.operands {
		l.Args = append(l.Args, b.in[j].pointer())
	}
	for k.Branch != 0 && len(l.Args) < 1+len(b.in) {
		l.Args = append(l.Args, b.in[0].pointer())
	}
	if l.Args = append(l.Args, word(threads)); k.Branch != 0 {
		l.Args = append(l.Args, word(k.Branch))
	}
	return k.Watch(func(ctx context.Context) error {
		err := out.upload()
		if err == nil {
			err = k.Program.Launch(ctx, l)
		}
		if err == nil {
			err = out.download()
		}
		for j := 0; err == nil && readInputs && j < len(b.operands); j++ {
			err = b.in[j].download()
		}
		return errors.Join(err, b.Target.Wait(ctx))
	})
}

// Shape returns the launch of n threads, without its arguments.
func Shape(entry string, n int, limits target.Limits) target.Launch {
	local := GroupSize
	for limits.GroupSize != 0 && local > limits.GroupSize {
		local /= 2
	}
	return target.Launch{Entry: entry, Global: []int{(n + local - 1) / local * local}, Local: []int{local}}
}

// WarmUp launches the branch of a batch that does nothing. A driver may put off
// compiling until a first launch, and a fault then is no one branch's.
func (j *Judge) WarmUp(ctx context.Context, p target.Program) error {
	var a array
	if err := a.reserve(j.Target, front, 0); err != nil {
		return err
	}
	a.resize(front)
	l := Shape(source.BatchEntry, GroupSize, j.Target.Device().Limits)
	l.Args = []target.Arg{a.pointer(), a.pointer(), a.pointer(), a.pointer(), word(0), word(0)}
	return errors.Join(p.Launch(ctx, l), j.Target.Wait(ctx), a.buffer.Free())
}

func word(n int) target.Value { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
