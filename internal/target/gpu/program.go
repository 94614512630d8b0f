package gpu

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/entry"
	"github.com/bitexact/bitexact/internal/target/native"
)

// program is a loaded module.
type program struct {
	entry.Table
	device    *device
	module    handle
	functions map[string]handle
}

func (p *program) Entries() []string { return slices.Sorted(maps.Keys(p.Table)) }

func (p *program) Launch(_ context.Context, l target.Launch) error {
	d := p.device
	function, loaded := p.functions[l.Entry]
	if !loaded {
		// A driver that loads lazily compiles the entry only now.
		if code := d.api.ModuleGetFunction(&function, p.module, l.Entry); code != 0 {
			return d.api.refusal(code, "in entry "+l.Entry)
		}
		p.functions[l.Entry] = function
	}
	if err := entry.Check(l.Entry, p.Table[l.Entry], l.Args, native.PointerSize); err != nil {
		return err
	}
	var uses []*buffer
	err := d.params.Set(l.Args, func(pointer target.Pointer) (uint64, error) {
		b, ok := pointer.Buffer.(*buffer)
		if !ok {
			return 0, errors.New("the buffer is not this device's")
		}
		if !slices.Contains(uses, b) {
			uses = append(uses, b)
		}
		return b.address + uint64(pointer.Offset), native.CheckRange(b.host, pointer.Offset, pointer.Size)
	})
	if err != nil {
		return err
	}
	groups, size := native.Grid(l)
	return d.queue(kernels, "launching "+l.Entry, uses, func(stream handle) result {
		return d.api.LaunchKernel(function, groups[0], groups[1], groups[2], size[0], size[1], size[2],
			uint32(d.params.Shared), stream, d.params.Array(), nil)
	})
}

func (p *program) Close() error {
	a := p.device.api
	return errors.Join(p.device.drain(), a.check("unloading a module", a.ModuleUnload(p.module)))
}
