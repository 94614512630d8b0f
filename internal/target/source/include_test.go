package source

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/target"
)

var headers = map[string][]byte{"top.h": nil, "op.h": nil, "sub/op.h": nil, "sub/deep/x.h": nil}

func rewritten(text string, fallback Fallback) string {
	s := &stage{
		Source: target.Source{Name: "sub/k.cl", Text: []byte(text), Headers: headers}, fallback: fallback,
		dir: "/SUITE",
	}
	return string(s.rewrite(s.Name, s.Text))
}

func TestResolve(t *testing.T) {
	for text, want := range map[string]string{
		`#include "op.h"`:                                `"/SUITE/sub/op.h"`,
		`#include <op.h>`:                                `"/SUITE/op.h"`,
		`#include "top.h"`:                               `"/SUITE/top.h"`,
		`#include "../op.h"`:                             `"/SUITE/op.h"`,
		`#include ".\deep\x.h"`:                          `"/SUITE/sub/deep/x.h"`,
		"\uFEFF#include\"op.h\"":                         `"/SUITE/sub/op.h"`,
		"int x;\r  #  include \"op.h\"\r":                `"/SUITE/sub/op.h"`,
		"/* a\n */ # /**/ include /*\n*/ <top.h>":        `"/SUITE/top.h"`,
		"#inc\\\r\nlude \"to\\\np.h\"\n":                 `"/SUITE/top.h"`,
		`%:include_next "op.h"`:                          `"/SUITE/sub/op.h"`,
		`#if __has_include ( "op.h")`:                    `"/SUITE/sub/op.h"`,
		`#include "cuda_fp16.h"`:                         `<cuda_fp16.h>`,
		`#include "../../op.h"`:                          nowhere(0),
		`#include <../op.h>`:                             nowhere(0),
		`#include "/top.h"`:                              nowhere(0),
		"#define H \"op.h\"\n#include H":                 "#include H",
		"#define H \"top.h\"\n#include H":                nowhere(0),
		"#define H \"op.h\"\n#define H S(x)\n#include H": nowhere(0),
		`#include UNDEFINED`:                             nowhere(0),
		`char *s = "#include <op.h>";`:                   `"#include <op.h>"`,
	} {
		got := rewritten(text, Toolkit)
		if !strings.Contains(got, want) || strings.Contains(got, "/SUITE") && !hasDirective([]byte(text)) {
			t.Errorf("%q becomes %q, want %q in it", text, got, want)
		}
	}
	if got := rewritten("#include <stdio.h>", None); !strings.Contains(got, nowhere(0)) {
		t.Errorf("without a toolkit, a name that the suite lacks becomes %q", got)
	}
}

func TestCompile(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	compile := func(text string, compiler func([]byte) (int, error)) error {
		_, err := Compile(target.Source{Name: "sub/k.cl", Text: []byte(text), Headers: headers}, None, compiler)
		return err
	}
	echo := func(text []byte) (int, error) { return 0, &target.BuildError{Log: string(text)} }
	if err := compile("no directive\r\n", echo); err.Error() != "does not build: no directive\r\n" {
		t.Errorf("a plain text becomes %q", err)
	}
	if err := compile("#include MACRO", echo); !errors.As(err, new(*target.Unimplemented)) {
		t.Errorf("a macro that cannot be followed gives %v", err)
	}
	err := compile(`#include "op.h"`, func([]byte) (int, error) {
		if copied, _ := filepath.Glob(temp + "/*/sub/*.h"); len(copied) != 1 {
			t.Errorf("the copies are %q", copied)
		}
		return 0, nil
	})
	if left, _ := os.ReadDir(temp); err != nil || len(left) != 0 {
		t.Errorf("the build gives %v, and leaves %v", err, left)
	}
}

// FuzzRewrite checks that lines keep their numbers, and that no directive leads out of the suite.
func FuzzRewrite(f *testing.F) {
	f.Add("#define A \\\n 1\n#include \"op.h\"\n/* */ #include <../x>\n")
	f.Fuzz(func(t *testing.T, text string) {
		got, lines := []byte(rewritten(text, None)), LogicalLines([]byte(text))
		if bytes.Count(got, []byte("\n")) != bytes.Count(lines, []byte("\n"))+2 {
			t.Errorf("%q becomes %q", text, got)
		}
		for _, match := range request.FindAllSubmatch(got, -1) {
			if d := (directive{operand: string(match[1])}); !d.isMacro() && !strings.HasPrefix(d.operand, `"/SUITE/`) &&
				!strings.HasPrefix(d.operand, `"/dev/null/`) {
				t.Errorf("%q becomes %q", text, got)
			}
		}
	})
}
