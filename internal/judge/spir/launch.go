package spir

import (
	"bytes"
	"context"
	"errors"
	"slices"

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
	// overrun names a buffer whose guards were written, if there is one.
	overrun string
}

func (o outcome) differsFrom(arrays [][]byte) bool {
	return !slices.EqualFunc(o.arrays, arrays, bytes.Equal)
}

// guard lies on each side of every buffer.
var guard = bytes.Repeat([]byte{0xa5, 0x3c, 0x96, 0x69}, target.Alignment/4)

// launch runs a kernel on copies of the arrays.
func (r *run) launch(ctx context.Context, program target.Program, c call, arrays [][]byte) (after outcome, err error) {
	l := target.Launch{Entry: c.entry, Global: c.global, Local: c.local, Args: make([]target.Arg, len(c.params))}
	var buffers []target.Buffer
	defer func() {
		if err != nil {
			// Queued work may still use the buffers. The first error is the one to report.
			_ = r.target.Wait(ctx)
		}
		for _, b := range buffers {
			if freeErr := b.Free(); err == nil {
				err = freeErr
			}
		}
	}()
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
			b, err := r.target.Alloc(len(array) + 2*len(guard))
			if err != nil {
				return outcome{}, err
			}
			buffers = append(buffers, b)
			if err := b.Upload(0, copy(b.Bytes(), slices.Concat(guard, array, guard))); err != nil {
				return outcome{}, err
			}
			l.Args[i] = target.Pointer{Buffer: b, Offset: len(guard), Size: len(array)}
		}
	}
	if err := program.Launch(ctx, l); err != nil {
		return outcome{}, err
	}
	for _, b := range buffers {
		err = errors.Join(err, b.Download(0, len(b.Bytes())))
	}
	if err = errors.Join(err, r.target.Wait(ctx)); err != nil {
		return outcome{}, err
	}
	for i, arg := range l.Args {
		if pointer, ok := arg.(target.Pointer); ok {
			all := pointer.Buffer.Bytes()
			copy(after.arrays[i], all[pointer.Offset:])
			if !bytes.HasPrefix(all, guard) || !bytes.HasSuffix(all, guard) {
				after.overrun = c.params[i].Name
			}
		}
	}
	return after, nil
}
