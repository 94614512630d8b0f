package target

// Choices is what an interpreter had to choose in one launch, where hardware may choose otherwise.
// A result that rests on such a choice is no pass.
type Choices struct {
	// Arbitrary means that a launch with Reversed set may give other results, as where threads met at atomic accesses.
	Arbitrary bool
	// Undefined lists the bytes of the buffers that were left with undefined bits, in order of argument and offset.
	Undefined []UndefinedByte
}

// UndefinedByte is a byte of a buffer to which a kernel stored an undefined value.
type UndefinedByte struct {
	// Arg is the buffer's index in Launch.Args, and Offset counts from its Pointer.
	Arg, Offset int
	// Cause says where the value came from, with the line and the thread.
	Cause func() string
}
