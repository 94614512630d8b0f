package warp

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/ptx"
)

// In a form's text, $T is the type of x, $S the same as an intrinsic's name has it, and $ alone starts the
// name of a value of that call. Each text leaves $result. LLVM declares its intrinsics by itself.

const llvmActivemask = "$lanes = call i32 @llvm.nvvm.activemask()\n" + llvmLaneMask

const (
	llvmLaneMask  = "$result = zext i32 $lanes to i64"
	llvmTruth     = "$result = zext i1 $holds to i32"
	llvmPredicate = "$set = icmp ne i32 %x, 0\n"
)

func llvmShuffle(mode ptx.Modifier) string {
	return fmt.Sprintf(`$rest = sub i32 32, %%width
$segments = shl i32 $rest, 8
$c = or i32 $segments, %d
$result = call $T @llvm.nvvm.shfl.sync.%s.$S(i32 $mask, $T %%x, i32 %%b, i32 $c)`, boundOf(mode), mode)
}

func llvmBareShuffle(mode ptx.Modifier) string {
	return fmt.Sprintf(`$both = call {i32, i1} @llvm.nvvm.shfl.sync.%s.i32p(i32 $mask, i32 %%x, i32 %%b, i32 %%c)
$moved = extractvalue {i32, i1} $both, 0
$holds = extractvalue {i32, i1} $both, 1
$flag = zext i1 $holds to i32
$first = insertelement <2 x i32> poison, i32 $moved, i32 0
$result = insertelement <2 x i32> $first, i32 $flag, i32 1`, mode)
}

func llvmVote(mode ptx.Modifier) string {
	if mode == ptx.Ballot {
		return llvmPredicate + "$lanes = call i32 @llvm.nvvm.vote.ballot.sync(i32 $mask, i1 $set)\n" + llvmLaneMask
	}
	return llvmPredicate + "$holds = call i1 @llvm.nvvm.vote." + string(mode) + ".sync(i32 $mask, i1 $set)\n" + llvmTruth
}

func llvmMatch(mode ptx.Modifier, predicate bool) string {
	const all = "$both = call {i32, i1} @llvm.nvvm.match.all.sync.$Sp(i32 $mask, $T %x)\n"
	switch {
	case mode == ptx.Any:
		return "$lanes = call i32 @llvm.nvvm.match.any.sync.$S(i32 $mask, $T %x)\n" + llvmLaneMask
	case predicate:
		return all + "$holds = extractvalue {i32, i1} $both, 1\n" + llvmTruth
	}
	return all + "$lanes = extractvalue {i32, i1} $both, 0\n" + llvmLaneMask
}

func llvmRedux(operator ptx.Opcode, t num.Type) string {
	name := string(operator)
	if !t.Signed() && (operator == ptx.Min || operator == ptx.Max) {
		name = "u" + name
	}
	return "$result = call i32 @llvm.nvvm.redux.sync." + name + "(i32 %x, i32 $mask)"
}

// llvmBarrier passes 0 or 1, as the intrinsic's own meaning for other values is not written down.
func llvmBarrier(operator ptx.Opcode) string {
	return llvmPredicate + "$flag = zext i1 $set to i32\n$result = call i32 @llvm.nvvm.barrier0." + string(operator) + "(i32 $flag)"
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

func irType(v value) (name, suffix string) {
	name = fmt.Sprint("i", v.Bits())
	switch {
	case v.IsFloat():
		return v.Type.String(), fmt.Sprint("f", v.Bits())
	case v.words > 1:
		return fmt.Sprintf("<%d x %s>", v.words, name), ""
	}
	return name, name
}

// irKernel is a kernel that is being written in LLVM IR.
type irKernel struct {
	kernel
	params []string
	body   strings.Builder
}

func (f *irKernel) do(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		if !strings.HasSuffix(line, ":") {
			line = "  " + line
		}
		f.body.WriteString(line + "\n")
	}
}

// element adds a parameter, and names the address of one of its elements <param>.at.
func (f *irKernel) element(param, typ, index string) {
	f.params = append(f.params, "ptr addrspace(1) %"+param)
	f.do("%%%s.at = getelementptr %s, ptr addrspace(1) %%%[1]s, i32 %[3]s", param, typ, index)
}

