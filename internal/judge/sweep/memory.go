package sweep

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/bitexact/bitexact/internal/target"
)

// front is the size of the guard before an array.
const front = target.Alignment

// pattern is what guards hold. It has neither 0x00 nor 0xff, the likeliest strays.
var pattern = sync.OnceValue(func() []byte {
	p := make([]byte, front+GroupSize*256*8) // a work-group's worth, at the most variants
	for i := range p {
		p[i] = byte(1 + (i*73+41)%253)
	}
	return p
})

// array is device memory between two guards. It keeps its buffer from test to test.
type array struct {
	buffer     target.Buffer
	size, back int
}

// reserve makes room for size bytes, and for a guard of back bytes after them.
func (a *array) reserve(on target.Target, size, back int) (err error) {
	a.back = back
	need := front + size + back
	if a.buffer != nil && len(a.buffer.Bytes()) >= need {
		return nil
	}
	if a.buffer != nil {
		err, a.buffer = a.buffer.Free(), nil
	}
	buffer, allocErr := on.Alloc(need)
	if allocErr == nil {
		a.buffer = buffer
	}
	return errors.Join(err, allocErr)
}

// resize sets the array's size, writes its guards, and returns its contents.
func (a *array) resize(size int) []byte {
	a.size = size
	copy(a.buffer.Bytes()[:front], pattern())
	copy(a.buffer.Bytes()[front+size:][:a.back], pattern())
	return a.bytes()
}

func (a *array) bytes() []byte { return a.buffer.Bytes()[front:][:a.size] }

func (a *array) pointer() target.Pointer {
	return target.Pointer{Buffer: a.buffer, Offset: front, Size: a.size}
}

func (a *array) upload() error   { return a.buffer.Upload(0, front+a.size+a.back) }
func (a *array) download() error { return a.buffer.Download(0, front+a.size+a.back) }

// damage says which guard has changed, if one has.
func (a *array) damage(name string) string {
	switch all := a.buffer.Bytes(); {
	case !bytes.Equal(all[front+a.size:][:a.back], pattern()[:a.back]):
		return fmt.Sprintf("wrote past the end of %s", name)
	case !bytes.Equal(all[:front], pattern()[:front]):
		return fmt.Sprintf("wrote before the start of %s", name)
	}
	return ""
}

// sized returns a slice of n elements with any contents, in the old one's memory if that has room.
func sized[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n)
	}
	return old[:n]
}

// count counts the flags that are set.
func count(flags []bool) int {
	return bytes.Count(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags)), []byte{1})
}
