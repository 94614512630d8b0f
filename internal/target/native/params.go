package native

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/bitexact/bitexact/internal/target"
)

// PointerSize is the size of an address among the parameters.
const PointerSize = 8

// valueAlignment suits any parameter, up to a vector of sixteen doubles.
const valueAlignment = 128

// Params holds a launch's arguments as CUDA and HIP take them: an array with a
// pointer to each value. It reuses its memory from launch to launch.
type Params struct {
	// Shared is the launch's dynamic shared memory, in bytes.
	Shared int

	values   []byte
	pointers []unsafe.Pointer
}

// Set replaces the arguments, which entry.Check has passed. The function gives a pointer's address on the device.
func (p *Params) Set(args []target.Arg, address func(target.Pointer) (uint64, error)) error {
	room := valueAlignment
	for _, arg := range args {
		value, _ := arg.(target.Value)
		room += len(value) + valueAlignment
	}
	if len(p.values) < room {
		p.values = make([]byte, room)
	}
	p.Shared, p.pointers = 0, p.pointers[:0]
	free := p.values
	add := func(value []byte) {
		free = Align(free, valueAlignment)
		p.pointers = append(p.pointers, unsafe.Pointer(&free[0]))
		free = free[copy(free, value):]
	}
	for i, arg := range args {
		switch arg := arg.(type) {
		case target.Value:
			add(arg)
		case target.LocalMemory:
			p.Shared += int(arg)
		case target.Pointer:
			at, err := address(arg)
			if err != nil {
				return fmt.Errorf("argument %d: %w", i+1, err)
			}
			var value [PointerSize]byte
			binary.LittleEndian.PutUint64(value[:], at)
			add(value[:])
		}
	}
	return nil
}

// Array is the C array of pointers. It is valid until the next Set.
func (p *Params) Array() *unsafe.Pointer { return unsafe.SliceData(p.pointers) }

// Align drops the bytes before the first address that is a multiple of a power of two.
func Align(memory []byte, alignment uintptr) []byte {
	return memory[-uintptr(unsafe.Pointer(&memory[0]))&(alignment-1):]
}

// Grid returns a launch's number of groups and their size, in three dimensions.
func Grid(l target.Launch) (groups, size [3]uint32) {
	groups, size = [3]uint32{1, 1, 1}, [3]uint32{1, 1, 1}
	for i, n := range l.Local {
		groups[i], size[i] = uint32(l.Global[i]/n), uint32(n)
	}
	return groups, size
}
