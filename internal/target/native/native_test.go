package native

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"github.com/bitexact/bitexact/internal/target"
)

func TestBind(t *testing.T) {
	libc, err := Load("libabsent.so", "libc.so.6")
	if err != nil {
		t.Fatal(err)
	}
	var api struct {
		Length func(*byte) int `c:"strlen" other:"no_such_function"`
		Absent func()          `c:"no_such_function,optional"`
	}
	if err := libc.Bind(&api, "c"); err != nil || api.Absent != nil || api.Length(CString("four")) != 4 {
		t.Errorf("binding gives %v", err)
	}
	if err := libc.Bind(&api, "other"); err == nil || !strings.Contains(err.Error(), "lacks no_such_function") {
		t.Errorf("a missing symbol gives %v", err)
	}
	if file := libc.File("getpid"); !filepath.IsAbs(file) {
		t.Errorf("the C library is in %q", file)
	}
}

func TestLoadSaysWhyAFileDoesNotLoad(t *testing.T) {
	prefix := t.TempDir()
	if err := os.Mkdir(prefix+"/lib64", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(prefix+"/lib64/libbroken.so", []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := (Toolkit{Usual: prefix}).Load("libabsent.so", "libbroken.so"); err == nil ||
		!strings.Contains(err.Error(), prefix) {
		t.Errorf("loading gives %v", err)
	}
}

func TestParams(t *testing.T) {
	var p Params
	for _, value := range []target.Value{{1}, bytes.Repeat([]byte{2}, 1000)} {
		args := []target.Arg{value, target.LocalMemory(3), target.Pointer{Offset: 7}, target.LocalMemory(4)}
		if err := p.Set(args,
			func(p target.Pointer) (uint64, error) { return 1<<40 + uint64(p.Offset), nil }); err != nil {
			t.Fatal(err)
		}
		at := unsafe.Slice(p.Array(), 2)
		if !bytes.Equal(unsafe.Slice((*byte)(at[0]), len(value)), value) || *(*uint64)(at[1]) != 1<<40+7 ||
			uintptr(at[1])%valueAlignment != 0 || p.Shared != 7 {
			t.Errorf("a value of %d bytes gives %+v", len(value), p)
		}
	}
}

func TestCheckRange(t *testing.T) {
	for r, want := range map[[2]int]bool{{0, 4}: true, {4, 0}: true, {1, 4}: false, {5, 0}: false, {-1, 1}: false,
		{1, -1}: false, {math.MaxInt, 2}: false} {
		if err := CheckRange(make([]byte, 4), r[0], r[1]); (err == nil) != want {
			t.Errorf("the range %v gives %v", r, err)
		}
	}
}
