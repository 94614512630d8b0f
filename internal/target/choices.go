package target

import "iter"

// Choices is what an interpreter had to choose in one launch, where hardware may choose otherwise.
// A result that rests on such a choice is no pass.
type Choices struct {
	// Arbitrary means that a launch with Reversed set may give other results, as where threads met at atomic accesses.
	Arbitrary bool
	// Undefined lists the parts of the buffers that were left with undefined bits.
	Undefined []UndefinedBytes
}

// UndefinedBytes is a range of a buffer to which a kernel stored undefined values.
type UndefinedBytes struct {
	// Arg is the buffer's index in Launch.Args. From and To count bytes from its Pointer, and To is past the last.
	Arg, From, To int
	// Cause says where the value of one of the bytes came from, with the line and the thread.
	Cause func(offset int) string
}

// Elements yields each element of a size that the range touches, with the offset of its first undefined byte.
func (u UndefinedBytes) Elements(size int) iter.Seq2[int, int] {
	return func(yield func(element, offset int) bool) {
		for i := u.From / size; i*size < u.To && yield(i, max(i*size, u.From)); i++ {
		}
	}
}
