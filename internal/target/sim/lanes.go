package sim

// These turn functions of one thread's values into computes.

func unary(f func(a uint64) uint64) compute {
	return func(d, a, _, _ []uint64) {
		for i, x := range a[:len(d)] {
			d[i] = f(x)
		}
	}
}

func binaryOp(f func(a, b uint64) uint64) compute {
	return func(d, a, b, _ []uint64) {
		a, b = a[:len(d)], b[:len(d)]
		for i := range d {
			d[i] = f(a[i], b[i])
		}
	}
}

func ternary(f func(a, b, c uint64) uint64) compute {
	return func(d, a, b, c []uint64) {
		a, b, c = a[:len(d)], b[:len(d)], c[:len(d)]
		for i := range d {
			d[i] = f(a[i], b[i], c[i])
		}
	}
}

// pairwise applies a function to each half of packed pairs, whose halves have the given width.
func pairwise(width int, f func(a, b, c uint64) uint64) func(a, b, c uint64) uint64 {
	low := mask(width)
	return func(a, b, c uint64) uint64 {
		return f(a&low, b&low, c&low)&low | f(a>>width, b>>width, c>>width)&low<<width
	}
}

func move(d, a, _, _ []uint64) { copy(d, a) }

func addIntegers(keep uint64) compute {
	return func(d, a, b, _ []uint64) {
		a, b = a[:len(d)], b[:len(d)]
		for i := range d {
			d[i] = (a[i] + b[i]) & keep
		}
	}
}

// mask has the low n bits set, for n from 0 to 64 and beyond.
func mask(n int) uint64 { return 1<<uint(n) - 1 }

// signed reads the low bits of x in two's complement.
func signed(x uint64, width int) int64 {
	shift := uint(64-width) & 63
	return int64(x<<shift) >> shift
}

func truth(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}