func (f *irKernel) load(name, param, typ, index string) {
	f.element(param, typ, index)
	f.do("%%%s = load %s, ptr addrspace(1) %%%s.at", name, typ, param)
}

func (k kernel) writeLLVM(suite *gen.Draft) {
	f := &irKernel{kernel: k}
	f.place()
	if k.x.words > 0 {
		typ, _ := irType(k.x)
		f.load("x", "xs", typ, "%i")
	}
	names, sources := k.arguments()
	for n, name := range names {
		index := map[source]string{perItem: "%i", perGroup: "%g"}[sources[n]]
		if name != "width" {
			f.load(name, name+"s", "i32", index)
			continue
		}
		f.load("asked", "widths", "i32", index)
		f.do("%%width = call i32 @llvm.umin.i32(i32 %%asked, i32 %%most)")
	}
	f.branch()
	suite.Write(dialect.LLVM, k.file(dialect.LLVM), "target triple = \"nvptx64-nvidia-cuda\"\n",
		fmt.Sprintf("define ptx_kernel void @%s(%s) {\n%s  ret void\n}\n", k.entry(), strings.Join(f.params, ", "), &f.body))
}

// place finds where the thread is in its warp, and stores that.
func (f *irKernel) place() {
	read := func(name, register string) { f.do("%%%s = call i32 @llvm.nvvm.read.ptx.sreg.%s()", name, register) }
	read("n", "ntid.x")
	read("g", "ctaid.x")
	read("item", "tid.x")
	f.do("%%before = mul i32 %%g, %%n\n%%i = add i32 %%before, %%item")
	words := []string{"0", "%item", "%n", "%n"}
	if !f.wholeGroup {
		words = []string{"%sub", "%lane", "%size", "%most"}
		read("most", "warpsize")
		read("lane", "laneid")
		f.do("%%sub = udiv i32 %%item, %%most\n%%start = mul i32 %%sub, %%most\n%%left = sub i32 %%n, %%start")
		f.do("%%size = call i32 @llvm.umin.i32(i32 %%most, i32 %%left)\n%%missing = sub i32 32, %%size\n%%present = lshr i32 -1, %%missing")
	}
	out, _ := irType(f.out())
	f.element("out", out, "%i")
	f.element("place", "[4 x i32]", "%i")
	for n, word := range words {
		f.do("%%place.%d = getelementptr i32, ptr addrspace(1) %%place.at, i32 %[1]d\nstore i32 %s, ptr addrspace(1) %%place.%[1]d", n, word)
	}
}

// branch has each set of lanes make its call.
func (f *irKernel) branch() {
	member := func(set string) {
		f.do("%%%s.bits = lshr i32 %%%[1]s, %%lane\n%%%[1]s.in = trunc i32 %%%[1]s.bits to i1", set)
	}
	sets := []string{"first", "second"}[:f.masks]
	if f.masks > 0 {
		f.element("masks", fmt.Sprintf("[%d x i64]", f.masks), "%g")
	}
	for n, set := range sets {
		f.do("%%%s.at = getelementptr i64, ptr addrspace(1) %%masks.at, i32 %d", set, n)
		f.do("%%%s.all = load i32, ptr addrspace(1) %%%[1]s.at\n%%%[1]s = and i32 %%%[1]s.all, %%present", set)
		member(set)
	}
	switch {
	case f.masks == 0 && f.size() == full.size():
		f.call("all", "-1")
	case f.masks == 0:
		f.call("all", "%present")
	case f.oneCall:
		f.do("%%own = select i1 %%first.in, i32 %%first, i32 %%second")
		member("own")
		sets = []string{"own"}
	}
	for _, set := range sets {
		f.do("br i1 %%%s.in, label %%%[1]s.call, label %%%[1]s.past\n%[1]s.call:", set)
		if f.exits {
			f.call(set, "-1")
		} else {
			f.call(set, "%"+set)
		}
		f.do("ret void\n%s.past:", set)
	}
}

func (f *irKernel) call(prefix, mask string) {
	var typ, suffix string
	if f.x.words > 0 {
		typ, suffix = irType(f.x)
	}
	out, _ := irType(f.out())
	text := f.forms[dialect.LLVM].text + "\nstore " + out + " $result, ptr addrspace(1) %out.at"
	f.do("%s", strings.NewReplacer("$mask", mask, "$T", typ, "$S", suffix, "$", "%"+prefix+"_").Replace(text))
}
