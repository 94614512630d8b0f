//go:build !amd64

package fast

func (Conversion) vectorized() func(dst []byte, open []bool, src []byte) int { return nil }

func flipVectors(_, _ []byte, _, _ uint64) int { return 0 }

func (Rounded) vectors(_, _ []uint32) int { return 0 }
