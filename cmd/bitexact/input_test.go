package main

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

func zipOf(t *sandbox, files ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for ; len(files) > 0; files = files[2:] {
		w, err := archive.Create(files[0])
		if err == nil {
			_, err = w.Write([]byte(files[1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

const manifestText = `{"format": 1, "name": "mine", "tests": [
  {"name": "bits", "op": "__popc", "kernels": [{"label": "plain", "files": ["k.ptx"], "entry": "popc_uint__x"}]}]}
`

func TestBadInputIsRefusedWithItsCause(test *testing.T) {
	t := parallel(test)
	whole, _ := archives.Zip("float")
	good := ptxHead + kernel(t, dialect.PTX, "popc_uint", "x")
	scratch(t, "cut.zip", string(whole[:len(whole)/2]), "escape.zip", zipOf(t, "../k.ptx", good), "huge.zip",
		zipOf(t, "k.ptx", strings.Repeat(" ", 65<<20)),
		"typo.ptx", strings.Replace(good, "popc_uint", "pop_uint", 1), "mine.cl",
		kernel(t, dialect.OpenCL, "popc_uint", "x"), "base.csv", "a/b/c,Broken\n",
		"op/k.ptx", good, "op/suite.json", strings.Replace(manifestText, "__popc", "pop_uint", 1),
		"field/k.ptx", good, "field/suite.json", strings.Replace(manifestText, `"entry"`, `"entri"`, 1),
		"file/other.ptx", good, "file/suite.json", manifestText)
	t.Setenv("OCL_ICD_VENDORS", t.TempDir())
	for args, cause := range map[string]string{
		"run integre": `did you mean "integer"`, "run --target smi": `did you mean "sim"`,
		"run --level ful":    `did you mean "full"`,
		"run --without fp46": `did you mean "fp`, "show clzz_uint": `did you mean "clz_uint"`,
		"run float --filter nothing": "matches no kernel",
		"run float --filter (":       "--filter", "run float --filter double --without fp64": "nothing ran",
		"run float --resume":    "needs --out",
		"run float --shard 4/3": "--shard", "run float --target opencl": "install", "run mine.cl": "--target opencl",
		"run absent.zip":              "no such file",
		"run integer/clz_uint/scalar": "--filter",
		"run cut.zip":                 "truncated", "run escape.zip": "escapes", "run huge.zip": "limit of 64 MiB",
		"run typo.ptx": `did you mean "popc_uint"`,
		"run op":       `suite.json: tests[0].op: unknown op`,
		"run field":    `suite.json: tests[0].kernels[0]: json: unknown field "entri"`,
		"run file":     "tests[0].kernels[0].files", "run float --baseline base.csv": "Broken",
		"eval clz_uint":      "takes 1 arguments",
		"eval clz_uchar 256": "argument 1", "unpack float op": "not empty", "report absent": "absent",
		"frob": "unknown command",
	} {
		bitexact(t, 2, args, cause)
	}
}

func TestASuiteRunsAlikeHoweverItIsSaved(test *testing.T) {
	t := parallel(test)
	good := ptxHead + kernel(t, dialect.PTX, "popc_uint", "x")
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	scratch(t, "plain/k.ptx", good, "plain/suite.json", manifestText, "finder.ZIP", zipOf(t,
		"My Suite/k.ptx", windows(good), "My Suite/Suite.JSON", windows(manifestText), "My Suite/.DS_Store", "x",
		"__MACOSX/My Suite/._k.ptx", "x"))
	bitexact(t, 0, "pack plain packed.zip")
	bitexact(t, 0, "unpack packed.zip again")
	bitexact(t, 0, "run plain --out first")
	for _, path := range []string{"finder.ZIP", "packed.zip", "again"} {
		bitexact(t, 0, "run "+path+" --out out", "PASSED 1 of 1 tests")
		sameRun(t, "first", "out")
	}
}

func TestOwnKernelsNeedNoManifest(test *testing.T) {
	t := parallel(test)
	named := func(name string) string { return kernel(t, dialect.PTX, "popc_uint", "x", "popc_uint__x", name) }
	scratch(t, "my, own.PTX", ptxHead+named("popc_uint")+named("__popc__vendor")+named("helper"))
	finish(t, command(t, "list", "my, own.PTX"), 0, "my__own/popc_uint/scalar\nmy__own/popc_uint/vendor\n",
		`helper is not checked: unknown op "helper"`)
}

func TestEval(test *testing.T) {
	t := parallel(test)
	cmd := command(t, "eval", "-")
	cmd.Stdin = strings.NewReader("\ufeff__umul24 0x1000001 3\r\n\r\nconvert_int_float nan # open\n" +
		"convert_int_sat_rtn_float -0.5\nADD_RTP_FLOAT 1 1e-30\n")
	if got, want := finish(t, cmd, 0),
		"0x00000003 (3)\nunspecified\n0xffffffff (-1)\n0x3f800001 (1.0000001)\n"; got != want {
		t.Errorf("got\n%s", got)
	}
	bitexact(t, 0, "eval hadd_int -1 0", "0xffffffff")
	bitexact(t, 0, "show __byte_perm", "uint byte_perm_uint(uint a, uint b, uint c)", "HIP: __byte_perm(a, b, c)",
		"prmt.b32")
	bitexact(t, 0, "targets", "sim (bitexact PTX interpreter)")
}

func TestIgnoredEntryPointsAreReportedAndFailAStrictRun(test *testing.T) {
	t := parallel(test)
	named := func(name string) string { return kernel(t, dialect.PTX, "popc_uchar", "x", "popc_uchar__x", name) }
	scratch(t, "mine.ptx", ptxHead+named("popc_uchar")+named("hadd_itn")+named("clz"))
	bitexact(t, 0, "run mine.ptx --out out", "Verdict: partial", `did you mean "hadd_int"`,
		"clz has a meaning for each type")
	if got := load(t, "out").Ignored; !slices.Equal(got, []string{"mine/clz", "mine/hadd_itn"}) {
		t.Errorf("the report ignores %q", got)
	}
	bitexact(t, 1, "run mine.ptx --strict", "2 entry points ignored")
	write(t, "mine.ptx", ptxHead+named("popc_uchar"), "other.cl", kernel(t, dialect.OpenCL, "popc_uchar", "x"))
	bitexact(t, 0, "run mine.ptx --strict", "Verdict: conformant")
	bitexact(t, 0, "run mine.ptx other.cl", "Verdict: partial", "no kernel of other ran")
}

func TestARunDoesNotChangeTheDigestOfItsSuite(test *testing.T) {
	t := parallel(test)
	text := ptxHead + kernel(t, dialect.PTX, "popc_uchar", "x", "popc.b32", "clz.b32")
	scratch(t, "mine/k.ptx", text, "mine.zip", zipOf(t, "around/k.ptx", text))
	bitexact(t, 1, "run mine --out mine/out --write-baseline mine/known.txt")
	unfinish(t, "mine/out")
	bitexact(t, 0, "run mine --out mine/out --baseline mine/known.txt --resume", "Resuming")
	for range 2 { // which leaves earlier reports in the suite's folder
		bitexact(t, 1, "run mine --out mine/out")
	}
	unfinish(t, "mine/out")
	bitexact(t, 1, "run mine.zip --out mine/out --resume", "Resuming")
}

const openCLParams = "(__global uchar *out, __global const uchar *a, uint n) { size_t i = get_global_id(0); if (i < " +
	"n) out[i] = "

func TestTheDriverNamesTheEntryPoints(test *testing.T) {
	t := parallel(test)
	testenv.PoCL(t)
	text := "#define NAMED(type) clz_##type\n__kernel void NAMED(uchar)" + openCLParams + "clz(a[i]); }\n" +
		"__kernel inline void popc_uchar" + openCLParams + "0; }\n" +
		"__kernel inline void abs_uchar" + openCLParams + "undeclared; }\n"
	scratch(t, "mine.cl", text)
	bitexact(t, 1, "run mine.cl --target opencl --out out")
	got := results(t, "out")
	for name, want := range map[string]result.Status{"clz": result.Pass, "popc": result.Fail, "abs": result.Error} {
		if r := got["mine/"+name+"_uchar/scalar"]; r.Status != want {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestHeadersComeFromTheSuiteAndGoIntoTheReproducer(test *testing.T) {
	t := parallel(test)
	testenv.PoCL(t)
	scratch(t, "op.h", "#error the current folder's", "mine/k.cl",
		"#include \"op.h\"\n__kernel void clz_uchar"+openCLParams+"OP(a[i]); }",
		"mine/op.h", `#include "in/op.h"`, "mine/in/op.h", "#define OP clz")
	bitexact(t, 0, "run mine/k.cl --target opencl --out out", "Verdict: conformant")
	write(t, "mine/in/op.h", "#define OP popcount")
	unfinish(t, "out")
	bitexact(t, 2, "run mine/k.cl --target opencl --out out --resume", "cannot resume")
	bitexact(t, 0, "repro mine/clz_uchar/scalar mine --target opencl --out bug", "FAIL")
	finish(t, t.Command("make", "-C", "bug", "run"), 2, "wanted ", "WRONG")
}
