package ptx_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/ptx"
)

func sample(t testing.TB) string {
	text, err := os.ReadFile("testdata/everything.ptx")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The sample is in the printer's own layout, which this pins.
func TestPrintsWhatItParsed(t *testing.T) {
	want := sample(t)
	for _, text := range []string{want, strings.ReplaceAll(want, "\n", "\r\n"), "\ufeff" + want,
		strings.ReplaceAll(want, ", %", " ,\t%"), strings.ReplaceAll(want, "+-", "-")} {
		module, err := ptx.Parse("everything.ptx", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := module.String(); got != want {
			t.Fatalf("printed:\n%s", got)
		}
	}
}

func TestErrorsGiveFileLineAndColumn(t *testing.T) {
	const head = ".version 7.0\n.target sm_75\n"
	for text, want := range map[string]string{
		head + ".entry k() {\n  add.u32 %r0, %r1,;\n}":             "x.ptx:4:20:",
		head + ".entry k() {\n  ld.u32 %r0, [%r1;\n}":              "x.ptx:4:19:",
		head + ".global .b8 x[4] = {1, 2;":                         "x.ptx:3:25:",
		head + "/* open":                                           "x.ptx:3:1:",
		head + ".entry k() " + strings.Repeat("{", 100_000):        "x.ptx:3:",
		head + ".global .b8 x = " + strings.Repeat("(", 1_000_000): "x.ptx:3:",
	} {
		if _, err := ptx.Parse("x.ptx", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
	if _, err := ptx.Parse("x.ptx", make([]byte, 64<<20+1)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a text past the limit gives %v", err)
	}
}

func TestOtherSpellingsParse(t *testing.T) {
	for text, want := range map[string]string{
		".global .f64 x = .5e+1;":                          "x = 0d4014000000000000;",
		".global .u32 x = WARP_SZ*2 + -WARP_SZ;":           "x = 32;",
		".func f() { mov.b32 %1, v .x; mov.b32 %2, 7%4; }": "%1, v.x;\n\tmov.b32 %2, 3;",
		".align 8 .global .u32 x;":                         ".global .align 8 .u32 x;",
		"#line 3 \"a.cu\"\n# 4 \"b.cu\"\n.func f();":       ".func f();",
		`.file 1 "a.cu" .func f() {.loc 1 2 3 ret;}`:       "\t.loc 1 2 3\n\tret;",
	} {
		if m, err := ptx.ParseStrict("x.ptx", []byte(text)); err != nil || !strings.Contains(m.String(), want) {
			t.Errorf("%s: got %v, %v", text, m, err)
		}
	}
}

func TestOnlyAStrictParseRefusesWhatPtxasDoes(t *testing.T) {
	for _, text := range []string{
		".func f() { ld.u32 r, [a-1]; }", ".func f() { ret;; }", ".global .f32 x = -0f3F800000;",
		".global .b32 .align 4 x;", "// é",
		".target sm_75 .version 8.0", ".version 8.0 .version 8.0", ".address_size 64 .target sm_75",
		".address_size 64 .address_size 64",
	} {
		_, lenient := ptx.Parse("x.ptx", []byte(text))
		if _, strict := ptx.ParseStrict("x.ptx", []byte(text)); lenient != nil || strict == nil ||
			errors.Is(strict, errors.ErrUnsupported) {
			t.Errorf("%s: Parse gives %v, and ParseStrict %v", text, lenient, strict)
		}
	}
}

func TestAStrictParseOwnsUpToItsLimits(t *testing.T) {
	for _, text := range []string{".func f() " + strings.Repeat("{", 101), ".version 9.5 .target sm_130 .novel 1"} {
		if _, err := ptx.ParseStrict("x.ptx", []byte(text)); !errors.Is(err, errors.ErrUnsupported) ||
			!errors.As(err, new(*ptx.SyntaxError)) {
			t.Errorf("%.50s: got %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, text string) {
		module, err := ptx.Parse("f.ptx", []byte(text))
		if err != nil {
			return
		}
		if again, err := ptx.Parse("printed.ptx", []byte(module.String())); err != nil ||
			again.String() != module.String() {
			t.Errorf("does not round-trip (%v):\n%s", err, module)
		}
	})
}
