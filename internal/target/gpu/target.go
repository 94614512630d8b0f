package gpu

import (
	"context"
	"errors"
	"fmt"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/native"
)

// The streams. Work on one overlaps with work on another, unless both use one buffer.
const (
	uploads = iota
	kernels
	downloads
	streamCount
)

// device is what the CUDA and HIP targets share: streams, buffers and launches.
// Its context is current on the thread that opened it, and on no other.
type device struct {
	api     *api
	id      int32
	info    target.Device
	streams [streamCount]handle
	params  native.Params
}

// driver is what tells the loading of CUDA's library from that of HIP's.
type driver struct {
	kind    string
	prefix  string // of its symbols, and the key of api's tags
	toolkit native.Toolkit
	files   []string
	// title and advice word the error if it is not installed.
	title, advice string
}

func (v driver) load() (*api, error) {
	library, err := v.toolkit.Load(v.files...)
	if err != nil {
		return nil, fmt.Errorf("no %s (%w); %s", v.title, err, v.advice)
	}
	a := &api{file: library.File(v.prefix + "Init")}
	return a, library.Bind(a, v.prefix)
}

// start loads and starts the driver, and counts its devices.
func (v driver) start() (*api, int, error) {
	a, err := v.load()
	if err != nil {
		return nil, 0, err
	}
	var count int32
	code := a.Init(0)
	if code == 0 {
		code = a.DeviceGetCount(&count)
	}
	switch {
	case setUp[code] != "":
		return nil, 0, a.check("starting the driver", code)
	case code != 0:
		return nil, 0, fmt.Errorf("no %s device (%s); this target needs a GPU and its driver", v.kind, a.name(code))
	case count == 0:
		return nil, 0, fmt.Errorf("no %s device; this target needs a GPU and its driver", v.kind)
	}
	return a, int(count), nil
}

// open finds a device by its number.
func (v driver) open(ordinal int) (*device, error) {
	a, count, err := v.start()
	if err != nil {
		return nil, err
	}
	if ordinal >= count {
		return nil, fmt.Errorf("there is no %s device %d; the last is %d", v.kind, ordinal, count-1)
	}
	d := &device{api: a}
	if err := a.check("finding the device", a.DeviceGet(&d.id, int32(ordinal))); err != nil {
		return nil, err
	}
	name := make([]byte, 256)
	if err := a.check("asking the device's name", a.DeviceGetName(&name[0], int32(len(name)), d.id)); err != nil {
		return nil, err
	}
	d.info = target.Device{Name: native.Text(name), AddressBits: 64, Accelerator: true}
	return d, nil
}

func (d *device) createStreams() error {
	for i := range d.streams {
		if err := d.api.check("creating a stream", d.api.StreamCreate(&d.streams[i], streamNonBlocking)); err != nil {
			return err
		}
	}
	return nil
}

// Device describes the device.
func (d *device) Device() target.Device { return d.info }

// Wait returns once every stream is empty. A driver cannot stop a kernel, so a
// deadline is for the parent process to keep.
func (d *device) Wait(context.Context) error { return d.drain() }

func (d *device) drain() error {
	for _, stream := range d.streams {
		if code := d.api.StreamSynchronize(stream); setUp[code] != "" {
			return d.api.check("waiting for the device", code)
		} else if code != 0 {
			return &target.Fault{Message: d.api.name(code), Fatal: true}
		}
	}
	return nil
}

// Close destroys the streams.
func (d *device) Close() error {
	errs := []error{d.drain()}
	for _, stream := range d.streams {
		errs = append(errs, d.api.check("destroying a stream", d.api.StreamDestroy(stream)))
	}
	return errors.Join(errs...)
}
