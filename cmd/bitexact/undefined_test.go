package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/result"
)

// wantFaults checks that each kernel of a run fails with the words for its label, and that the others pass.
func wantFaults(t *sandbox, out string, kernels int, words map[string]string) {
	t.Helper()
	all := results(t, out)
	for id, r := range all {
		_, _, label := r.ID.Parts()
		want := result.Pass
		if words[label] != "" {
			want = result.Fail
		}
		if said := fmt.Sprint(r.Reason, r.Examples); r.Status != want || !strings.Contains(said, words[label]) {
			t.Errorf("%s: %s, %s", id, r.Status, said)
		}
	}
	if len(all) != kernels {
		t.Errorf("there are %d results, not %d", len(all), kernels)
	}
}

func TestOnlyTheRightWarpKernelPasses(test *testing.T) {
	t := parallel(test)
	testenv.CUDA(t)
	out := t.TempDir()
	bitexact(t, 1, "run testdata/undefined/warp --target nvrtc+sim --strict --out "+out)
	wantFaults(t, out, 6, map[string]string{
		"nobarrier": "in thread 1023, of another warp",
		"width16":   "the size of the device's warps", "width1": "the size of the device's warps",
		"badmask": "leaves out the caller, lane 16", "zeromask": "leaves out the caller, lane 0",
	})
}

func TestCUDAsIdiomsAreNotAccused(test *testing.T) {
	t := parallel(test)
	testenv.CUDA(t)
	source := read(t, "testdata/undefined/idioms.cu")
	var kernels []string
	for _, name := range regexp.MustCompile(`(?m)^(?:KERNEL|LOCKED)\((\w+)`).FindAllStringSubmatch(source, -1) {
		kernels = append(kernels, fmt.Sprintf(`{"label": %[1]q, "entry": %[1]q, "files": ["k.cu"], "case": {
			"global": [256], "local": [64], "args": [
			{"name": "out", "kind": "buffer", "type": "uint", "data": 0, "want": [32640, "any"]},
			{"name": "in", "kind": "buffer", "type": "uint", "data": {"is": 0, "count": 256, "step": 1}}]}}`, name[1]))
	}
	scratch(t, "k.cu", source, "suite.json",
		`{"format": 1, "name": "mine", "tests": [{"name": "sum", "kernels": [`+strings.Join(kernels, ",")+`]}]}`)
	for _, options := range []string{"", "--build-options=-G"} {
		out := t.TempDir()
		bitexact(t, 1, "run . --target nvrtc+sim --out "+out+" "+options)
		wantFaults(t, out, 10, map[string]string{
			"wrong_lock": "data race on wrong_lock_param_0", "wrong_lockstep": "data race",
			"wrong_order": "the order of the threads",
		})
	}
}

const wideHead = ".version 8.0 .target sm_75 .address_size 64\n"

func TestAnOpsResultMustBeDefinedWhereItIsSpecified(test *testing.T) {
	t := parallel(test)
	const text = `.entry div_uint__%s(.param .u64 out, .param .u64 a, .param .u64 b, .param .u32 n) {
		.reg .b32 i, t, x, y, unset; .reg .b64 at; .reg .pred p;
		mov.u32 i, %%ctaid.x; mov.u32 x, %%ntid.x; mov.u32 t, %%tid.x; mad.lo.u32 i, i, x, t;
		ld.param.u32 x, [n]; setp.ge.u32 p, i, x; @p ret;
		ld.param.u64 at, [a]; mad.wide.u32 at, i, 4, at; ld.u32 x, [at];
		ld.param.u64 at, [b]; mad.wide.u32 at, i, 4, at; ld.u32 y, [at];
		div.u32 x, x, y; %s
		ld.param.u64 at, [out]; mad.wide.u32 at, i, 4, at; st.u32 [at], x; }
	`
	// The interpreter's junk is not zero, so the second kernel's bits are right.
	scratch(t, "mine.ptx", wideHead+fmt.Sprintf(text, "right", "")+
		fmt.Sprintf(text, "lucky", "setp.eq.u32 p, unset, 0; selp.u32 x, 9, x, p;"))
	bitexact(t, 1, "run mine.ptx --out out")
	wantFaults(t, "out", 2, map[string]string{"lucky": "the result is undefined: at mine.ptx:16, thread 0 read unset"})
}

func TestAStatedCaseTakesTheBlockThatItsKernelDeclares(test *testing.T) {
	t := parallel(test)
	for _, c := range []struct {
		directive, shape string
		status, size     int
		says             string
	}{
		{".reqntid 128", `"global": [256],`, 0, 128, ""},
		{".reqntid 8, 2", ``, 0, 8, ""},
		{".maxntid 48", `"global": [128],`, 0, 32, ""},
		{".reqntid 128", `"global": [192],`, 2, 0, "do not divide"},
		{".reqntid 128", `"global": [128], "local": [64],`, 2, 0, "requires work-groups of 128"},
		{".maxntid 32", `"global": [128], "local": [64],`, 2, 0, "at most 32"},
		{"", `"global": [1, 1, 128], "local": [1, 1, 128],`, 2, 0, "a block has the size 128 in z"},
		{"", `"global": [1, 65536], "local": [1, 1],`, 2, 0, "a grid has the size 65536 in y"},
	} {
		scratch(t, "k.ptx", wideHead+".entry k(.param .u64 out) "+c.directive+
			" { .reg .b32 x; .reg .b64 at; mov.u32 x, %ntid.x; ld.param.u64 at, [out]; st.u32 [at], x; }",
			"suite.json", fmt.Sprintf(`{"format": 1, "name": "mine", "tests": [{"name": "size", "kernels": [{
			"label": "k", "entry": "k", "files": ["k.ptx"], "case": {%s "args": [
			{"name": "out", "kind": "buffer", "type": "uint", "want": %d}]}}]}]}`, c.shape, c.size))
		bitexact(t, c.status, "run .", c.says)
	}
}
