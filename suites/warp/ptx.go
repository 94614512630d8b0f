package warp

import (
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// operands are those of one call in PTX. The width is the warp's size, if the function has none.
type operands struct {
	t                    num.Type
	x, b, c, width, mask ptx.Operand
}

// A lowering makes a call, and returns the words of its result.
type lowering func(*ptx.Builder, operands) []ptx.Reg

// ptxVersions holds the first version of PTX with each architecture's instructions. activemask came with 6.2.
var ptxVersions = map[ext.Name]ptx.Version{"sm_53": {Major: 6, Minor: 2}, ext.SM70: {Major: 6, Minor: 2}, ext.SM80: {Major: 7}, ext.SM100a: {Major: 8, Minor: 6}}

// ptxKernel is a kernel that is being written in PTX.
type ptxKernel struct {
	kernel
	gen.Entry
	operands
	out ptx.Reg
}

func (k kernel) writePTX(suite *gen.Draft) {
	arch := ext.Name("sm_53")
	for _, name := range k.requires(dialect.PTX) {
		if isArchitecture(name) {
			arch = name
		}
	}
	module := suite.Module(k.file(dialect.PTX), 64, func(m *ptx.Module) { m.Version, m.Target = ptxVersions[arch], []string{string(arch)} })
	e := gen.NewEntry(module, k.entry())
	p := &ptxKernel{kernel: k, Entry: e}
	i, group := e.ThreadIndex(), e.Op(ptx.Mov, ptx.U32)(ptx.CtaidX)
	p.out = e.Index(e.Pointer("out"), i, k.out().Size()*k.out().words)
	lane, size, most := p.place(e.Index(e.Pointer("place"), i, 16))

	load := func(name string, t num.Type, index ptx.Reg) ptx.Reg {
		return e.Op(ptx.Ld, ptx.Global, lower.Bits(t))(ptx.At(e.Index(e.Pointer(name), index, t.Size()), 0))
	}
	if p.t = k.x.Type; k.x.words > 0 {
		p.operands.x = load("xs", p.t, i)
	}
	loaded := map[string]ptx.Operand{"width": most}
	names, sources := k.arguments()
	for n, name := range names {
		index := group
		if sources[n] == perItem {
			index = i
		}
		loaded[name] = load(name+"s", num.UInt, index)
	}
	o := &p.operands
	o.b, o.c, o.width = loaded["b"], loaded["c"], e.Op(ptx.Min, ptx.U32)(loaded["width"], most)
	p.branch(group, lane, size)
	e.Do(ptx.Ret)()
}

// place finds where the thread is in its warp, and stores that.
func (p *ptxKernel) place(address ptx.Reg) (lane, size, most ptx.Reg) {
	read := p.Op(ptx.Mov, ptx.U32)
	sub, lane, size := read(ptx.Int(0)), read(ptx.TidX), read(ptx.NtidX)
	if most = size; !p.wholeGroup {
		most = read(ptx.Symbol("WARP_SZ"))
		sub, lane = p.Op(ptx.Div, ptx.U32)(lane, most), read(ptx.Reg("%laneid"))
		size = p.Op(ptx.Min, ptx.U32)(most, p.Op(ptx.Sub, ptx.U32)(size, p.Op(ptx.Mul, ptx.Lo, ptx.U32)(sub, most)))
	}
	p.Do(ptx.St, ptx.Global, ptx.V4, ptx.U32)(ptx.At(address, 0), ptx.Vector{sub, lane, size, most})
	return lane, size, most
}

// when runs a part of the kernel in the threads where a predicate holds.
func (p *ptxKernel) when(holds ptx.Operand, part func()) {
	past := p.NewLabel()
	p.If(ptx.Not{Pred: holds}).Do(ptx.Bra)(past)
	part()
	p.Mark(past)
}

// branch has each set of lanes make its call.
func (p *ptxKernel) branch(group, lane, size ptx.Reg) {
	every := ptx.Int(0xffffffff)
	present := p.Op(ptx.Shr, ptx.U32)(every, p.Op(ptx.Sub, ptx.U32)(ptx.Int(32), size))
	var sets []ptx.Reg
	if p.masks > 0 {
		address := p.Index(p.Pointer("masks"), group, 8*p.masks)
		for n := range p.masks {
			sets = append(sets, p.Op(ptx.And, ptx.B32)(p.Op(ptx.Ld, ptx.Global, ptx.B32)(ptx.At(address, int64(8*n))), present))
		}
	}
	member := func(set ptx.Reg) ptx.Reg {
		return isSet(p.Builder, p.Op(ptx.And, ptx.B32)(p.Op(ptx.Shr, ptx.U32)(set, lane), ptx.Int(1)))
	}
	switch {
	case p.masks == 0 && p.size() == full.size():
		p.call(every)
	case p.masks == 0:
		p.call(present)
	case p.exits:
		p.If(ptx.Not{Pred: member(sets[0])}).Do(ptx.Exit)()
		p.call(every)
	default:
		if p.oneCall {
			sets = []ptx.Reg{p.Op(ptx.Selp, ptx.B32)(sets[0], sets[1], member(sets[0]))}
		}
		for _, set := range sets {
			p.when(member(set), func() { p.call(set) })
		}
	}
}

// call makes the call, or that one of several whose literal is the operand.
func (p *ptxKernel) call(mask ptx.Operand) {
	o := p.operands
	o.mask = mask
	store := func() {
		t := p.kernel.out().Type
		for n, word := range p.forms[dialect.PTX].lower(p.Builder, o) {
			p.Do(ptx.St, ptx.Global, lower.Bits(t))(ptx.At(p.out, int64(n*t.Size())), word)
		}
	}
	operand, literals := &o.b, p.literals
	if p.kernel.width == literal {
		operand, literals = &o.width, widths[:6]
	}
	if literals == nil {
		store()
	}
	loaded := *operand
	for _, bits := range literals {
		*operand = ptx.Int(bits)
		p.when(p.Op(ptx.Setp, ptx.EQ, ptx.U32)(loaded, *operand), store)
	}
}

func isSet(b *ptx.Builder, x ptx.Operand) ptx.Reg {
	return b.Op(ptx.Setp, ptx.NE, ptx.U32)(x, ptx.Int(0))
}

func asWord(b *ptx.Builder, holds ptx.Reg) ptx.Reg {
	return b.Op(ptx.Selp, ptx.U32)(ptx.Int(1), ptx.Int(0), holds)
}

func asLaneMask(b *ptx.Builder, mask ptx.Reg) []ptx.Reg {
	return []ptx.Reg{b.Op(ptx.Cvt, ptx.U64, ptx.U32)(mask)}
}

// boundOf is the low bits of shfl's operand c: the first lane of a segment for up, and otherwise the last.
func boundOf(mode ptx.Modifier) int {
	if mode == "up" {
		return 0
	}
	return 31
}

// lowerShuffle moves a value of any size, a word at a time.
func lowerShuffle(mode ptx.Modifier) lowering {
	return func(b *ptx.Builder, o operands) []ptx.Reg {
		var c ptx.Operand
		if width, known := o.width.(ptx.Int); known {
			c = (32-width)<<8 | ptx.Int(boundOf(mode))
		} else {
			c = b.Op(ptx.Mad, ptx.Lo, ptx.U32)(b.Op(ptx.Sub, ptx.U32)(ptx.Int(32), o.width), ptx.Int(256), ptx.Int(boundOf(mode)))
		}
		move := func(x ptx.Operand) ptx.Reg { return b.Op(ptx.Shfl, ptx.Sync, mode, ptx.B32)(x, o.b, c, o.mask) }
		switch o.t.Bits() {
		case 16:
			return []ptx.Reg{b.Op(ptx.Cvt, ptx.U16, ptx.U32)(move(b.Op(ptx.Cvt, ptx.U32, ptx.U16)(o.x)))}
		case 64:
			low, high := lower.Unpack(b, num.UInt, o.x)
			return []ptx.Reg{lower.Pack(b, num.UInt, move(low), move(high))}
		}
		return []ptx.Reg{move(o.x)}
	}
}

func lowerBareShuffle(mode ptx.Modifier) lowering {
	return func(b *ptx.Builder, o operands) []ptx.Reg {
		moved, inRange := b.Reg(ptx.B32), b.Reg(ptx.Pred)
		b.Do(ptx.Shfl, ptx.Sync, mode, ptx.B32)(ptx.Pair{First: moved, Second: inRange}, o.x, o.b, o.c, o.mask)
		return []ptx.Reg{moved, asWord(b, inRange)}
	}
}

func lowerVote(mode ptx.Modifier) lowering {
	return func(b *ptx.Builder, o operands) []ptx.Reg {
		if mode == ptx.Ballot {
			return asLaneMask(b, b.Op(ptx.Vote, ptx.Sync, mode, ptx.B32)(isSet(b, o.x), o.mask))
		}
		return []ptx.Reg{asWord(b, b.Op(ptx.Vote, ptx.Sync, mode, ptx.Pred)(isSet(b, o.x), o.mask))}
	}
}

func lowerActivemask(b *ptx.Builder, _ operands) []ptx.Reg {
	return asLaneMask(b, b.Op(ptx.Activemask, ptx.B32)())
}

// lowerMatch returns the mask, or else the predicate beside it.
func lowerMatch(mode ptx.Modifier, predicate bool) lowering {
	return func(b *ptx.Builder, o operands) []ptx.Reg {
		match, alike := b.Do("match", mode, ptx.Sync, lower.Bits(o.t)), b.Reg(ptx.B32)
		if !predicate {
			match(alike, o.x, o.mask)
			return asLaneMask(b, alike)
		}
		agreed := b.Reg(ptx.Pred)
		match(ptx.Pair{First: alike, Second: agreed}, o.x, o.mask)
		return []ptx.Reg{asWord(b, agreed)}
	}
}

func isBitwise(operator ptx.Opcode) bool {
	return operator == ptx.And || operator == ptx.Or || operator == ptx.Xor
}

func lowerRedux(operator ptx.Opcode) lowering {
	return func(b *ptx.Builder, o operands) []ptx.Reg {
		t := lower.Type(o.t)
		if isBitwise(operator) {
			t = ptx.B32
		}
		return []ptx.Reg{b.Op("redux", ptx.Sync, operator, t)(o.x, o.mask)}
	}
}

func lowerBarrier(operator ptx.Opcode) lowering {
	return func(b *ptx.Builder, o operands) []ptx.Reg {
		if operator == ptx.Popc {
			return []ptx.Reg{b.Op(ptx.Bar, ptx.Red, operator, ptx.U32)(ptx.Int(0), isSet(b, o.x))}
		}
		return []ptx.Reg{asWord(b, b.Op(ptx.Bar, ptx.Red, operator, ptx.Pred)(ptx.Int(0), isSet(b, o.x)))}
	}
}
