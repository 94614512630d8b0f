package gen

// This file prints loads, stores and the passing of arguments in PTX.

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// ptxPlace is an address, and the suffixes of an access to it.
type ptxPlace struct {
	base     ptx.Operand
	offset   int
	suffixes []ptx.Suffix
	// byLane means that a vector there is only aligned as its scalars are, and has no padding.
	byLane bool
}

// accessTo returns the suffixes for memory with a type's qualifiers.
func accessTo(t Type) []ptx.Suffix {
	switch space := t.Space.InPTX(); {
	case t.Volatile && t.Space != Private:
		return []ptx.Suffix{ptx.Volatile, space}
	case t.Space == Constant || t.Space == Global && t.Const && t.Restrict:
		return []ptx.Suffix{space, ptx.Modifier("nc")}
	default:
		return []ptx.Suffix{space}
	}
}

// bits returns the integer type that has a value's bits.
func (p *ptxPrinter) bits(t Type) num.Type {
	switch {
	case t.Pointer:
		return p.address
	case t.isInteger():
		return t.Scalar
	}
	return num.IntegerOf(8*t.Bytes(), false)
}

// memory returns the type that one register of a value is loaded and stored as.
func (p *ptxPrinter) memory(t Type) ptx.Type {
	switch {
	case t.Pointer:
		return lower.Type(p.address)
	case t.Packed:
		return lower.Bits(p.bits(t))
	}
	return lower.Memory(t.Scalar)
}

// indexing is base + index*size.
type indexing struct {
	base, index ptx.Operand
	size        int
}

// place returns where an Element or a Var is.
func (p *ptxPrinter) place(of Expr) ptxPlace {
	e, ok := of.(Element)
	if !ok {
		return p.places[of.(*Var)]
	}
	t := e.Array.typ()
	at := ptxPlace{offset: e.Offset * t.Bytes(), suffixes: accessTo(t), byLane: e.As.Lanes > 1}
	index, size := p.value(e.Index), e.step()*t.Bytes()
	n, constant := index.(ptx.Int)
	if array, ok := e.Array.(*Var); ok && constant && !array.Type.Pointer {
		at.base = p.places[array].base
	} else {
		at.base = p.value(e.Array)
	}
	if constant {
		at.offset += int(n) * size
		return at
	}
	key, part := indexing{at.base, index, size}, ptx.Wide
	if p.address == e.Index.typ().Scalar.Unsigned() {
		part = ptx.Lo
	}
	if p.known[key] == nil {
		p.known[key] = p.Op(ptx.Mad, part, lower.Type(e.Index.typ().Scalar))(index, ptx.Int(size), at.base)
	}
	at.base = p.known[key]
	return at
}

func (p *ptxPrinter) addressOf(at ptxPlace) ptx.Operand {
	_, named := at.base.(ptx.Symbol)
	switch {
	case named && at.offset == 0:
		return lower.Move(p.Builder, p.address, at.base)
	case named:
		return lower.Move(p.Builder, p.address, ptx.Offset{Base: at.base, Bytes: int64(at.offset)})
	case at.offset == 0:
		return at.base
	}
	return p.Op(ptx.Add, lower.Type(p.address))(at.base, ptx.Int(at.offset))
}

// pieces passes on the suffixes, the address and the registers of each access to a value. They are the widest that PTX
// has.
func (p *ptxPrinter) pieces(at ptxPlace, t Type, value ptx.Operand, access func([]ptx.Suffix, ptx.Address,
	ptx.Operand)) {
	registers, isVector := value.(ptx.Vector)
	if !isVector {
		registers = ptx.Vector{value}
	}
	size := t.Scalar.Size()
	n := min(len(registers), 4, 16/size)
	if at.byLane || n == 3 {
		n, registers = 1, registers[:min(len(registers), max(t.Lanes, 1))]
	}
	suffixes := slices.Concat(at.suffixes, []ptx.Suffix{map[int]ptx.Modifier{2: ptx.V2, 4: ptx.V4}[n], p.memory(t)})
	for i := 0; i < len(registers); i += n {
		piece := registers[i]
		if n > 1 {
			piece = registers[i : i+n]
		}
		access(suffixes, ptx.At(at.base, int64(at.offset+i*size)), piece)
	}
}

// load returns a register, or a ptx.Vector of them. They have the type into, to which a load may extend an integer.
func (p *ptxPrinter) load(at ptxPlace, t, into Type) ptx.Operand {
	var value ptx.Operand = p.Reg(p.memory(into))
	if t.Lanes > 1 && !t.Packed && !t.Pointer {
		registers := ptx.Vector{value}
		for len(registers) < t.Stored() {
			registers = append(registers, p.Reg(p.memory(t)))
		}
		value = registers
	}
	p.pieces(at, t, value, func(suffixes []ptx.Suffix, from ptx.Address, piece ptx.Operand) {
		p.Do(ptx.Ld, suffixes...)(piece, from)
	})
	return value
}

func (p *ptxPrinter) store(at ptxPlace, t Type, value ptx.Operand) {
	p.pieces(at, t, value, func(suffixes []ptx.Suffix, to ptx.Address, piece ptx.Operand) {
		p.Do(ptx.St, suffixes...)(to, piece)
	})
}

// passing returns what carries a value of a type to or from a function, and the type that it has there: a register or
// a .param variable, as the function declares its own.
func (p *ptxPrinter) passing(slot Slot, t Type) (ptxPlace, Type) {
	v := slot.Var
	if v.Dims == nil && t.Lanes != 3 {
		t = Of(num.IntegerOf(v.Type.Bits(), p.bits(t).Signed()))
	}
	if v.Space == ptx.RegSpace {
		return ptxPlace{base: p.Reg(p.memory(t))}, t
	}
	name := fmt.Sprint("call_", len(p.Func().Body.Stmts))
	base := p.Declare(ptx.Var{Space: ptx.Param, Align: v.Align, Type: v.Type, Dims: v.Dims, Name: name})
	return ptxPlace{base: base, suffixes: []ptx.Suffix{ptx.Param}, byLane: true}, t
}

func (p *ptxPrinter) external(c External) ptx.Operand {
	var args ptx.List
	for j, arg := range c.Args {
		to, t := p.passing(c.Params[j], arg.typ())
		value := p.resize(t, arg.typ(), p.value(arg))
		if to.suffixes == nil {
			p.Do(ptx.Mov, lower.Bits(p.bits(t)))(to.base, value)
		} else {
			p.store(to, t, value)
		}
		args = append(args, to.base)
	}
	if c.Return == nil {
		p.Do(ptx.Call)(ptx.Symbol(c.Name), args)
		return nil
	}
	from, t := p.passing(*c.Return, c.Result)
	p.Do(ptx.Call)(ptx.List{from.base}, ptx.Symbol(c.Name), args)
	value := from.base
	if from.suffixes != nil {
		value = p.load(from, t, t)
	}
	return p.resize(c.Result, t, value)
}
