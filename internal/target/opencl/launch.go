package opencl

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"github.com/bitexact/bitexact/internal/target"
)

const kernelWorkGroupSize = 0x11B0

// Launch queues a kernel and starts it, so that the host can work meanwhile.
func (p *program) Launch(_ context.Context, l target.Launch) error {
	t := p.target
	k, err := p.kernel(l.Entry)
	if err != nil {
		return err
	}
	if err := p.check(k, l.Args); err != nil {
		return err
	}
	if err := trimViews(l.Args); err != nil {
		return err
	}
	for i, arg := range l.Args {
		if err := t.setArg(k.handle, uint32(i), arg); err != nil {
			return fmt.Errorf("parameter %d of %s: %w", i+1, l.Entry, err)
		}
	}
	global, local := extent(l.Global), extent(l.Local)
	code := t.cl.EnqueueNDRangeKernel(t.queue, k.handle, uint32(len(l.Global)), nil, &global[0], &local[0], 0, nil, nil)
	if code == invalidWorkGroupSize {
		most := infoNumber[uintptr](t.cl.GetKernelWorkGroupInfo.on(t.device), k.handle, kernelWorkGroupSize)
		if asked := local[0] * local[1] * local[2]; 0 < most && most < asked {
			return &target.Unsupported{
				Reason: fmt.Sprintf("needs %d work-items in a group, and the device allows this kernel %d", asked,
					most),
			}
		}
	}
	if code != success {
		return code.of("clEnqueueNDRangeKernel")
	}
	return t.cl.Flush(t.queue).of("clFlush")
}

// trimViews empties any full cache of sub-buffers before a launch sets its first
// argument, since a kernel holds no reference to its arguments.
func trimViews(args []target.Arg) error {
	for _, arg := range args {
		pointer, _ := arg.(target.Pointer)
		if b, ok := pointer.Buffer.(*buffer); ok && len(b.views) >= maxViews {
			if err := b.dropViews(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Target) setArg(k handle, index uint32, arg target.Arg) error {
	var memory handle
	var err error
	switch arg := arg.(type) {
	case target.Value:
		return t.cl.SetKernelArg(k, index, uintptr(len(arg)), unsafe.Pointer(unsafe.SliceData(arg))).
			of("clSetKernelArg")
	case target.LocalMemory:
		return t.cl.SetKernelArg(k, index, uintptr(arg), nil).of("clSetKernelArg")
	case target.Image:
		memory, err = t.newImage(arg)
	case target.Sampler:
		memory, err = t.newSampler()
	case target.Pointer:
		b, ok := arg.Buffer.(*buffer)
		if !ok {
			return errors.New("the buffer is not this device's")
		}
		memory, err = b.view(arg.Offset, arg.Size)
	}
	if err != nil {
		return err
	}
	return t.cl.SetKernelArg(k, index, unsafe.Sizeof(memory), unsafe.Pointer(&memory)).of("clSetKernelArg")
}
