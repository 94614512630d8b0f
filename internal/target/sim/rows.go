package sim

// The loops over a row of lanes that have a vector form.

import "encoding/binary"

// multiplyAddWords is for unsigned factors of up to 32 bits.
func multiplyAddWords(keep uint64) compute {
	return func(d, a, b, c []uint64) {
		a, b, c = a[:len(d)], b[:len(d)], c[:len(d)]
		n := vectorLanes(d)
		if n > 0 {
			multiplyAddWordsVector(&d[0], &a[0], &b[0], &c[0], n, keep)
		}
		for i := n; i < len(d); i++ {
			d[i] = (uint64(uint32(a[i]))*uint64(uint32(b[i])) + c[i]) & keep
		}
	}
}

// compareIntegers gives bit 0 of holds where a is less than b, bit 1 where equal, and bit 2 where greater.
func compareIntegers(sign, holds uint64) compute {
	return func(d, a, b, _ []uint64) {
		a, b = a[:len(d)], b[:len(d)]
		n := vectorLanes(d)
		if n > 0 {
			compareVector(&d[0], &a[0], &b[0], n, sign, holds)
		}
		for i := n; i < len(d); i++ {
			x, y := a[i]^sign, b[i]^sign
			d[i] = holds >> ((truth(x >= y) + truth(x > y)) & 3) & 1
		}
	}
}

// count sets the lanes to first, first+step, and so on.
func count(row []uint64, first, step uint64) {
	n := vectorLanes(row)
	if n > 0 {
		countVector(&row[0], n, first, step)
	}
	for i := n; i < len(row); i++ {
		row[i] = first + uint64(i)*step
	}
}

func fill(row []uint64, value uint64) { count(row, value, 0) }

// counts reports whether each lane is step more than the one before.
func counts(row []uint64, step uint64) bool {
	n, stray := vectorLanes(row), uint64(0)
	for i := n; i < len(row); i++ {
		stray |= row[i] ^ (row[0] + uint64(i)*step)
	}
	return stray == 0 && (n == 0 || countsVector(&row[0], n, row[0], step))
}

// loadWords reads a 32-bit word for each lane, and extends it as its kind says.
func loadWords(row []uint64, data []byte, kind integer, keep uint64) {
	data = data[:4*len(row)]
	n := vectorLanes(row)
	if n > 0 {
		loadWordsVector(&row[0], &data[0], n, kind.sign, keep)
	}
	for i := n; i < len(row); i++ {
		row[i] = kind.wide(uint64(binary.LittleEndian.Uint32(data[4*i:]))) & keep
	}
}
