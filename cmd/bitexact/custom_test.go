package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

// planted turns any kernel but the self-test's into the PTX of clz_uint, unless the source holds a word that upsets it.
const planted = `
grep -q REFUSE "$1" && { echo "$1: no"; exit 1; }
grep -q CRASH "$1" && { echo last words; kill -SEGV $$; }
grep -q HANG "$1" && { sleep 600 > /dev/null 2>&1 & echo $! >> sleepers; wait; }
grep -q GARBLE "$1" && { echo garble > "$2"; exit; }
name=$(grep -o 'bitexact_self_test[_0-9]*' "$1") && { cat head.txt - > "$2"; exit; } <<END
.visible .entry $name(.param .u64 out) { .reg .b64 %at; ld.param.u64 %at, [out]; st.global.u32 [%at], 0x12345678; ret; }
END
for name in $(sed -n 's/^kernel void \([a-z_]*\)(.*/\1/p' "$1"); do sed "s/clz_uint__NAME/$name/" clz.txt; done | cat head.txt - > "$2"
`

func TestACompilersFaultIsChargedToOneKernel(test *testing.T) {
	t := parallel(test)
	want := map[string]result.Status{
		"first": result.Pass, "refuse": result.Error, "crash": result.Crash, "middle": result.Pass,
		"hang": result.Timeout, "garble": result.Error, "last": result.Pass,
	}
	var source string
	for label := range strings.FieldsSeq("first refuse crash middle hang garble last") {
		source += "kernel void clz_uint__" + label + "(global uint *out, global uint *a, uint n) { " +
			strings.ToUpper(label) + "; }\n"
	}
	scratch(t, "k.cl", source, "my cc.sh", planted, "head.txt", ptxHead, "clz.txt",
		kernel(t, dialect.PTX, "clz_uint", "NAME"))
	timeOutOnce(t, time.Second,
		[]string{"run", "k.cl", "--target=custom+sim", "--source=opencl", `--compiler=sh "my cc.sh" {in} {out}`})
	got := results(t, "out")
	for label, status := range want {
		if r := got["k/clz_uint/"+label]; r.Status != status || r.Blame != "" {
			t.Errorf("%s is %+v, want %s", label, r, status)
		}
	}
	if crash, refusal := got["k/clz_uint/crash"].Log, got["k/clz_uint/refuse"].Log; crash != "last words" ||
		!strings.HasPrefix(refusal, "k.cl: no") {
		t.Errorf("the logs are %q and %q", crash, refusal)
	}
	for pid := range strings.FieldsSeq(read(t, "sleepers")) {
		sleeps := func() bool {
			line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
			return strings.HasPrefix(string(line), "sleep")
		}
		for deadline := time.Now().Add(10 * time.Second); sleeps(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the compiler's child %s outlives the run", pid)
			}
		}
	}
}

func TestAUselessCompilerRefusesTheRun(test *testing.T) {
	t := parallel(test)
	scratch(t)
	testenv.Must(t, os.WriteFile(t.Path("mycc"), nil, 0o755))
	for _, c := range []struct{ flags, compiler, want string }{
		{"--target=custom+sim", "cp {in} {out}", "needs --source and --compiler"},
		{"--target=custom+sim --source=opncl", "cp {in} {out}", `did you mean "opencl"`},
		{"--target=custom+sim --source=ptx", "cp {in} {out}", "unknown source dialect"},
		{"--target=custom+sim --source=opencl --arch=sm_90", "cp {in} {out}", "name the architecture in --compiler"},
		{"--target=clang+sim --source=opencl", "cp {in} {out}", "are for the custom+ targets"},
		{"--target=custom+sim --source=opencl", "cp {in}", "{out} for the file that it writes"},
		{"--target=custom+sim --source=opencl", "cp {out}", "{in} for the source file"},
		{"--target=custom+sim --source=opencl", "cat {in} > {out}", "goes through no shell"},
		{"--target=custom+sim --source=opencl", "no-such-cc {in} {out}", "no-such-cc"},
		{"--target=custom+sim --source=opencl", "mycc {in} {out}", "write ./mycc"},
		{"--target=custom+sim --source=opencl", "~/cc {in} {out}", "write paths in full"},
		{"--target=custom+sim --source=opencl", "false {in} {out}", "cannot turn an empty kernel in OpenCL C into PTX"},
		{"--target=custom+sim --source=cuda", "cp {in} {out}", "no .target line"},
		{"--target=custom+sim --source=llvm", `sh -c 'echo .target sm_75 oops > $1' {in} {out}`,
			"cannot build an empty kernel"},
	} {
		finish(t, command(t, append(strings.Fields("run integer --out=out "+c.flags), "--compiler="+c.compiler)...), 2,
			c.want)
	}
}

