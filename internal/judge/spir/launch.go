package spir

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/target"
)

// call is how a kernel is launched.
type call struct {
	entry         string
	global, local []int
	params        []param
}

// outcome is what a launch leaves behind.
type outcome struct {
	arrays [][]byte // one for each parameter
	// overrun says which guard was written, if one was.
	overrun string
}

func (o outcome) differsFrom(arrays [][]byte) bool {
	return !slices.EqualFunc(o.arrays, arrays, bytes.Equal)
}

// launch runs a kernel on copies of the arrays.
func (r *run) launch(ctx context.Context, program target.Program, c call, arrays [][]byte) (after outcome, err error) {
	l := target.Launch{Entry: c.entry, Global: c.global, Local: c.local, Args: make([]target.Arg, len(c.params))}
	var buffers judge.Buffers
	defer func() { err = cmp.Or(err, buffers.Free()) }()
	for i, p := range c.params {
		array := slices.Clone(arrays[i])
		after.arrays = append(after.arrays, array)
		switch p.kind {
		case byValue:
			l.Args[i] = target.Value(array)
		case localMemory:
			l.Args[i] = target.LocalMemory(len(array))
		case sampler:
			l.Args[i] = target.Sampler{}
		case image:
			p.image.Pixels = array
			l.Args[i] = p.image
		case buffer:
			b, err := buffers.Add(r.target, cmp.Or(p.Name, fmt.Sprint("parameter ", i)), array)
			if err != nil {
				return outcome{}, err
			}
			l.Args[i] = b.Pointer()
		}
	}
	if err := buffers.Launch(ctx, r.target, program, l); err != nil {
		return outcome{}, err
	}
	left := buffers
	for i, p := range c.params {
		if p.kind == buffer {
			copy(after.arrays[i], left[0].Bytes())
			after.overrun, left = cmp.Or(after.overrun, left[0].Damage()), left[1:]
		}
	}
	return after, nil
}
