package compilers

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

func TestNewestIn(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"clang", "clang-9", "clang-19", "clang-format-20"} {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	t.Chdir(dir)
	if got, here := newestIn(dir), newestIn("."); filepath.Base(got) != "clang-19" || here != "" {
		t.Errorf("the newest is %q, and in the current folder %q", got, here)
	}
}

func TestBeingKilledIsNoRefusal(t *testing.T) {
	if _, err := run(t.Context(), "/bin/sh", nil, "-c", "kill -KILL $$"); !errors.As(err, new(*target.Unimplemented)) {
		t.Errorf("it gives %#v", err)
	}
}

func TestCompile(t *testing.T) {
	testenv.Clang(t)
	c, err := OpenNVPTX(target.SM{}, 86)
	testenv.Must(t, err)
	compile := func(d dialect.Dialect, text string) ([]byte, error) {
		return c.Compile(t.Context(), target.Source{Name: "mine" + d.Suffix(), Dialect: d, Text: []byte(text)})
	}
	if text, err := compile(dialect.LLVM, `target triple = "nvptx-nvidia-cuda"`); err != nil ||
		!bytes.Contains(text, []byte(".address_size 32")) {
		t.Errorf("32-bit IR gives %v\n%s", err, text)
	}
	_, err = compile(dialect.OpenCL, "\nno_such_name;")
	if refusal, ok := errors.AsType[*target.BuildError](err); !ok || !strings.HasPrefix(refusal.Log, "mine.cl:2:") {
		t.Errorf("a bad source gives %v", err)
	}
	for function, want := range map[string]string{"native_cos": "llvm.cos", "native_log10": "llvm.log10",
		"lacked": "no function lacked"} {
		_, err := compile(dialect.OpenCL,
			"__attribute__((overloadable)) float lacked(float);\nkernel void k(global float *v) { *v = "+function+
				"(*v); }")
		if skip, ok := errors.AsType[*target.Unsupported](err); !ok || !strings.Contains(skip.Reason, want) {
			t.Errorf("%s gives %v, want a skip that names %q", function, err, want)
		}
	}
}
