// Package source finds the kernels in a file's text, and rewrites the file around
// them. It compiles nothing, so one kernel's mistake does not hide the others.
package source

import (
	"bytes"
	"regexp"

	"github.com/bitexact/bitexact/internal/op/dialect"
)

// File is a source file and the kernels that its text defines.
type File struct {
	Text    []byte
	Kernels []Kernel
	// Preprocessed means that macros or conditions may add or hide kernels.
	Preprocessed bool
}

// Kernel is the definition of an entry point.
type Kernel struct {
	Name       string
	start, end int
	keyword    [2]int // where the word that makes it a kernel stands
	called     bool   // other code in the file names it
}

var (
	keywords = map[dialect.Dialect]*regexp.Regexp{
		dialect.PTX:    regexp.MustCompile(`\.entry\b`),
		dialect.OpenCL: regexp.MustCompile(`kernel\b`),
		dialect.CUDA:   regexp.MustCompile(`__global__\b`),
		dialect.HIP:    regexp.MustCompile(`__global__\b`),
	}
	directive = regexp.MustCompile(`^#\s*(define|if)`)
	// What may stand before the keyword, and belongs to the kernel.
	leader = regexp.MustCompile(`(?:(?:\.visible|\.weak|extern|"C"|void|__attribute__\s*\(\([^;{}]*\)\)|__launch_bounds__\s*\([^;{}]*\))\s*)+$`)
	// The name follows any attributes. A PTX entry may have no parameter list.
	name = regexp.MustCompile(`^(?:\s|void\b|(?:__attribute__|__launch_bounds__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*([\w$%]+)\s*[({.]`)
)

// Scan finds the kernels that are written out in a text. It finds none in LLVM IR.
func Scan(d dialect.Dialect, text []byte) *File {
	f := &File{Text: text}
	keyword := keywords[d]
	if keyword == nil {
		return f
	}
	code := f.code()
	for done := 0; ; {
		found := keyword.FindIndex(code[done:])
		if found == nil {
			f.markCalled(code)
			return f
		}
		from, at, after := done, done+found[0], done+found[1]
		done = after
		if d == dialect.OpenCL && bytes.HasSuffix(code[:at], []byte("__")) {
			at -= 2
		}
		body := after + bytes.IndexAny(code[after:], "{;")
		if d != dialect.PTX && at > 0 && isWord(code[at-1]) || body < after || code[body] == ';' {
			continue
		}
		named := name.FindSubmatch(code[after : body+1])
		if named == nil {
			continue
		}
		k := Kernel{Name: string(named[1]), start: at, end: closing(code, body), keyword: [2]int{at, after}}
		from += 1 + bytes.LastIndexAny(code[from:at], ";{}")
		if lead := leader.FindIndex(code[from:at]); lead != nil {
			k.start = from + lead[0]
		}
		f.Kernels, done = append(f.Kernels, k), k.end
	}
}

// markCalled finds the kernels whose name stands before a parenthesis more than once.
func (f *File) markCalled(code []byte) {
	uses := map[string]int{}
	for before := range bytes.SplitSeq(code, []byte("(")) {
		before = bytes.TrimSpace(before)
		start := len(before)
		for start > 0 && isWord(before[start-1]) {
			start--
		}
		uses[string(before[start:])]++
	}
	for i, k := range f.Kernels {
		f.Kernels[i].called = uses[k.Name] > 1
	}
}

func isWord(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

// closing returns the position after the brace that matches the one at open.
func closing(code []byte, open int) int {
	depth := 0
	for i, c := range code[open:] {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return open + i + 1
			}
		}
	}
	return len(code)
}

// code returns the text with spaces for its comments, its directives and every string but "C".
func (f *File) code() []byte {
	code := bytes.Clone(f.Text)
	for i := 0; ; {
		next := bytes.IndexAny(code[i:], `/#"`)
		if next < 0 {
			return code
		}
		i += next
		rest, size := code[i:], 0
		switch {
		case bytes.HasPrefix(rest, []byte("/*")):
			comment, _, closed := bytes.Cut(rest[2:], []byte("*/"))
			if size = len(rest); closed {
				size = len(comment) + 4
			}
		case bytes.HasPrefix(rest, []byte("//")):
			size = until(rest, '\n')
		case rest[0] == '#':
			size = until(rest, '\n')
			f.Preprocessed = f.Preprocessed || directive.Match(rest[:size])
		case bytes.HasPrefix(rest, []byte(`"C"`)):
			i += 2
		case rest[0] == '"':
			size = until(rest, '"')
		}
		blank(rest[:size])
		i += max(size, 1)
	}
}

// until measures a text up to and with the next end or line feed that no backslash escapes.
func until(text []byte, end byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case end, '\n':
			return i + 1
		}
	}
	return len(text)
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
