//go:build !amd64

package fast

func (Conversion) vectorized() (convert func(dst, src *byte, n int), unit int) { return nil, 0 }
