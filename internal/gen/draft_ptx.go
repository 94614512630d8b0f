package gen

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// Module returns a group's PTX module. It calls declare, if that is not nil, when it makes it.
func (s *Draft) Module(group string, addressBits int, declare func(*ptx.Module)) *ptx.Module {
	name := File(dialect.PTX, group)
	if s.modules[name] == nil {
		s.modules[name] = &ptx.Module{Version: ptx.Version{Major: 6}, Target: []string{"sm_53"}, AddressSize: addressBits}
		if declare != nil {
			declare(s.modules[name])
		}
	}
	return s.modules[name]
}

// Entry builds a PTX kernel at its module's address size.
type Entry struct {
	*ptx.Builder
	// Address is the type of a pointer.
	Address ptx.Type
}

// NewEntry adds a kernel to a module.
func NewEntry(m *ptx.Module, name string) Entry {
	return Entry{m.NewEntry(name), lower.Type(num.IntegerOf(m.AddressSize, false))}
}

// Scalar adds a parameter and loads it.
func (e Entry) Scalar(t ptx.Type, name string) ptx.Reg {
	return e.Op(ptx.Ld, ptx.Param, t)(ptx.At(e.Param(t, name), 0))
}

// Pointer adds a pointer parameter, and returns its address in the global space.
func (e Entry) Pointer(name string) ptx.Reg {
	return e.Op(ptx.Cvta, ptx.To, ptx.Global, e.Address)(e.Scalar(e.Address, name))
}

// ThreadIndex returns the thread's place in a one-dimensional launch.
func (e Entry) ThreadIndex() ptx.Reg {
	read := e.Op(ptx.Mov, ptx.U32)
	return e.Op(ptx.Mad, ptx.Lo, ptx.U32)(read(ptx.CtaidX), read(ptx.NtidX), read(ptx.TidX))
}

// Index returns base + index*size, for a signed 32-bit index.
func (e Entry) Index(base, index ptx.Operand, size int) ptx.Reg {
	part := ptx.Wide
	if e.Address == ptx.U32 {
		part = ptx.Lo
	}
	return e.Op(ptx.Mad, part, ptx.S32)(index, ptx.Int(size), base)
}

// Barrier waits for the whole block.
func (e Entry) Barrier() { e.Do(ptx.Bar, ptx.Sync)(ptx.Int(0)) }

// AddPTX gives a kernel a form in PTX, and returns its builder.
func (s *Draft) AddPTX(test manifest.Test, k *manifest.Kernel, group string) Entry {
	k.Files = append(k.Files, File(dialect.PTX, group))
	return NewEntry(s.Module(group, 64, nil), test.EntryName(*k))
}
