package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

// withFilesUpTo returns the command under a limit on the size of a file, which is to it as a full disk.
func withFilesUpTo(t *sandbox, kib int, args string) *exec.Cmd {
	cmd := command(t, strings.Fields(args)...)
	cmd.Path = testenv.Tool(t, "bash")
	cmd.Args = append([]string{"bash", "-c", fmt.Sprintf(`ulimit -f %d; exec "$0" "$@"`, kib)}, cmd.Args...)
	return cmd
}

// blamesNobody wants a command to end with an error that has some texts, and with no kernel accused.
func blamesNobody(t *sandbox, cmd *exec.Cmd, texts ...string) {
	t.Helper()
	out := finish(t, cmd, 2, texts...)
	for _, accusation := range []string{"not conformant", "\nERROR ", "\nFAIL ", "\nCRASH "} {
		if strings.Contains("\n"+out, accusation) {
			t.Errorf("it prints %q:\n%s", accusation, out)
		}
	}
}

func TestAFullTemporaryFolderIsNobodysFault(test *testing.T) {
	t := parallel(test)
	blamesNobody(t, withFilesUpTo(t, 0, "run integer --filter /clz_uint/scalar"), "temporary folder")
}

func TestAFullCacheIsNotPoCLsFault(test *testing.T) {
	t := parallel(test)
	testenv.PoCL(t)
	t.Setenv("POCL_CACHE_DIR", t.TempDir())
	// PoCL writes a source to its cache, and this one alone does not fit.
	right := kernel(t, dialect.OpenCL, "clz_uint", "own")
	scratch(t, "mine/large.cl", right+"/*"+strings.Repeat(" padding\n", 1<<19)+"*/\n")
	blamesNobody(t, withFilesUpTo(t, 1, "run integer --target opencl --filter /clz_uint/scalar"), "cannot take 16 MiB")
	blamesNobody(t, withFilesUpTo(t, 4<<10, "run mine --target opencl --out out"), "cannot take 16 MiB")
	if r := results(t, "out")["mine/clz_uint/own"]; r.Status != result.Missing {
		t.Errorf("the kernel that met the full cache is %+v", r)
	}
}

// plantedCompiler makes a folder with a kernel and the compiler planted, after some lines of its own.
func plantedCompiler(t *sandbox, lines string) *exec.Cmd {
	scratch(t, "k.cl", "kernel void clz_uint__own(global uint *out, global uint *a, uint n) {}\n",
		"cc.sh", lines+planted, "head.txt", ptxHead, "clz.txt", kernel(t, dialect.PTX, "clz_uint", "NAME"))
	return command(t, "run", "k.cl", "--jobs=1", "--target=custom+sim", "--source=opencl",
		"--compiler=sh cc.sh {in} {out}")
}

func TestACompilerThatBreaksInTheMiddleOfARun(test *testing.T) {
	t := parallel(test)
	const afterSelfTest = `[ -e tested ] && { %s; }; grep -q self_test "$1" && touch tested`
	for then, want := range map[string]string{
		"echo the licence has expired; exit 1":      "the licence has expired",
		"kill -SEGV $$":                             "the compiler died (SIGSEGV)",
		`cp head.txt "$2"; exit`:                    "can no longer run even a kernel in OpenCL C",
		"LC_ALL=C cat head.txt > /dev/full; exit 1": "could not be written, so no kernel is to blame: cat: write error",
	} {
		blamesNobody(t, plantedCompiler(t, fmt.Sprintf(afterSelfTest, then)), want)
	}
}

func TestATargetMustStoreItsConstant(test *testing.T) {
	t := parallel(test)
	const alter = `[ "$3" ] || { sh "$0" "$1" "$2.right" as-planted; sed '%s' "$2.right" > "$2"; exit; }`
	finish(t, plantedCompiler(t, fmt.Sprintf(alter, "")), 0)
	for change, want := range map[string]string{
		`s/st.global.u32 .%at.,[^;]*;//`:               "it stores nothing",
		`s/0x12345678/0x78563412/`:                     "it stores 0x78563412, not 0x12345678",
		`s/0x12345678;/&st.global.u32 [%at+4], 0;/`:    "out",
		`s/0x12345678;/&trap;/`:                        "trap",
		`s/bitexact_self_test/renamed/`:                "bitexact_self_test",
		`s/st.global.u32 .%at.,/no.such.thing [%at],/`: "does not build",
	} {
		blamesNobody(t, plantedCompiler(t, fmt.Sprintf(alter, change)), "only stores a constant", want)
	}
}
