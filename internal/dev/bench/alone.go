package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/opencl"
)

// aloneCommand, as the first argument, makes this program run a conversion's kernels
// and nothing else. It is a process of its own, since the ICD loader reads its
// environment once.
const aloneCommand = "kernels-alone"

const (
	aloneGroup = 256
	// aloneBlock elements fill whole groups at every width.
	aloneBlock  = 3 << 18
	aloneAnswer = "seconds in kernels: "
)

// runAlone returns the time that a conversion's kernels take on so many inputs,
// with no building, generating or checking, and the memory that takes.
func (b *bench) runAlone(ctx context.Context, c conversion, inputs uint64, watchMemory bool) (usage, error) {
	var inKernels float64
	args := []string{aloneCommand, c.String(), strconv.FormatUint(inputs, 10)}
	u, err := b.executeSelf(ctx, command{args: args, watchMemory: watchMemory}, aloneAnswer, &inKernels)
	u.seconds = inKernels
	return u, err
}

func aloneMain(ctx context.Context, args []string) error {
	if len(args) != 2 {
		return errors.New(aloneCommand + " takes a conversion and a number of inputs")
	}
	c, err := conversionNamed(args[0])
	if err != nil {
		return err
	}
	inputs, err := strconv.ParseUint(args[1], 10, 64)
	if err != nil {
		return err
	}
	runtime.LockOSThread()
	a, err := newAlone(ctx, c)
	if err != nil {
		return err
	}
	if err := a.warmUp(ctx); err != nil {
		return err
	}
	var spent time.Duration
	for first := uint64(0); first < inputs; first += aloneBlock {
		if err := a.fill(ctx, first); err != nil {
			return err
		}
		start := time.Now()
		if err := a.launch(ctx, widths...); err != nil {
			return err
		}
		spent += time.Since(start)
	}
	fmt.Printf("%s%g\n", aloneAnswer, spent.Seconds())
	return nil
}

// alone is a conversion's six kernels, and a block for them to work on. They last as long as the process.
type alone struct {
	conversion
	device  target.Target
	program target.Program
	in, out target.Buffer
}

func newAlone(ctx context.Context, c conversion) (a *alone, err error) {
	a = &alone{conversion: c}
	a.device, err = opencl.Open("")
	if err != nil {
		return nil, err
	}
	var source strings.Builder
	for _, width := range widths {
		element, body := lanes(width), "out[i] = %s(in[i]);"
		if width == 3 {
			element, body = "", "vstore3(%s(vload3(i, in)), i, out);"
		}
		fmt.Fprintf(&source,
			"kernel void width%d(global %s%s *out, global const %s%[3]s *in) { size_t i = get_global_id(0); %[5]s }\n",
			width, c.dst, element, c.src, fmt.Sprintf(body, c.function(width)))
	}
	a.program, err = a.device.Build(ctx,
		target.Source{Name: c.String(), Dialect: dialect.OpenCL, Text: []byte(source.String())})
	if err != nil {
		return nil, err
	}
	a.in, err = a.device.Alloc(aloneBlock * c.src.Size())
	if err != nil {
		return nil, err
	}
	a.out, err = a.device.Alloc(aloneBlock * c.dst.Size())
	return a, err
}

// fill sets the block to consecutive bit patterns.
func (a *alone) fill(ctx context.Context, first uint64) error {
	in := a.in.Bytes()
	for i := range aloneBlock {
		a.src.Store(in, i, first+uint64(i))
	}
	return errors.Join(a.in.Upload(0, len(in)), a.device.Wait(ctx))
}

func (a *alone) launch(ctx context.Context, widths ...int) error {
	args := []target.Arg{
		target.Pointer{Buffer: a.out, Size: len(a.out.Bytes())}, target.Pointer{Buffer: a.in, Size: len(a.in.Bytes())},
	}
	for _, width := range widths {
		l := target.Launch{
			Entry: fmt.Sprint("width", width), Global: []int{aloneBlock / width}, Local: []int{aloneGroup}, Args: args,
		}
		if err := a.program.Launch(ctx, l); err != nil {
			return err
		}
	}
	return a.device.Wait(ctx)
}

// warmUp gets the driver's compiling done, and checks that each kernel fills the
// whole output: the result is the same whatever was there before.
func (a *alone) warmUp(ctx context.Context) error {
	if err := a.fill(ctx, 0); err != nil {
		return err
	}
	out := a.out.Bytes()
	var first []byte
	for _, width := range widths {
		copy(out, bytes.Repeat([]byte{byte(width)}, len(out)))
		if err := errors.Join(a.out.Upload(0, len(out)), a.launch(ctx, width), a.out.Download(0, len(out)),
			a.device.Wait(ctx)); err != nil {
			return err
		}
		if first == nil {
			first = bytes.Clone(out)
		} else if !bytes.Equal(first, out) {
			return fmt.Errorf("%s and %s give different results", a.function(1), a.function(width))
		}
	}
	return nil
}
