package sim

import (
	"encoding/binary"
	"slices"

	"github.com/bitexact/bitexact/ptx"
)

// The map of addresses. Each space but the global one has small addresses of its
// own, and a window of generic ones, so an address used in the wrong space faults.
const (
	windowSize   uint64 = 1 << 24
	codeBase            = 5 * windowSize
	variableBase        = 6 * windowSize
	bufferBase          = 1 << 28
	// wideBase moves buffers beyond 32 bits where addresses have 64.
	wideBase = 0x7a << 40
	// gap is the least room around a variable, and the most that one is aligned to.
	gap = 1 << 10
	// bufferGap is the same for a launch's buffers.
	bufferGap = 1 << 22
	// junk fills the registers and the memory that nothing has written yet.
	junk = 0xa5c3_96e1_5ab4_d2c7
)

// generic is the space of an instruction that names none.
const generic ptx.Space = ""

var windowed = [...]ptx.Space{1: ptx.Shared, ptx.Local, ptx.Const, ptx.Param}

// window is what turns an address in a space into a generic one.
func window(space ptx.Space) uint64 {
	return uint64(max(slices.Index(windowed[:], space), 0)) * windowSize
}

// spaceOf returns the space that a generic address lies in.
func spaceOf(address uint64) ptx.Space {
	if i := address / windowSize; i > 0 && i < uint64(len(windowed)) {
		return windowed[i]
	}
	return ptx.Global
}

// region is a variable or a buffer.
type region struct {
	name string
	base uint64
	data []byte
	// space is set in a region that find returns.
	space ptx.Space
	// number is that of a global or a shared region in the launch under way.
	number int
	// param is one more than the index in kernel.params of the parameter that passes a buffer.
	param int
}

// next returns the address of the next region in a space that starts at base.
func next(regions []region, base uint64) uint64 {
	room := uint64(gap)
	if base >= bufferBase {
		room = bufferGap
	}
	if n := len(regions); n > 0 && regions[n-1].base >= base {
		return (regions[n-1].base+uint64(len(regions[n-1].data)))/room*room + 2*room
	}
	return base
}

// add appends a region to those of a space that starts at base, and returns its address.
func add(regions *[]region, base uint64, name string, data []byte) uint64 {
	base = next(*regions, base)
	*regions = append(*regions, region{name: name, base: base, data: data})
	return base
}

// find returns the region that holds an access, with its base as the instruction's space has it.
func (m *Machine) find(space ptx.Space, address uint64, size int, writes bool, lane int32) (region, error) {
	verb := "read"
	if writes {
		verb = "write"
	}
	if address%uint64(size) != 0 {
		return region{}, m.fault(lane, false, "misaligned %s of %d bytes at %#x", verb, size, address)
	}
	var offset uint64
	if space == generic {
		space = spaceOf(address)
		offset = window(space)
	}
	if writes && (space == ptx.Const || space == ptx.Param) {
		return region{}, m.fault(lane, false, "write to the %s space", space)
	}
	var regions []region
	switch space {
	case ptx.Global:
		regions = m.globals
	case ptx.Const:
		regions = m.module.consts
	case ptx.Shared:
		regions = m.shared
	case ptx.Param:
		regions = []region{{name: "the parameters", base: gap, data: m.params}}
	case ptx.Local:
		regions = []region{{name: "the thread's local memory", base: gap, data: m.threads[lane].stack}}
	}
	var nearest region
	distance := uint64(bufferGap)
	for _, r := range regions {
		r.base, r.space = r.base+offset, space
		at := address - r.base
		if at < uint64(len(r.data)) && size <= len(r.data)-int(at) {
			return r, nil
		}
		if d := min(-at, at+uint64(size)-uint64(len(r.data))); d < distance {
			nearest, distance = r, d
		}
	}
	switch at := int64(address - nearest.base); {
	case nearest.name == "":
		return region{}, m.fault(lane, false, "out-of-bounds %s at the %s address %#x", verb, space, address)
	case at < 0:
		return region{}, m.fault(lane, true, "out-of-bounds %s before the start of %s, at byte %d", verb, nearest.name,
			at)
	default:
		return region{}, m.fault(lane, true, "out-of-bounds %s past the end of %s, at byte %d of %d", verb,
			nearest.name, at, len(nearest.data))
	}
}

func load(data []byte, size int) uint64 {
	switch size {
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	case 8:
		return binary.LittleEndian.Uint64(data)
	case 2:
		return uint64(binary.LittleEndian.Uint16(data))
	}
	return uint64(data[0])
}

func store(data []byte, size int, value uint64) {
	switch size {
	case 4:
		binary.LittleEndian.PutUint32(data, uint32(value))
	case 8:
		binary.LittleEndian.PutUint64(data, value)
	case 2:
		binary.LittleEndian.PutUint16(data, uint16(value))
	default:
		data[0] = byte(value)
	}
}

// fillJunk fills memory with junk.
func fillJunk(data []byte) {
	for i := range data {
		data[i] = byte(uint64(junk) >> (i % 8 * 8))
	}
}

func storeAll(data []byte, size int, row []uint64) {
	switch size {
	case 1:
		for i, value := range row {
			data[i] = byte(value)
		}
	case 4:
		for i, value := range row {
			binary.LittleEndian.PutUint32(data[4*i:], uint32(value))
		}
	default:
		for i, value := range row {
			store(data[i*size:], size, value)
		}
	}
}
