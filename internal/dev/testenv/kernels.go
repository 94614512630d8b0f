package testenv

import (
	"encoding/binary"
	"testing"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Build builds a source for the length of the test.
func Build(t testing.TB, on target.Target, d dialect.Dialect, text string) target.Program {
	t.Helper()
	program, err := on.Build(t.Context(), target.Source{Name: "kernels" + d.Suffix(), Dialect: d, Text: []byte(text)})
	Must(t, err)
	t.Cleanup(func() { Must(t, program.Close()) })
	return program
}

// Words uploads 32-bit words to a place inside a new buffer, which lasts as long as the test.
func Words(t testing.TB, on target.Target, words ...uint32) target.Pointer {
	t.Helper()
	buffer, err := on.Alloc(target.Alignment + 4*len(words))
	Must(t, err)
	t.Cleanup(func() { Must(t, buffer.Free()) })
	p := target.Pointer{Buffer: buffer, Offset: target.Alignment, Size: 4 * len(words)}
	copy(buffer.Bytes()[p.Offset:], Value(words...))
	Must(t, buffer.Upload(p.Offset, p.Size))
	return p
}

// Value returns an argument made of 32-bit words.
func Value(words ...uint32) target.Value {
	var value target.Value
	for _, word := range words {
		value = binary.LittleEndian.AppendUint32(value, word)
	}
	return value
}

// Read downloads the words that a pointer covers.
func Read(t testing.TB, on target.Target, p target.Pointer) []uint32 {
	t.Helper()
	Must(t, p.Buffer.Download(p.Offset, p.Size))
	Must(t, on.Wait(t.Context()))
	words := make([]uint32, p.Size/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(p.Buffer.Bytes()[p.Offset+4*i:])
	}
	return words
}

// Line returns a one-dimensional launch.
func Line(entry string, global, local int, args ...target.Arg) target.Launch {
	return target.Launch{Entry: entry, Global: []int{global}, Local: []int{local}, Args: args}
}
