package intrinsics

// This file holds the functions on lanes in PTX and in LLVM IR.

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// warpInstruction is one on a type of x. Its text in LLVM IR is empty where LLVM has no such intrinsic.
type warpInstruction interface {
	lower(t num.Type) lower.Func
	llvm(t num.Type) string
}

// The operands of a lowering. The width is the warp's size, if the function has none.
const (
	laneX = iota
	laneB
	laneC
	laneWidth
	laneMask
)

const llvmPredicate = "icmp ne i32 $x, 0; "

func toPredicate(b *ptx.Builder, x ptx.Operand) ptx.Reg {
	return b.Op(ptx.Setp, ptx.NE, ptx.U32)(x, ptx.Int(0))
}

func fromPredicate(b *ptx.Builder, holds ptx.Reg) ptx.Reg {
	return b.Op(ptx.Selp, ptx.U32)(ptx.Int(1), ptx.Int(0), holds)
}

func widenMask(b *ptx.Builder, mask ptx.Reg) ptx.Reg { return b.Op(ptx.Cvt, ptx.U64, ptx.U32)(mask) }

type shflInstruction ptx.Modifier

// bound is the low bits of the operand c: the first lane of a segment for up, and otherwise the last.
func (mode shflInstruction) bound() ptx.Int {
	if mode == "up" {
		return 0
	}
	return 31
}

// lower moves a value of any size, a word at a time.
func (mode shflInstruction) lower(t num.Type) lower.Func {
	return func(b *ptx.Builder, o ...ptx.Operand) ptx.Reg {
		var c ptx.Operand
		if width, known := o[laneWidth].(ptx.Int); known {
			c = (32-width)<<8 | mode.bound()
		} else {
			segments := b.Op(ptx.Sub, ptx.U32)(ptx.Int(32), o[laneWidth])
			c = b.Op(ptx.Mad, ptx.Lo, ptx.U32)(segments, ptx.Int(256), mode.bound())
		}
		move := func(x ptx.Operand) ptx.Reg {
			return b.Op(ptx.Shfl, ptx.Sync, ptx.Modifier(mode), ptx.B32)(x, o[laneB], c, o[laneMask])
		}
		switch t.Bits() {
		case 16:
			return b.Op(ptx.Cvt, ptx.U16, ptx.U32)(move(b.Op(ptx.Cvt, ptx.U32, ptx.U16)(o[laneX])))
		case 64:
			low, high := lower.Unpack(b, num.UInt, o[laneX])
			return lower.Pack(b, num.UInt, move(low), move(high))
		}
		return move(o[laneX])
	}
}

func (mode shflInstruction) llvm(t num.Type) string {
	if t.Bits() != 32 {
		return ""
	}
	typ, suffix := "i32", "i32"
	if t.IsFloat() {
		typ, suffix = "float", "f32"
	}
	return fmt.Sprintf("sub i32 32, $width; shl i32 %%1, 8; or i32 %%2, %d; "+
		"call %s @llvm.nvvm.shfl.sync.%s.%s(i32 $mask, %[2]s $x, i32 $b, i32 %%3)", mode.bound(), typ, mode, suffix)
}

type bareShflInstruction ptx.Modifier

func (mode bareShflInstruction) lower(num.Type) lower.Func {
	return func(b *ptx.Builder, o ...ptx.Operand) ptx.Reg {
		moved, inRange := b.Reg(ptx.B32), b.Reg(ptx.Pred)
		shfl := b.Do(ptx.Shfl, ptx.Sync, ptx.Modifier(mode), ptx.B32)
		shfl(ptx.Pair{First: moved, Second: inRange}, o[laneX], o[laneB], o[laneC], o[laneMask])
		return lower.Pack(b, num.UInt, moved, fromPredicate(b, inRange))
	}
}

func (mode bareShflInstruction) llvm(num.Type) string {
	return "call {i32, i1} @llvm.nvvm.shfl.sync." + string(mode) + ".i32p(i32 $mask, i32 $x, i32 $b, i32 $c); " +
		"extractvalue {i32, i1} %1, 0; extractvalue {i32, i1} %1, 1; zext i1 %3 to i32; " +
		"insertelement <2 x i32> poison, i32 %2, i32 0; insertelement <2 x i32> %5, i32 %4, i32 1"
}

type voteInstruction ptx.Modifier

