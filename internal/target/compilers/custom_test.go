package compilers

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
)

// script returns a compiler that is a line of sh, and a source whose files are $0 and $1 there.
func script(line string) (*Custom, target.Source) {
	return &Custom{name: "mycc", path: "/bin/sh", output: dialect.PTX},
		target.Source{
			Name: "$(exit 3) a.cl", Dialect: dialect.OpenCL, Text: []byte("text"),
			Options: []string{"-c", line, "{in}", "{out}"},
		}
}

func TestEachEndOfACommand(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	is := func(as any) func(error) bool { return func(err error) bool { return errors.As(err, as) } }
	refused, fault := is(new(*target.BuildError)), new(*target.Fault)
	for _, c := range []struct {
		line, want string
		kind       func(error) bool
	}{
		{`echo "$0:1: wrong" >&2; exit 2`, "$(exit 3) a.cl:1: wrong\nmycc: exit status 2", refused},
		{`cp $0 $1; exit 1`, "exit status 1", refused},
		{`echo fine`, "fine\nmycc wrote nothing to {out}", refused},
		{`: > $1`, "wrote nothing", refused},
		{`yes | head -c 1000000; exit 1`, "y\nmycc: exit status 1", refused},
		{`kill -KILL $$`, "out of memory", is(new(*target.Unimplemented))},
		{`sh -c 'kill -KILL $$'; exit`, "out of memory", is(new(*target.Unimplemented))},
		{`sh -c 'kill -ABRT $$'; exit`, "the compiler died (SIGABRT)", is(new(*target.Fault))},
		{`exit 255`, "exit status 255", refused},
		{`echo last words; kill -SEGV $$`, "the compiler died (SIGSEGV)", is(fault)},
	} {
		compiler, src := script(c.line)
		if _, err := compiler.Compile(t.Context(), src); !c.kind(err) || !strings.Contains(err.Error(), c.want) ||
			len(err.Error()) > maxLog+100 {
			t.Errorf("%s gives %.200v, want %q", c.line, err, c.want)
		}
	}
	if *fault == nil || (*fault).Log != "last words" {
		t.Errorf("the crash is %+v", *fault)
	}
	// A server that the command leaves behind, as compilers' caches do, holds its output open.
	compiler, src := script(`sleep 1 & cp {in} {out}`)
	if got, err := compiler.Compile(t.Context(), src); string(got) != "text" || err != nil {
		t.Errorf("a copy gives %q, %v", got, err)
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

func TestOnlyLibclcIsExcusedAMissingFunction(t *testing.T) {
	compiler, src := script(`echo '.extern .func _Z3clzj ();' > $1`)
	if _, err := compiler.Compile(t.Context(), src); err != nil {
		t.Errorf("another library gives %v, and not the PTX that will not load", err)
	}
	src.Options = append(src.Options, "/usr/lib/clc/nvptx64--nvidiacl.bc")
	if _, err := compiler.Compile(t.Context(), src); !errors.As(err, new(*target.Unsupported)) {
		t.Errorf("libclc gives %v", err)
	}
}

func TestTheProbeFindsWhatTheCommandHas(t *testing.T) {
	testenv.SPIRV(t)
	for _, c := range []struct {
		source, output dialect.Dialect
		arguments      string
		openCLC        int
		has, lacks     []ext.Name
	}{
		{dialect.OpenCL, dialect.PTX, "--target=nvptx64 -march=sm_60 -S --cuda-path=/dev/null", 120,
			[]ext.Name{ext.FP64, ext.BeforeSM70}, []ext.Name{ext.SubGroupBallot, ext.SM61}},
		{dialect.OpenCL, dialect.SPIRV,
			"--target=spirv64 -c -cl-std=CL2.0 -Xclang -cl-ext=-cl_khr_fp64,-__opencl_c_fp64", 200,
			[]ext.Name{ext.FP16, ext.SubGroupBallot, ext.WorkGroupCollectives},
			[]ext.Name{ext.FP64, ext.WorkGroupArithmetic}},
		{dialect.CUDA, dialect.PTX,
			"--cuda-device-only --cuda-gpu-arch=sm_80 -nocudainc -nocudalib -S -D__global__=__attribute__((global)) " +
				"-DCUDA_VERSION=12040", 0,
			[]ext.Name{ext.FP64, ext.SM80, ext.CUDA122}, []ext.Name{ext.FP8, ext.SM86, ext.CUDA128, ext.BeforeSM70}},
		{dialect.LLVM, dialect.SPIRV, "--target=spirv64 -c", 0, []ext.Name{ext.FP64}, []ext.Name{ext.SM61}},
	} {
		compiler, err := OpenCustom("clang-19", strings.Fields(c.arguments+" {in} -o {out}"), c.source, c.output)
		testenv.Must(t, err)
		d := compiler.Describe()
		for _, name := range slices.Concat(c.has, c.lacks) {
			if d.Extension(name).Present != slices.Contains(c.has, name) || d.OpenCLC != c.openCLC {
				t.Errorf("%s has OpenCL C %d and %+v", c.arguments, d.OpenCLC, d.Extension(name))
			}
		}
	}
}
