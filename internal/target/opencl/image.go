package opencl

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/bitexact/bitexact/internal/target"
)

const (
	orderRGBA          = 0x10B5
	addressClampToEdge = 0x1131
	filterNearest      = 0x1140
	pixelSize          = 16 // four channels of 32 bits
)

var channelTypes = map[target.Channel]uint32{
	target.ChannelInt:   0x10D9,
	target.ChannelUint:  0x10DC,
	target.ChannelFloat: 0x10DE,
}

// objectTypes gives the cl_mem_object_type of each layout, by its dimensions.
var objectTypes = map[target.Layout]map[int]uint32{
	target.LayoutPlain:  {1: 0x10F4, 2: 0x10F1, 3: 0x10F2},
	target.LayoutArray:  {2: 0x10F5, 3: 0x10F3},
	target.LayoutBuffer: {1: 0x10F6},
}

// imageFormat is a cl_image_format.
type imageFormat struct{ order, channelType uint32 }

// imageDesc is a cl_image_desc.
type imageDesc struct {
	kind        uint32
	size        [3]uintptr
	arrayLength uintptr
	_           [2]uintptr // pitches
	_           [2]uint32  // mip levels and samples
	buffer      handle
}

// image is an image that a queued launch uses.
type image struct {
	memory handle
	buffer handle // behind an image1d_buffer_t
	size   [3]uintptr
	result []byte // where a written image goes
}

// newImage copies an argument's pixels into an image that lives until the next Wait.
func (t *Target) newImage(arg target.Image) (handle, error) {
	channelType, known := channelTypes[arg.Channel]
	kind := objectTypes[arg.Layout][len(arg.Size)]
	if !known || kind == 0 {
		return 0, fmt.Errorf("there is no image of %d dimensions with %q channels", len(arg.Size), arg.Channel)
	}
	size := extent(arg.Size)
	if want := int(size[0]*size[1]*size[2]) * pixelSize; want == 0 || len(arg.Pixels) != want {
		return 0, fmt.Errorf("an image of size %v does not have %d bytes", arg.Size, len(arg.Pixels))
	}
	made := image{size: size}
	flags := uint64(memReadOnly | memCopyHostPtr)
	if arg.Written {
		flags, made.result = memWriteOnly|memCopyHostPtr, arg.Pixels
	}
	format, pixels := &imageFormat{orderRGBA, channelType}, unsafe.Pointer(&arg.Pixels[0])
	var code status
	switch flat := len(arg.Size) == 2; {
	case t.version >= 120 && t.cl.CreateImage != nil:
		desc := imageDesc{kind: kind, size: size}
		switch arg.Layout {
		case target.LayoutArray:
			desc.size, desc.arrayLength = extent(arg.Size[:len(arg.Size)-1]), size[len(arg.Size)-1]
		case target.LayoutBuffer:
			made.buffer = t.cl.CreateBuffer(t.context, flags, uintptr(len(arg.Pixels)), pixels, &code)
			if code != success {
				return 0, code.of("clCreateBuffer")
			}
			desc.buffer, flags, pixels = made.buffer, flags&^memCopyHostPtr, nil
		}
		made.memory = t.cl.CreateImage(t.context, flags, format, &desc, pixels, &code)
	case arg.Layout != target.LayoutPlain || len(arg.Size) == 1:
		return 0, &target.Unsupported{Reason: "one-dimensional images and image arrays need OpenCL 1.2"}
	case flat:
		made.memory = t.cl.CreateImage2D(t.context, flags, format, size[0], size[1], 0, pixels, &code)
	default:
		made.memory = t.cl.CreateImage3D(t.context, flags, format, size[0], size[1], size[2], 0, 0, pixels, &code)
	}
	if code != success {
		return 0, errors.Join(code.of("clCreateImage"), t.release(made))
	}
	t.images = append(t.images, made)
	return made.memory, nil
}

// collectImages reads back the written images and releases them all. The reads
// block, since the pixels are Go's memory.
func (t *Target) collectImages() error {
	var errs []error
	for _, im := range t.images {
		if im.result != nil {
			var origin [3]uintptr
			code := t.cl.EnqueueReadImage(t.queue, im.memory, 1, &origin[0], &im.size[0], 0, 0,
				unsafe.Pointer(&im.result[0]), 0, nil, nil)
			errs = append(errs, code.of("clEnqueueReadImage"))
		}
		errs = append(errs, t.release(im))
	}
	for _, sampler := range t.samplers {
		errs = append(errs, t.cl.ReleaseSampler(sampler).of("clReleaseSampler"))
	}
	t.images, t.samplers = nil, nil
	return errors.Join(errs...)
}

func (t *Target) release(im image) (err error) {
	for _, memory := range []handle{im.memory, im.buffer} {
		if memory != 0 {
			err = errors.Join(err, t.cl.ReleaseMemObject(memory).of("clReleaseMemObject"))
		}
	}
	return err
}

// newSampler makes a target.Sampler that lives until the next Wait.
func (t *Target) newSampler() (handle, error) {
	var code status
	sampler := t.cl.CreateSampler(t.context, 0, addressClampToEdge, filterNearest, &code)
	if code == success {
		t.samplers = append(t.samplers, sampler)
	}
	return sampler, code.of("clCreateSampler")
}

// extent pads up to three sizes with ones.
func extent(sizes []int) [3]uintptr {
	padded := [3]uintptr{1, 1, 1}
	for i, n := range sizes {
		padded[i] = uintptr(n)
	}
	return padded
}