func (v voteInstruction) lower(num.Type) lower.Func {
	mode := ptx.Modifier(v)
	return func(b *ptx.Builder, o ...ptx.Operand) ptx.Reg {
		if mode == ptx.Ballot {
			return widenMask(b, b.Op(ptx.Vote, ptx.Sync, mode, ptx.B32)(toPredicate(b, o[laneX]), o[laneMask]))
		}
		return fromPredicate(b, b.Op(ptx.Vote, ptx.Sync, mode, ptx.Pred)(toPredicate(b, o[laneX]), o[laneMask]))
	}
}

func (v voteInstruction) llvm(num.Type) string {
	if ptx.Modifier(v) == ptx.Ballot {
		return llvmPredicate + "call i32 @llvm.nvvm.vote.ballot.sync(i32 $mask, i1 %1); zext i32 %2 to i64"
	}
	return llvmPredicate + "call i1 @llvm.nvvm.vote." + string(v) + ".sync(i32 $mask, i1 %1); zext i1 %2 to i32"
}

type activemaskInstruction struct{}

func (activemaskInstruction) lower(num.Type) lower.Func {
	return func(b *ptx.Builder, _ ...ptx.Operand) ptx.Reg { return widenMask(b, b.Op(ptx.Activemask, ptx.B32)()) }
}

func (activemaskInstruction) llvm(num.Type) string {
	return "call i32 @llvm.nvvm.activemask(); zext i32 %1 to i64"
}

// matchInstruction gives the mask, or else the predicate beside it.
type matchInstruction struct {
	mode      ptx.Modifier
	predicate bool
}

func (m matchInstruction) lower(t num.Type) lower.Func {
	return func(b *ptx.Builder, o ...ptx.Operand) ptx.Reg {
		match, alike := b.Do("match", m.mode, ptx.Sync, lower.Bits(t)), b.Reg(ptx.B32)
		if !m.predicate {
			match(alike, o[laneX], o[laneMask])
			return widenMask(b, alike)
		}
		agreed := b.Reg(ptx.Pred)
		match(ptx.Pair{First: alike, Second: agreed}, o[laneX], o[laneMask])
		return fromPredicate(b, agreed)
	}
}

func (m matchInstruction) llvm(t num.Type) string {
	const all = "call {i32, i1} @llvm.nvvm.match.all.sync.$Tp(i32 $mask, $T $x); "
	text := all + "extractvalue {i32, i1} %1, 0; zext i32 %2 to i64"
	switch {
	case t.IsFloat():
		return ""
	case m.mode == ptx.Any:
		text = "call i32 @llvm.nvvm.match.any.sync.$T(i32 $mask, $T $x); zext i32 %1 to i64"
	case m.predicate:
		text = all + "extractvalue {i32, i1} %1, 1; zext i1 %2 to i32"
	}
	return strings.ReplaceAll(text, "$T", fmt.Sprint("i", t.Bits()))
}

type reduxInstruction struct {
	operator ptx.Opcode
	bitwise  bool
}

func (r reduxInstruction) lower(t num.Type) lower.Func {
	typ := lower.Type(t)
	if r.bitwise {
		typ = ptx.B32
	}
	return func(b *ptx.Builder, o ...ptx.Operand) ptx.Reg {
		return b.Op("redux", ptx.Sync, r.operator, typ)(o[laneX], o[laneMask])
	}
}

func (r reduxInstruction) llvm(t num.Type) string {
	name := string(r.operator)
	switch {
	case t.IsFloat():
		return ""
	case !t.Signed() && (r.operator == ptx.Min || r.operator == ptx.Max):
		name = "u" + name
	}
	return "call i32 @llvm.nvvm.redux.sync." + name + "(i32 $x, i32 $mask)"
}

type barInstruction ptx.Opcode

func (bar barInstruction) lower(num.Type) lower.Func {
	operator := ptx.Opcode(bar)
	return func(b *ptx.Builder, o ...ptx.Operand) ptx.Reg {
		if operator == ptx.Popc {
			return b.Op(ptx.Bar, ptx.Red, operator, ptx.U32)(ptx.Int(0), toPredicate(b, o[laneX]))
		}
		return fromPredicate(b, b.Op(ptx.Bar, ptx.Red, operator, ptx.Pred)(ptx.Int(0), toPredicate(b, o[laneX])))
	}
}

// llvm passes 0 or 1, as the intrinsic's own meaning for other values is not written down.
func (bar barInstruction) llvm(num.Type) string {
	return llvmPredicate + "zext i1 %1 to i32; call i32 @llvm.nvvm.barrier0." + string(bar) + "(i32 %2)"
}
