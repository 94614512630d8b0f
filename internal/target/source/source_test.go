package source

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op/dialect"
)

var samples = map[dialect.Dialect]string{
	dialect.OpenCL: `// __kernel void commented(void) {}
int my_kernel(int x) { return x; }
__kernel void declared(int x);
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void first(void) { if (1) { printf("}"); } }
/* } */ __kernel __attribute__((vec_type_hint(int))) void
second(void) {
#define KEPT 1
}`,
	dialect.CUDA: `extern "C" __global__ void __launch_bounds__(64) first() {}
extern "C" {
void __global__ second() {}
}`,
	dialect.PTX: ".func f() { ret; }\n.visible .entry first(.param .u32 n) .maxntid 64 { { ret; } }\n" +
		".entry second\n{ ret; }",
}

func TestFindsAndDropsKernels(t *testing.T) {
	for d, text := range samples {
		f := Scan(d, []byte(text))
		var names []string
		for _, k := range f.Kernels {
			names = append(names, k.Name)
		}
		if !slices.Equal(names, []string{"first", "second"}) {
			t.Errorf("%s: found %v", d, names)
		}
		rest := string(f.Only())
		for _, gone := range []string{"first", "second", "reqd_work", ".visible", `"C" _`, "void _"} {
			if strings.Contains(rest, gone) {
				t.Errorf("%s: %q is left in:\n%s", d, gone, rest)
			}
		}
		if strings.Contains(text, "KEPT") != strings.Contains(rest, "KEPT") {
			t.Errorf("%s: a directive is lost", d)
		}
	}
}

func TestKeepsAKernelThatAnotherCalls(t *testing.T) {
	text := "kernel void helper(void) {}\nkernel void first(void) { helper (); }"
	if got := Scan(dialect.OpenCL, []byte(text)).Only("first"); string(got) != text {
		t.Errorf("got %s", got)
	}
}

func FuzzScan(f *testing.F) {
	for d, text := range samples {
		f.Add(string(d), []byte(text))
	}
	f.Fuzz(func(t *testing.T, d string, text []byte) {
		file := Scan(dialect.Dialect(d), text)
		var names []string
		for _, k := range file.Kernels {
			names = append(names, k.Name)
		}
		if !bytes.Equal(file.Only(names...), text) {
			t.Error("keeping every kernel changes the text")
		}
		if newline := []byte("\n"); bytes.Count(file.Only(), newline) != bytes.Count(text, newline) ||
			bytes.Count(file.Emptied(), newline) != bytes.Count(text, newline) {
			t.Error("dropping kernels changes the line numbers")
		}
	})
}

func TestDropsAKernelThatOnlyADroppedOneCalls(t *testing.T) {
	f := Scan(dialect.OpenCL,
		[]byte("kernel void bad(void);\nkernel void bad(void) { '}'; BROKEN }\nkernel void user(void) { bad(); }\n"+
			"inline kernel void other(void) {}"))
	if got := string(f.Only("other")); strings.Contains(got, "BROKEN") || !strings.Contains(got, "other") {
		t.Errorf("got %s", got)
	}
	if got := string(f.Only("user")); !strings.Contains(got, "BROKEN") || strings.Contains(got, "inline") {
		t.Errorf("got %s", got)
	}
}

func TestKeepsWhatAnEntryPointMayComeFrom(t *testing.T) {
	f := Scan(dialect.OpenCL,
		[]byte("kernel void NAME(void) {}\nkernel inline void odd(void) {}\nkernel void plain(void) {\n"+
			"#define A \\\n B\n}"))
	f.Correct([]string{"made", "odd", "plain"})
	for entry, want := range map[string]string{"made": "kernel void NAME(void) {}",
		"odd": "kernel inline void odd(void) {}"} {
		if got := strings.Join(strings.Fields(string(f.Only(entry))), " "); got != want+` #define A \ B` {
			t.Errorf("%s: got %s", entry, got)
		}
	}
}
