package sweep

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/target"
)

// SharedPointers is how many pointers a shared entry point takes, before the count and the branch.
const SharedPointers = 4

// Launch returns the kernel's launch on n inputs. The buffers are the outputs, then the operands.
func (k Kernel) Launch(n int, limits target.Limits, buffers judge.Buffers) target.Launch {
	threads, local := n/max(k.Shape.Lanes, 1), GroupSize
	for limits.GroupSize != 0 && local > limits.GroupSize {
		local /= 2
	}
	l := target.Launch{Entry: k.Entry, Global: []int{(threads + local - 1) / local * local}, Local: []int{local}}
	for _, b := range buffers {
		l.Args = append(l.Args, b.Pointer())
	}
	for k.Branch != 0 && len(l.Args) < SharedPointers {
		l.Args = append(l.Args, l.Args[len(l.Args)-1])
	}
	word := func(n int) target.Value { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	if l.Args = append(l.Args, word(threads)); k.Branch != 0 {
		l.Args = append(l.Args, word(k.Branch))
	}
	return l
}

// WarmUp launches a shared entry point on a branch that it lacks. A driver may put off
// compiling until a first launch, and a fault then is no one branch's.
func (j *Judge) WarmUp(ctx context.Context, p target.Program, entry string) error {
	var buffers judge.Buffers
	_, err := buffers.Add(j.Target, "nothing", make([]byte, 8))
	if err == nil {
		err = buffers.Launch(ctx, j.Target, p, Kernel{Entry: entry, Branch: -1}.Launch(GroupSize, j.Target.Device().Limits, buffers))
	}
	return errors.Join(err, buffers.Free())
}
