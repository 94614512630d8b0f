//go:build !amd64

package sim

// vectorLanes leaves every lane to Go, so the functions below are never called.
func vectorLanes([]uint64) int { return 0 }

var (
	multiplyAddWordsVector func(d, a, b, c *uint64, n int, keep uint64)
	compareVector          func(d, a, b *uint64, n int, sign, holds uint64)
	countVector            func(row *uint64, n int, first, step uint64)
	countsVector           func(row *uint64, n int, first, step uint64) bool
	loadWordsVector        func(row *uint64, data *byte, n int, sign, keep uint64)
)
