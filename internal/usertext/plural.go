package usertext

import "fmt"

// Plural writes a count with its noun, such as "1 kernel" or "2 kernels".
func Plural[N int | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
