package warp

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/ptx"
)

// This file holds the functions' forms in LLVM IR. $T is the type of x, and $S the same as an intrinsic's name has it.

const (
	llvmActivemask = "call i32 @llvm.nvvm.activemask(); zext i32 %1 to i64"
	llvmPredicate  = "icmp ne i32 $x, 0; "
)

func llvmShuffle(mode ptx.Modifier) string {
	return fmt.Sprintf("sub i32 32, $width; shl i32 %%1, 8; or i32 %%2, %d; ", boundOf(mode)) +
		"call $T @llvm.nvvm.shfl.sync." + string(mode) + ".$S(i32 $mask, $T $x, i32 $b, i32 %3)"
}

func llvmBareShuffle(mode ptx.Modifier) string {
	return "call {i32, i1} @llvm.nvvm.shfl.sync." + string(mode) + ".i32p(i32 $mask, i32 $x, i32 $b, i32 $c); " +
		"extractvalue {i32, i1} %1, 0; extractvalue {i32, i1} %1, 1; zext i1 %3 to i32; " +
		"insertelement <2 x i32> poison, i32 %2, i32 0; insertelement <2 x i32> %5, i32 %4, i32 1"
}

func llvmVote(mode ptx.Modifier) string {
	if mode == ptx.Ballot {
		return llvmPredicate + "call i32 @llvm.nvvm.vote.ballot.sync(i32 $mask, i1 %1); zext i32 %2 to i64"
	}
	return llvmPredicate + "call i1 @llvm.nvvm.vote." + string(mode) + ".sync(i32 $mask, i1 %1); zext i1 %2 to i32"
}

func llvmMatch(mode ptx.Modifier, predicate bool) string {
	const all = "call {i32, i1} @llvm.nvvm.match.all.sync.$Sp(i32 $mask, $T $x); "
	switch {
	case mode == ptx.Any:
		return "call i32 @llvm.nvvm.match.any.sync.$S(i32 $mask, $T $x); zext i32 %1 to i64"
	case predicate:
		return all + "extractvalue {i32, i1} %1, 1; zext i1 %2 to i32"
	}
	return all + "extractvalue {i32, i1} %1, 0; zext i32 %2 to i64"
}

func llvmRedux(operator ptx.Opcode, t num.Type) string {
	name := string(operator)
	if !t.Signed() && (operator == ptx.Min || operator == ptx.Max) {
		name = "u" + name
	}
	return "call i32 @llvm.nvvm.redux.sync." + name + "(i32 $x, i32 $mask)"
}

// llvmBarrier passes 0 or 1, as the intrinsic's own meaning for other values is not written down.
func llvmBarrier(operator ptx.Opcode) string {
	return llvmPredicate + "zext i1 %1 to i32; call i32 @llvm.nvvm.barrier0." + string(operator) + "(i32 %2)"
}

// inLLVM reports whether LLVM has the intrinsic on the kernel's type: a shuffle of 32 bits, or anything else on integers.
func (k kernel) inLLVM() bool {
	switch {
	case k.b == literal || k.width == literal:
		return false
	case k.b != absent:
		return k.x.Bits() == 32
	}
	return k.x.words == 0 || !k.x.IsFloat()
}
