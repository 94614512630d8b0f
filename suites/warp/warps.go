package warp

// This file lists the functions of CUDA C and HIP, with the PTX and the LLVM IR that mean the same.

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/ptx"
)

type forms = map[dialect.Dialect]form

var (
	laneMask = value{num.ULong, 1}
	wide     = scalars(num.Int, num.UInt, num.Long, num.ULong, num.Float, num.Double)

	withMask = []setting{full, ragged, divergent, masked, exited}
	// A function without a mask takes the lanes that are active, which only HIP ties to the branches of the source.
	converged, branched = []setting{full, ragged}, []setting{divergent}

	hipSync = []ext.Name{ext.HIP62}
)

func warpFunctions() []function {
	return slices.Concat(shuffles(), votes(), matches(), reductions(), barriers(), amdFunctions())
}

// synced returns the forms of a function with a mask. CUDA C and HIP spell it alike.
func synced(call string, lower lowering, llvm string, needs ...ext.Name) forms {
	return forms{
		dialect.CUDA: {needs: needs, text: call}, dialect.HIP: {needs: hipSync, text: call},
		dialect.PTX: {needs: needs, lower: lower}, dialect.LLVM: {needs: needs, text: llvm},
	}
}

// unsynced returns the older twin of a function, which has no mask. CUDA C dropped it at sm_70.
func (f function) unsynced() []function {
	call := strings.NewReplacer("_sync(", "(", "$mask, ", "").Replace(f.forms[dialect.CUDA].text)
	f.name, f.family = strings.Replace(f.name, "_sync", "", 1), f.family+"_unsynced"
	hip := f
	hip.settings, hip.forms = branched, forms{dialect.HIP: {text: call}}
	f.settings, f.forms = converged, forms{dialect.HIP: {text: call}, dialect.CUDA: {needs: []ext.Name{ext.BeforeSM70}, text: call}}
	return []function{f, hip}
}

func shuffles() (all []function) {
	types := append(slices.Clone(wide), value{num.Half, 1})
	for _, mode := range []struct {
		name string
		ptx  ptx.Modifier
	}{{"shfl", "idx"}, {"shfl_up", "up"}, {"shfl_down", "down"}, {"shfl_xor", "bfly"}} {
		name := mode.name + "_sync"
		f := function{
			name: name, family: "shuffles", check: mode.name, types: types, b: perItem, width: perGroup, settings: withMask,
			forms: synced("__"+name+"($mask, x, $b, $width)", lowerShuffle(mode.ptx), llvmShuffle(mode.ptx)),
		}
		// A literal lets a compiler choose another instruction. The type plays no part in that.
		fixedWidth, fixedLane := f, f
		fixedWidth.name, fixedWidth.types, fixedWidth.width = name+"_uint", []value{word}, literal
		fixedWidth.settings = []setting{{label: "literal_width", local: full.local}}
		fixedLane.name, fixedLane.types, fixedLane.b, fixedLane.width = name+"_uint", []value{word}, literal, absent
		fixedLane.literals, fixedLane.settings = []uint64{0, 1, 2, 3, 4, 7, 8, 15, 16, 31}, []setting{{label: "literal_lane", local: full.local}}
		fixedLane.forms = synced("__"+name+"($mask, x, $b)", lowerShuffle(mode.ptx), "")

		bare := function{
			name: "ptx_shfl_" + string(mode.ptx), family: "shuffles", check: "ptx_shfl_" + string(mode.ptx), types: []value{word}, result: value{num.UInt, 2},
			b: perItem, c: perItem, settings: withMask, forms: forms{dialect.PTX: {lower: lowerBareShuffle(mode.ptx)}, dialect.LLVM: {text: llvmBareShuffle(mode.ptx)}},
		}
		all = append(append(all, f, fixedWidth, fixedLane, bare), f.unsynced()...)
	}
	return all
}

func votes() (all []function) {
	vote := func(mode ptx.Modifier, check string, result value, test string) function {
		name := string(mode) + "_sync"
		return function{
			name: name, family: "votes", check: check, types: predicates, result: result, settings: withMask,
			forms: synced("__"+name+"($mask, x)"+test, lowerVote(mode), llvmVote(mode)),
		}
	}
	for _, f := range []function{
		vote(ptx.All, "reduce_logical_and", truth, " != 0"), vote(ptx.Any, "reduce_logical_or", truth, " != 0"), vote(ptx.Ballot, "ballot", laneMask, ""),
	} {
		all = append(append(all, f), f.unsynced()...)
	}
	uni := vote(ptx.Uni, "uni", truth, " != 0")
	delete(uni.forms, dialect.HIP)
	return append(all, uni, function{
		name: "activemask", family: "votes", check: "activemask", result: laneMask, settings: []setting{full, ragged, branch},
		forms: synced("__activemask()", lowerActivemask, llvmActivemask),
	})
}

