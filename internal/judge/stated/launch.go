package stated

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/target"
)

// guard is the number of bytes watched on each side of a buffer.
const guard = target.Alignment

// usualGroup is the most work-items in a work-group that a case leaves open.
const usualGroup = 64

// shape returns the global and the local size of the launch.
func (c *Case) shape(limits target.Limits) (global, local []int) {
	if c.Global == nil {
		return []int{1}, []int{1}
	}
	if c.Local != nil {
		return c.Global, c.Local
	}
	local = slices.Repeat([]int{1}, len(c.Global))
	for size := 2; size <= usualGroup; size++ {
		if c.Global[0]%size == 0 && (limits.GroupSize == 0 || size <= limits.GroupSize) {
			local[0] = size
		}
	}
	return c.Global, local
}

// fits returns a *target.Unsupported if the case asks for more than the device offers.
func (c *Case) fits(device target.Device) error {
	if unsupported := checks[c.Check].Unsupported; unsupported != nil && unsupported(device) != "" {
		return &target.Unsupported{Reason: unsupported(device)}
	}
	var localMemory, constants, parameters int
	for _, a := range c.Args {
		if device.Float.Embedded && (a.Kind == Image3D || a.Kind == Image2DArray && a.Want != nil) {
			return &target.Unsupported{Reason: "3D images and writes to 2D image arrays are optional in the embedded profile"}
		}
		size, parameter := a.Len()*a.Type.Size(), max(device.AddressBits/8, 4)
		switch a.Kind {
		case Local:
			localMemory += size
		case Constant:
			constants++
		case Value:
			parameter = size
		}
		// A type's alignment divides its size, and none is stricter than a long16's.
		align := min(parameter&-parameter, 128)
		parameters = (parameters+align-1)/align*align + parameter
	}
	for _, need := range []struct {
		what         string
		asked, limit int
	}{
		{"work-items in a work-group", product(c.Local), device.Limits.GroupSize},
		{"bytes of local memory", localMemory, device.Limits.LocalMemory},
		{"constant arguments", constants, device.Limits.ConstantArgs},
		{"bytes of arguments", parameters, device.Limits.ParameterSize},
	} {
		if need.limit != 0 && need.asked > need.limit {
			return &target.Unsupported{Reason: fmt.Sprintf("needs %d %s; the device allows %d", need.asked, need.what, need.limit)}
		}
	}
	return nil
}

// launch runs the kernel once, and fills in each argument's After.
func (t *Trial) launch(ctx context.Context, k Kernel, skew int) (err error) {
	l := target.Launch{Entry: k.Entry, Global: t.Global, Local: t.Local, Skew: skew}
	buffers := map[*Elements]*guarded{}
	defer func() {
		if err != nil {
			// Queued work may still use the buffers. The first error is the one to report.
			_ = k.Target.Wait(ctx)
		}
		for _, g := range buffers {
			if freeErr := g.Free(); err == nil {
				err = freeErr
			}
		}
	}()
	for _, e := range t.args {
		var arg target.Arg
		switch e.Kind {
		case Value:
			arg = target.Value(e.Bytes())
		case Local:
			arg = target.LocalMemory(e.Len() * e.Type.Size())
		case Sampler:
			arg = target.Sampler{}
		case Buffer, Constant:
			g, err := t.allocate(k.Target, e.Bytes())
			if err != nil {
				return err
			}
			buffers[e] = g
			if err := g.Upload(0, len(g.sent)); err != nil {
				return err
			}
			arg = target.Pointer{Buffer: g.Buffer, Offset: guard, Size: len(g.sent) - 2*guard}
		default:
			arg = target.Image{
				Size: e.Size, Layout: images[e.Kind].layout, Channel: target.Channel(e.Type.String()),
				Written: e.Want != nil, Pixels: e.Bytes(),
			}
		}
		l.Args = append(l.Args, arg)
	}
	if err := k.Program.Launch(ctx, l); err != nil {
		return err
	}
	for _, g := range buffers {
		err = errors.Join(err, g.Download(0, len(g.sent)))
	}
	if err = errors.Join(err, k.Target.Wait(ctx)); err != nil {
		return err
	}
	for i, e := range t.args {
		switch arg := l.Args[i].(type) {
		case target.Pointer:
			e.readBack(arg.Buffer.Bytes()[guard:])
			e.overrun = buffers[e].damage(e.Name)
		case target.Image:
			e.readBack(arg.Pixels)
		}
	}
	return nil
}

func (e *Elements) readBack(array []byte) {
	e.After = make([]uint64, len(e.Before))
	e.Type.LoadAll(e.After, array)
}

// guarded is a buffer with a guard on each side of its contents.
type guarded struct {
	target.Buffer
	sent []byte // all of it, as it was before the launch
}

// allocate gives each buffer guards of its own, so that a copy which overruns both
// its source and its destination still shows.
func (t *Trial) allocate(on target.Target, contents []byte) (*guarded, error) {
	guards := make([]byte, 2*guard)
	for i := range guards {
		guards[i] = byte(1 + t.Rand.Uint64()%254) // neither 0x00 nor 0xff, the likeliest strays
	}
	sent := slices.Concat(guards[:guard], contents, guards[guard:])
	buffer, err := on.Alloc(len(sent))
	if err != nil {
		return nil, err
	}
	copy(buffer.Bytes(), sent)
	return &guarded{buffer, sent}, nil
}

// damage describes the changed guard byte that is nearest to the contents, if there is one.
func (g *guarded) damage(name string) string {
	got, end := g.Bytes(), len(g.sent)-guard
	for i := range guard {
		if got[end+i] != g.sent[end+i] {
			return fmt.Sprintf("wrote past the end of %s, at byte %d of %d", name, end-guard+i, end-guard)
		}
		if got[guard-1-i] != g.sent[guard-1-i] {
			return fmt.Sprintf("wrote before the start of %s, at byte %d", name, -1-i)
		}
	}
	return ""
}