// clangCommands are what clang+sim runs.
var clangCommands = map[string]string{
	"opencl": "clang-19 --target=nvptx64-nvidia-nvcl -march=sm_75 -cl-std=CL1.2 -O2 -Xclang -mlink-builtin-bitcode " +
		"-Xclang /usr/lib/clc/nvptx64--nvidiacl.bc --cuda-path=/dev/null -S {in} -o {out}",
	"llvm": "clang-19 --target=nvptx64-nvidia-cuda -march=sm_75 -O2 -Xclang -disable-llvm-passes " +
		"--cuda-path=/dev/null -S {in} -o {out}",
}

func TestClangsCommandGivesTheResultsOfClang(test *testing.T) {
	t := parallel(test)
	testenv.Clang(t)
	scratch(t)
	// These pass, are wrong, stop the back end, need a later OpenCL C, lack a function in libclc, and are LLVM IR.
	filter := "--filter=^(integer/(clz_uint|sub_sat_int|ctz_int)/scalar|integer/mad_hi_char/v2|math/native_cos_float/scalar|combined/shift_of_mask_int/to_top_16.*)$"
	finish(t, command(t, "run", "integer", "math", "combined", filter, "--target=clang+sim", "--timeout=10m",
		"--out=clang"), 1)
	got := map[string]result.Result{}
	for source, compiler := range clangCommands {
		finish(t, command(t, "run", "integer", "math", "combined", filter, "--target=custom+sim", "--timeout=10m",
			"--source="+source, "--compiler="+compiler, "--out="+source), 1)
		for id, r := range results(t, source) {
			if !strings.HasPrefix(r.Reason, "has no form") && strings.HasSuffix(id, ".ir") == (source == "llvm") {
				got[id] = r
			}
		}
	}
	seen := map[result.Status]bool{}
	for id, want := range results(t, "clang") {
		seen[want.Status] = true
		if r := got[id]; r.Status != want.Status || r.Reason != want.Reason || r.Inputs != want.Inputs ||
			r.Mismatches != want.Mismatches {
			t.Errorf("%s is %+v, and on clang+sim %+v", id, r, want)
		}
	}
	if len(seen) != 4 {
		t.Errorf("the sample has the statuses %v", seen)
	}
}

func TestACommandGetsTheSuitesHeadersAndTheBuildOptions(test *testing.T) {
	t := parallel(test)
	testenv.Clang(t)
	scratch(t, "mine/k.cl", "#include <deep/op.h>\n"+kernel(t, dialect.OpenCL, "clz_uint", "own", "clz(", "OP("),
		"mine/deep/op.h", "#define OP(x) (clz(x) + ERROR)\n")
	for status, options := range []string{"'-DERROR=1 - 1'", "-DERROR=1"} {
		finish(t, command(t, "run", "mine", "--target=custom+sim", "--timeout=10m", "--source=opencl",
			"--compiler="+clangCommands["opencl"], "--build-options="+options, "--build-options=-w", "--out=out"),
			status)
		if r := results(t, "out")["mine/clz_uint/own"]; r.Status != []result.Status{result.Pass, result.Fail}[status] {
			t.Errorf("%s gives %+v", options, r)
		}
	}
}

func TestACommandWithACUDADriver(test *testing.T) {
	t := parallel(test)
	testenv.CUDA(t)
	t.Setenv("LD_LIBRARY_PATH", filepath.Join(testenv.GPUDriver(t, "libcuda.so.1"), "lib"))
	// The stand-in runs any kernel as popc_uint.
	scratch(t, "k.cl", "kernel void popc_uint__own(global uint *out, global uint *a, uint n) {}\n", "cc.sh", planted,
		"clz.txt", kernel(t, dialect.PTX, "clz_uint", "NAME"))
	for head, status := range map[string]int{ptxHead: 0, strings.Replace(ptxHead, "sm_53", "sm_120", 1): 2} {
		write(t, "head.txt", head+"// bitexact_has_120_\n") // as a compiler of OpenCL C 1.2 answers the probe
		finish(t, command(t, "run", "k.cl", "--target=custom+cuda", "--source=opencl", "--compiler=sh cc.sh {in} {out}",
			"--out=out"), status)
	}
}
