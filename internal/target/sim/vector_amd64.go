package sim

import "golang.org/x/sys/cpu"

// vectorLanes returns how many of a row's first lanes the functions below take. They
// do in AVX2 what every kernel does to find its elements; Go does the lanes left over.
func vectorLanes(row []uint64) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return len(row) &^ 3
}

//go:noescape
func multiplyAddWordsVector(d, a, b, c *uint64, n int, keep uint64)

//go:noescape
func compareVector(d, a, b *uint64, n int, sign, holds uint64)

//go:noescape
func countVector(row *uint64, n int, first, step uint64)

//go:noescape
func countsVector(row *uint64, n int, first, step uint64) bool

//go:noescape
func loadWordsVector(row *uint64, data *byte, n int, sign, keep uint64)
