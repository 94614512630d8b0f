package sweep

import "testing"

// Shrink makes blocks as small as can be for the rest of a test, and lets digests start after the first.
func Shrink(t *testing.T) {
	old := sizes
	t.Cleanup(func() { sizes = old })
	sizes.block, sizes.chunk, sizes.uploaded, sizes.readBack = 1, 48<<10, 1, 1
}

// ReadBack sets how many inputs have every result read back, after Shrink.
func ReadBack(inputs uint64) { sizes.readBack = inputs }
