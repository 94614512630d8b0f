package warp

// This file holds the functions' lowerings to PTX.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// operands are those of one call in PTX. The width is the warp's size, if the function has none.
type operands struct {
	t                    num.Type
	x, b, c, width, mask ptx.Operand
}

// A lowering makes a call, and returns its result.
type lowering func(*ptx.Builder, operands) ptx.Reg

func isSet(b *ptx.Builder, x ptx.Operand) ptx.Reg {
	return b.Op(ptx.Setp, ptx.NE, ptx.U32)(x, ptx.Int(0))
}

func asWord(b *ptx.Builder, holds ptx.Reg) ptx.Reg {
	return b.Op(ptx.Selp, ptx.U32)(ptx.Int(1), ptx.Int(0), holds)
}

func asLaneMask(b *ptx.Builder, mask ptx.Reg) ptx.Reg {
	return b.Op(ptx.Cvt, ptx.U64, ptx.U32)(mask)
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
	return func(b *ptx.Builder, o operands) ptx.Reg {
		var c ptx.Operand
		if width, known := o.width.(ptx.Int); known {
			c = (32-width)<<8 | ptx.Int(boundOf(mode))
		} else {
			c = b.Op(ptx.Mad, ptx.Lo, ptx.U32)(b.Op(ptx.Sub, ptx.U32)(ptx.Int(32), o.width), ptx.Int(256), ptx.Int(boundOf(mode)))
		}
		move := func(x ptx.Operand) ptx.Reg { return b.Op(ptx.Shfl, ptx.Sync, mode, ptx.B32)(x, o.b, c, o.mask) }
		switch o.t.Bits() {
		case 16:
			return b.Op(ptx.Cvt, ptx.U16, ptx.U32)(move(b.Op(ptx.Cvt, ptx.U32, ptx.U16)(o.x)))
		case 64:
			low, high := lower.Unpack(b, num.UInt, o.x)
			return lower.Pack(b, num.UInt, move(low), move(high))
		}
		return move(o.x)
	}
}

func lowerBareShuffle(mode ptx.Modifier) lowering {
	return func(b *ptx.Builder, o operands) ptx.Reg {
		moved, inRange := b.Reg(ptx.B32), b.Reg(ptx.Pred)
		b.Do(ptx.Shfl, ptx.Sync, mode, ptx.B32)(ptx.Pair{First: moved, Second: inRange}, o.x, o.b, o.c, o.mask)
		return lower.Pack(b, num.UInt, moved, asWord(b, inRange))
	}
}

func lowerVote(mode ptx.Modifier) lowering {
	return func(b *ptx.Builder, o operands) ptx.Reg {
		if mode == ptx.Ballot {
			return asLaneMask(b, b.Op(ptx.Vote, ptx.Sync, mode, ptx.B32)(isSet(b, o.x), o.mask))
		}
		return asWord(b, b.Op(ptx.Vote, ptx.Sync, mode, ptx.Pred)(isSet(b, o.x), o.mask))
	}
}

func lowerActivemask(b *ptx.Builder, _ operands) ptx.Reg {
	return asLaneMask(b, b.Op(ptx.Activemask, ptx.B32)())
}

// lowerMatch returns the mask, or else the predicate beside it.
func lowerMatch(mode ptx.Modifier, predicate bool) lowering {
	return func(b *ptx.Builder, o operands) ptx.Reg {
		match, alike := b.Do("match", mode, ptx.Sync, lower.Bits(o.t)), b.Reg(ptx.B32)
		if !predicate {
			match(alike, o.x, o.mask)
			return asLaneMask(b, alike)
		}
		agreed := b.Reg(ptx.Pred)
		match(ptx.Pair{First: alike, Second: agreed}, o.x, o.mask)
		return asWord(b, agreed)
	}
}

func isBitwise(operator ptx.Opcode) bool {
	return operator == ptx.And || operator == ptx.Or || operator == ptx.Xor
}

func lowerRedux(operator ptx.Opcode) lowering {
	return func(b *ptx.Builder, o operands) ptx.Reg {
		t := lower.Type(o.t)
		if isBitwise(operator) {
			t = ptx.B32
		}
		return b.Op("redux", ptx.Sync, operator, t)(o.x, o.mask)
	}
}

func lowerBarrier(operator ptx.Opcode) lowering {
	return func(b *ptx.Builder, o operands) ptx.Reg {
		if operator == ptx.Popc {
			return b.Op(ptx.Bar, ptx.Red, operator, ptx.U32)(ptx.Int(0), isSet(b, o.x))
		}
		return asWord(b, b.Op(ptx.Bar, ptx.Red, operator, ptx.Pred)(ptx.Int(0), isSet(b, o.x)))
	}
}
