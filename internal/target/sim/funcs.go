package sim

import "github.com/bitexact/bitexact/ptx"

// Funcs returns the module's entry points and functions, each once.
func (m *Module) Funcs() []*ptx.Func { return m.funcs }

// PointerSize returns the bytes in one of the module's addresses.
func (m *Module) PointerSize() int { return m.addressType().Bits() / 8 }
