package num

import (
	"encoding/binary"
	"unsafe"
)

// Load reads element i of a little-endian array.
func (t Type) Load(array []byte, i int) uint64 {
	switch t.Size() {
	case 1:
		return uint64(array[i])
	case 2:
		return uint64(binary.LittleEndian.Uint16(array[2*i:]))
	case 4:
		return uint64(binary.LittleEndian.Uint32(array[4*i:]))
	}
	return binary.LittleEndian.Uint64(array[8*i:])
}

// Store writes element i of a little-endian array.
func (t Type) Store(array []byte, i int, bits uint64) {
	switch t.Size() {
	case 1:
		array[i] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(array[2*i:], uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(array[4*i:], uint32(bits))
	default:
		binary.LittleEndian.PutUint64(array[8*i:], bits)
	}
}

// Integer is a Go type that holds one of the integer types.
type Integer interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64
}

// View presents aligned memory as a slice of T, without copying it. Hosts are
// little-endian, as devices are.
func View[T Integer | float32 | float64](array []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(array))), len(array)/int(unsafe.Sizeof(T(0))))
}

// Bytes is the inverse of View.
func Bytes[T Integer | bool](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

// StoreAll writes values to the start of an array of t.
func (t Type) StoreAll(array []byte, values []uint64) {
	switch t.Size() {
	case 1:
		convert(array, values)
		t.Trim(array[:len(values)])
	case 2:
		convert(View[uint16](array), values)
	case 4:
		convert(View[uint32](array), values)
	default:
		copy(View[uint64](array), values)
	}
}

// Trim clears the bits that a type narrower than a byte leaves over in an array.
func (t Type) Trim(array []byte) {
	for i := 0; t.mask < 0xff && i < len(array); i++ {
		array[i] &= byte(t.mask)
	}
}

// LoadAll fills values from the start of an array of t.
func (t Type) LoadAll(values []uint64, array []byte) {
	array = array[:len(values)*t.Size()]
	switch t.Size() {
	case 1:
		convert(values, array)
	case 2:
		convert(values, View[uint16](array))
	case 4:
		convert(values, View[uint32](array))
	default:
		copy(values, View[uint64](array))
	}
}

func convert[D, S Integer](dst []D, src []S) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = D(v)
	}
}
