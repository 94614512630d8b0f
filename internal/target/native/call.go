package native

// This file calls a C function on many inputs for each crossing into C.

import (
	"runtime"
	"slices"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/bitexact/bitexact/internal/num"
)

// The registers in which both amd64 and arm64 pass arguments, as far as an op needs them.
const (
	IntegerRegisters = 6
	FloatRegisters   = 4
)

// batchSize is how many calls one crossing makes. Their registers stay in the processor's cache, and since this is
// no power of two, in different sets of it.
const batchSize = 2040

// column is what one register holds in each call.
type column [batchSize]uint64

// batch is the argument of callEach, which for each call loads every register, and stores both that may hold a result.
type batch struct {
	function, count            uintptr
	integers                   [IntegerRegisters]column
	floats                     [FloatRegisters]column
	integerResult, floatResult column
}

// function is one of a library's, whose signature fits the registers.
type function struct {
	Signature
	address uintptr
	batch   *batch
	// halvesAsFloats means that it passes floats of 16 bits as _Float16 or __bf16, and not as their bits.
	halvesAsFloats bool
}

// call calls the function on the first n elements of some arrays.
func (f *function) call(results, operands [][]byte, n int) {
	if f.Samples != nil {
		f.halvesAsFloats = true
		f.halvesAsFloats = !slices.ContainsFunc(f.Samples, f.misses)
		f.Samples = nil
	}
	if n > 0 && f.isOnFloats() {
		purego.SyscallN(callOnFloats, f.address, uintptr(unsafe.Pointer(&results[0][0])),
			uintptr(unsafe.Pointer(&operands[0][0])), uintptr(n))
		return
	}
	for from := 0; from < n; from += batchSize {
		f.callBatch(results, operands, from, min(batchSize, n-from))
	}
}

// isOnFloats reports whether a function takes one float and returns one. Such a function is swept over all floats, and
// may cost less than copying its operand and result through a batch would.
func (s Signature) isOnFloats() bool {
	one := []num.Type{num.Float}
	return slices.Equal(s.Operands, one) && slices.Equal(s.Results, one) &&
		s.Returned != nil && *s.Returned == num.Float
}

// misses reports whether the function's result on a sample is far from the right one.
func (f *function) misses(s Sample) bool {
	var results, operands [][]byte
	for i := range s.Operands {
		operands = append(operands, num.Bytes(s.Operands[i:i+1]))
	}
	for range f.Results {
		results = append(results, make([]byte, 8))
	}
	// A function that passes bits finds its pointers in later registers, and leaves the float result as it was.
	scratch := make([]byte, 8)
	for i := range f.batch.integers {
		f.batch.integers[i][0] = uint64(uintptr(unsafe.Pointer(&scratch[0])))
	}
	f.batch.floats[0][0] = 0
	f.callBatch(results, operands, 0, 1)
	runtime.KeepAlive(scratch)
	t, got := f.Results[0], f.Results[0].Load(results[0], 0)
	return got != s.Result && !(t.IsFloat() && t.Steps(got, s.Result) <= 4)
}

func (f *function) inFloatRegister(t num.Type) bool {
	return t == num.Float || t == num.Double || t == num.TF32 || f.halvesAsFloats && t.IsFloat() && t.Size() == 2
}

func (f *function) callBatch(results, operands [][]byte, from, n int) {
	b := f.batch
	integers, floats := b.integers[:], b.floats[:]
	for i, t := range f.Operands {
		free := &integers
		if f.inFloatRegister(t) {
			free = &floats
		}
		widen((*free)[0][:n], operands[i][from*t.Size():], t)
		*free = (*free)[1:]
	}
	for i, t := range f.Results {
		if i > 0 || f.Returned == nil {
			for k := range n {
				integers[0][k] = uint64(uintptr(unsafe.Pointer(&results[i][(from+k)*t.Size()])))
			}
			integers = integers[1:]
		}
	}
	b.function, b.count = f.address, uintptr(n)
	purego.SyscallN(callEach, uintptr(unsafe.Pointer(b)))
	if t := f.Results[0]; f.Returned != nil {
		returned := &b.integerResult
		if f.inFloatRegister(t) {
			returned = &b.floatResult
		}
		narrow(results[0][from*t.Size():], returned[:n], t, f.Returned.Size())
	}
}

// widen puts an array's elements into registers. A narrow integer is extended, which Clang's callees rely on.
func widen(registers []uint64, array []byte, t num.Type) {
	if t.Size() == 4 && !t.Signed() || t == num.Float {
		for i, x := range unsafe.Slice((*uint32)(unsafe.Pointer(&array[0])), len(registers)) {
			registers[i] = uint64(x)
		}
		return
	}
	for i := range registers {
		registers[i] = t.Load(array, i)
		if !t.IsFloat() {
			registers[i] = t.Extend(registers[i])
		}
	}
}

// narrow stores the low bytes of each register as an array's elements. The other bytes of a result are undefined.
func narrow(array []byte, registers []uint64, t num.Type, bytes int) {
	mask := ^uint64(0) >> (64 - 8*bytes)
	if t.Size() == 4 {
		words := unsafe.Slice((*uint32)(unsafe.Pointer(&array[0])), len(registers))
		for i, x := range registers {
			words[i] = uint32(x & mask)
		}
		return
	}
	for i, x := range registers {
		t.Store(array, i, x&mask)
	}
}
