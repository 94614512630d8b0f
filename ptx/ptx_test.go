package ptx_test

import (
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
	for _, text := range []string{want, strings.ReplaceAll(want, "\n", "\r\n"), "\ufeff" + want, strings.ReplaceAll(want, ", %", " ,\t%"), strings.ReplaceAll(want, "+-", "-")} {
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

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, text string) {
		module, err := ptx.Parse("f.ptx", []byte(text))
		if err != nil {
			return
		}
		if again, err := ptx.Parse("printed.ptx", []byte(module.String())); err != nil || again.String() != module.String() {
			t.Errorf("does not round-trip (%v):\n%s", err, module)
		}
	})
}
