package opencl

import (
	"errors"
	"unsafe"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/native"
)

// Bits of a cl_mem_flags.
const (
	memReadWrite   = 1 << 0
	memWriteOnly   = 1 << 1
	memReadOnly    = 1 << 2
	memUseHostPtr  = 1 << 3
	memCopyHostPtr = 1 << 5
)

const bufferCreateTypeRegion = 0x1220

// maxViews bounds the sub-buffers that a buffer keeps for later launches.
const maxViews = 256

// region is a cl_buffer_region.
type region struct{ origin, size uintptr }

// buffer is an OpenCL buffer on pages of ours. Reads and writes name those same
// pages, so a device that works in them copies nothing, and any other stays coherent.
type buffer struct {
	target *Target
	pages  native.Pages
	size   int
	memory handle
	views  map[region]handle
}

// Alloc returns a buffer that a CPU device uses in place.
func (t *Target) Alloc(size int) (target.Buffer, error) {
	// Drivers want whole cache lines before they give up copying, and OpenCL has no empty buffer.
	const line = 128
	pages, err := native.AllocPages((max(size, 1) + line - 1) / line * line)
	if err != nil {
		return nil, err
	}
	var code status
	memory := t.cl.CreateBuffer(t.context, memReadWrite|memUseHostPtr, uintptr(len(pages)), unsafe.Pointer(&pages[0]),
		&code)
	if code != success {
		return nil, errors.Join(code.of("clCreateBuffer"), pages.Free())
	}
	return &buffer{target: t, pages: pages, size: size, memory: memory, views: map[region]handle{}}, nil
}

func (b *buffer) Bytes() []byte { return b.pages[:b.size:b.size] }

func (b *buffer) Upload(offset, size int) error {
	return b.copy(b.target.cl.EnqueueWriteBuffer, "clEnqueueWriteBuffer", offset, size)
}

func (b *buffer) Download(offset, size int) error {
	return b.copy(b.target.cl.EnqueueReadBuffer, "clEnqueueReadBuffer", offset, size)
}

func (b *buffer) copy(enqueue copyFunc, call string, offset, size int) error {
	if err := native.CheckRange(b.Bytes(), offset, size); err != nil || size == 0 {
		return err
	}
	return enqueue(b.target.queue, b.memory, 0, uintptr(offset), uintptr(size), unsafe.Pointer(&b.pages[offset]), 0,
		nil, nil).of(call)
}

// view returns the memory object for a range of the buffer. A sub-buffer is made
// even at offset 0, since a __constant argument is limited by its object's size.
func (b *buffer) view(offset, size int) (handle, error) {
	if err := native.CheckRange(b.Bytes(), offset, size); err != nil {
		return 0, err
	}
	if size == b.size {
		return b.memory, nil
	}
	r := region{uintptr(offset), uintptr(max(size, 1))}
	if view, ok := b.views[r]; ok {
		return view, nil
	}
	var code status
	view := b.target.cl.CreateSubBuffer(b.memory, memReadWrite, bufferCreateTypeRegion, &r, &code)
	if code != success {
		return 0, code.of("clCreateSubBuffer")
	}
	b.views[r] = view
	return view, nil
}

// dropViews releases the sub-buffers, once nothing queued can use them.
func (b *buffer) dropViews() error {
	errs := []error{b.target.finish()}
	for _, view := range b.views {
		errs = append(errs, b.target.cl.ReleaseMemObject(view).of("clReleaseMemObject"))
	}
	clear(b.views)
	return errors.Join(errs...)
}

func (b *buffer) Free() error {
	return errors.Join(b.dropViews(), b.target.cl.ReleaseMemObject(b.memory).of("clReleaseMemObject"), b.pages.Free())
}
