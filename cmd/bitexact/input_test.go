package main

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

func zipOf(t *testing.T, files ...string) string {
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

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	whole, _ := archives.Zip("float")
	good := ptxHead + kernel(t, dialect.PTX, "popc_uint", "x")
	scratch(t, "cut.zip", string(whole[:len(whole)/2]), "escape.zip", zipOf(t, "../k.ptx", good), "huge.zip", zipOf(t, "k.ptx", strings.Repeat(" ", 65<<20)),
		"typo.ptx", strings.Replace(good, "popc_uint", "pop_uint", 1), "mine.cl", kernel(t, dialect.OpenCL, "popc_uint", "x"), "base.csv", "a/b/c,Broken\n",
		"op/k.ptx", good, "op/suite.json", strings.Replace(manifestText, "__popc", "pop_uint", 1),
		"field/k.ptx", good, "field/suite.json", strings.Replace(manifestText, `"entry"`, `"entri"`, 1),
		"file/other.ptx", good, "file/suite.json", manifestText)
	t.Setenv("OCL_ICD_VENDORS", t.TempDir())
	for args, cause := range map[string]string{
		"run integre": `did you mean "integer"`, "run --target smi": `did you mean "sim"`, "run --level ful": `did you mean "full"`,
		"run --without fp46": `did you mean "fp`, "show clzz_uint": `did you mean "clz_uint"`, "run float --filter nothing": "matches no kernel",
		"run float --filter (": "--filter", "run float --filter double --without fp64": "nothing ran", "run float --resume": "needs --out",
		"run float --shard 4/3": "--shard", "run float --target opencl": "install", "run mine.cl": "--target opencl", "run absent.zip": "no such file",
		"run integer/clz_uint/scalar": "--filter",
		"run cut.zip":                 "truncated", "run escape.zip": "escapes", "run huge.zip": "limit of 64 MiB", "run typo.ptx": `did you mean "popc_uint"`,
		"run op": `suite.json: tests[0].op: unknown op`, "run field": `suite.json: tests[0].kernels[0]: json: unknown field "entri"`,
		"run file": "tests[0].kernels[0].files", "run float --baseline base.csv": "Broken", "eval clz_uint": "takes 1 arguments",
		"eval clz_uchar 256": "argument 1", "unpack float op": "not empty", "report absent": "absent", "frob": "unknown command",
	} {
		bitexact(t, 2, args, cause)
	}
}

func TestASuiteRunsAlikeHoweverItIsSaved(t *testing.T) {
	good := ptxHead + kernel(t, dialect.PTX, "popc_uint", "x")
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	scratch(t, "plain/k.ptx", good, "plain/suite.json", manifestText, "finder.ZIP", zipOf(t,
		"My Suite/k.ptx", windows(good), "My Suite/Suite.JSON", windows(manifestText), "My Suite/.DS_Store", "x", "__MACOSX/My Suite/._k.ptx", "x"))
	bitexact(t, 0, "pack plain packed.zip")
	bitexact(t, 0, "unpack packed.zip again")
	bitexact(t, 0, "run plain --out first")
	for _, path := range []string{"finder.ZIP", "packed.zip", "again"} {
		bitexact(t, 0, "run "+path+" --out out", "PASSED 1 of 1 tests")
		sameRun(t, "first", "out")
	}
}

func TestOwnKernelsNeedNoManifest(t *testing.T) {
	named := func(name string) string { return kernel(t, dialect.PTX, "popc_uint", "x", "popc_uint__x", name) }
	scratch(t, "my, own.PTX", ptxHead+named("popc_uint")+named("__popc__vendor")+named("helper"))
	finish(t, command(t, "list", "my, own.PTX"), 0, "my__own/popc_uint/scalar\nmy__own/popc_uint/vendor\n", `helper is not checked: unknown op "helper"`)
}

func TestEval(t *testing.T) {
	cmd := command(t, "eval", "-")
	cmd.Stdin = strings.NewReader("\ufeff__umul24 0x1000001 3\r\n\r\nconvert_int_float nan # open\nconvert_int_sat_rtn_float -0.5\nADD_RTP_FLOAT 1 1e-30\n")
	if got, want := finish(t, cmd, 0), "0x00000003 (3)\nunspecified\n0xffffffff (-1)\n0x3f800001 (1.0000001)\n"; got != want {
		t.Errorf("got\n%s", got)
	}
	bitexact(t, 0, "eval hadd_int -1 0", "0xffffffff")
	bitexact(t, 0, "show __byte_perm", "uint byte_perm_uint(uint a, uint b, uint c)", "HIP: __byte_perm(a, b, c)", "prmt.b32")
	bitexact(t, 0, "targets", "sim (bitexact PTX interpreter)")
}