func matches() (all []function) {
	for _, m := range []struct {
		name, check, call string
		result            value
		mode              ptx.Modifier
	}{
		{"match_any_sync", "match_any", "__match_any_sync($mask, x)", laneMask, ptx.Any},
		{"match_all_sync", "match_all", "__match_all_sync($mask, x, &agreed)", laneMask, ptx.All},
		{"match_all_sync_pred", "all_equal", "(__match_all_sync($mask, x, &agreed), agreed != 0)", truth, ptx.All},
	} {
		f := function{
			name: m.name, family: "matches", check: m.check, types: wide, result: m.result, settings: withMask,
			forms: synced(m.call, lowerMatch(m.mode, m.result == truth), llvmMatch(m.mode, m.result == truth), ext.SM70),
		}
		if m.check == "match_all" { // CUDA C says that it returns the mask, and PTX the lanes of it that have not exited
			f.settings = []setting{full, ragged, divergent, masked}
		}
		hip := f.unsynced()[1]
		hip.settings, hip.forms[dialect.HIP] = slices.Concat(converged, branched), form{needs: hipSync, text: hip.forms[dialect.HIP].text}
		all = append(all, f, hip)
	}
	return all
}

func reductions() (all []function) {
	for _, operator := range []ptx.Opcode{ptx.Add, ptx.Min, ptx.Max, ptx.And, ptx.Or, ptx.Xor} {
		name := "reduce_" + string(operator)
		for _, t := range scalars(num.Int, num.UInt, num.Float) {
			f := function{
				name: name + "_sync_" + t.String(), family: "reductions", check: name, types: []value{t}, settings: withMask,
				forms: synced("__"+name+"_sync($mask, x)", lowerRedux(operator), llvmRedux(operator, t.Type), ext.SM80),
			}
			delete(f.forms, dialect.HIP)
			switch extreme := operator == ptx.Min || operator == ptx.Max; {
			case t.IsFloat() && extreme:
				f.forms = forms{dialect.PTX: {needs: []ext.Name{ext.SM100a}, lower: lowerRedux(operator)}}
			case t.IsFloat(), t.Signed() && !extreme && operator != ptx.Add:
				continue
			}
			all = append(all, f)
		}
	}
	return all
}

func barriers() (all []function) {
	for _, b := range []struct {
		name, check, test string
		operator          ptx.Opcode
	}{{"and", "reduce_logical_and", " != 0", ptx.And}, {"or", "reduce_logical_or", " != 0", ptx.Or}, {"count", "count", "", ptx.Popc}} {
		f := function{
			name: "syncthreads_" + b.name, family: "barriers", check: b.check, types: predicates, wholeGroup: true, settings: converged,
			forms: synced("__syncthreads_"+b.name+"(x)"+b.test, lowerBarrier(b.operator), llvmBarrier(b.operator)),
		}
		f.forms[dialect.HIP] = form{text: f.forms[dialect.HIP].text}
		all = append(all, f)
	}
	return all
}

// amdFunctions are HIP's names for AMD's own instructions.
func amdFunctions() []function {
	amd := func(name, check string, t num.Type, b source, call string, literals ...uint64) function {
		return function{
			name: name, family: "amd", check: check, types: scalars(t), b: b, literals: literals, settings: converged, forms: forms{dialect.HIP: {text: call}},
		}
	}
	const from, to = "(4 * (lane & 32 | $b & 31), x)", "(4 * (lane & 32 | (lane + $b) & 31), x)"
	// Five mask the lane's number: a swap, a reversal, a broadcast and two mixtures. Two permute each four lanes.
	swizzles := []uint64{0x041f, 0x7c1f, 0x00b8, 0x6a2d, 0x5153, 0x801b, 0x8039}
	return []function{
		{name: "ballot64", family: "amd", check: "ballot", types: predicates, result: laneMask, settings: slices.Concat(converged, branched), forms: forms{dialect.HIP: {text: "__ballot64(x)"}}},
		amd("ds_bpermute", "ds_bpermute", num.UInt, perItem, "__hip_ds_bpermute"+from),
		amd("ds_bpermutef", "ds_bpermute", num.Float, perItem, "__hip_ds_bpermutef"+from),
		amd("ds_permute", "ds_permute", num.UInt, perGroup, "__hip_ds_permute"+to),
		amd("ds_permutef", "ds_permute", num.Float, perGroup, "__hip_ds_permutef"+to),
		amd("ds_swizzle", "ds_swizzle", num.UInt, literal, "__hip_ds_swizzle_N<$b>(x)", swizzles...),
		amd("ds_swizzlef", "ds_swizzle", num.Float, literal, "__hip_ds_swizzlef_N<$b>(x)", swizzles...),
		amd("move_dpp", "move_dpp", num.Int, literal, "__hip_move_dpp_N<$b, 0xf, 0xf, true>(x)", 0x1b, 0x39, 0x101, 0x107, 0x111, 0x118, 0x121, 0x12d, 0x140, 0x141),
		amd("mbcnt_lo", "mbcnt_lo", num.UInt, perItem, "__mbcnt_lo(x, $b)"),
		amd("mbcnt_hi", "mbcnt_hi", num.UInt, perItem, "__mbcnt_hi(x, $b)"),
	}
}
