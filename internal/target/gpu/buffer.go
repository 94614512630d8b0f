package gpu

import (
	"errors"
	"unsafe"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/native"
)

// buffer is device memory and a pinned copy of it on the host.
type buffer struct {
	device *device
	// The allocations, which are less aligned than a target.Buffer must be.
	pinned    unsafe.Pointer
	allocated uint64

	host    []byte
	address uint64

	used   handle // an event: the end of the last work on the buffer
	usedOn handle // the stream of that work, if any
}

// Alloc returns device memory with pinned host memory, which copies need if they are to overlap with kernels.
func (d *device) Alloc(size int) (target.Buffer, error) {
	a, padded := d.api, uintptr(size+target.Alignment)
	b := &buffer{device: d}
	err := a.check("allocating device memory", a.MemAlloc(&b.allocated, padded))
	if err == nil {
		err = a.check("allocating pinned memory", a.MemHostAlloc(&b.pinned, padded, 0))
	}
	if err == nil {
		err = a.check("creating an event", a.EventCreate(&b.used, eventDisableTiming))
	}
	if err != nil {
		return nil, errors.Join(err, b.Free())
	}
	b.host = native.Align(unsafe.Slice((*byte)(b.pinned), padded), target.Alignment)[:size:size]
	b.address = (b.allocated + target.Alignment - 1) &^ (target.Alignment - 1)
	return b, nil
}

func (b *buffer) Bytes() []byte { return b.host }

func (b *buffer) Upload(offset, size int) error {
	if err := native.CheckRange(b.host, offset, size); err != nil || size == 0 {
		return err
	}
	return b.device.queue(uploads, "copying to the device", []*buffer{b}, func(stream handle) result {
		return b.device.api.MemcpyHtoDAsync(b.address+uint64(offset), unsafe.Pointer(&b.host[offset]), uintptr(size),
			stream)
	})
}

func (b *buffer) Download(offset, size int) error {
	if err := native.CheckRange(b.host, offset, size); err != nil || size == 0 {
		return err
	}
	return b.device.queue(downloads, "copying from the device", []*buffer{b}, func(stream handle) result {
		return b.device.api.MemcpyDtoHAsync(unsafe.Pointer(&b.host[offset]), b.address+uint64(offset), uintptr(size),
			stream)
	})
}

// queue puts work on a stream, after all earlier work on the same buffers. It
// goes by whole buffers, since a faulty kernel writes outside the range that it was given.
func (d *device) queue(on int, doing string, uses []*buffer, work func(stream handle) result) error {
	a, stream := d.api, d.streams[on]
	for _, b := range uses {
		if b.usedOn != 0 && b.usedOn != stream {
			if err := a.check("waiting for an event", a.StreamWaitEvent(stream, b.used, 0)); err != nil {
				return err
			}
		}
	}
	if err := a.check(doing, work(stream)); err != nil {
		return err
	}
	for _, b := range uses {
		if err := a.check("recording an event", a.EventRecord(b.used, stream)); err != nil {
			return err
		}
		b.usedOn = stream
	}
	return nil
}

func (b *buffer) Free() error {
	a := b.device.api
	errs := []error{b.device.drain()}
	if b.used != 0 {
		errs = append(errs, a.check("destroying an event", a.EventDestroy(b.used)))
	}
	if b.pinned != nil {
		errs = append(errs, a.check("freeing pinned memory", a.MemFreeHost(b.pinned)))
	}
	if b.allocated != 0 {
		errs = append(errs, a.check("freeing device memory", a.MemFree(b.allocated)))
	}
	return errors.Join(errs...)
}
