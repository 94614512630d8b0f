// Package source reads and rewrites the text of kernels' files. It finds their kernels, cuts a file down to some of
// them, and makes a compiler read the files that a source includes from its suite. It compiles nothing, and may
// miss kernels or misread their names: only a compiler knows a file's entry points.
package source

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/bitexact/bitexact/internal/op/dialect"
)

// File is a source file and the kernels that its text defines.
type File struct {
	Text    []byte
	Kernels []Kernel
	// Macros means that a macro may define further kernels.
	Macros bool

	code       []byte   // Text, less what Scan does not read
	directives [][]byte // of the preprocessor
	index      *index
}

// Kernel is the definition of an entry point.
type Kernel struct {
	// Name is empty if the declaration has an unknown form.
	Name string
	Line int

	start, body, end int
	keyword          [2]int // where the word that makes it a kernel stands
}

var (
	keywords = map[dialect.Dialect]*regexp.Regexp{
		dialect.PTX:    regexp.MustCompile(`\.entry\b`),
		dialect.OpenCL: regexp.MustCompile(`kernel\b`),
		dialect.CUDA:   regexp.MustCompile(`__global__\b`),
		dialect.HIP:    regexp.MustCompile(`__global__\b`),
	}
	word      = regexp.MustCompile(`[\w$%]+`)
	character = regexp.MustCompile(`^'\\?.'`)
	// What may stand before the keyword, and belongs to the kernel.
	leader = regexp.MustCompile(`(?:(?:\.visible|\.weak|extern|"C"|void|static|inline|template\s*<[^;{}]*>|__attribute__\s*\(\([^;{}]*\)\)|__launch_bounds__\s*\([^;{}]*\))\s*)+$`)
	// The name follows any attributes. A PTX entry may have no parameter list.
	name = regexp.MustCompile(`^(?:\s|void\b|(?:__attribute__|__launch_bounds__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*([\w$%]+)\s*[({.]`)
)

// Scan finds the kernels that are written out in a text. It finds none in LLVM IR.
func Scan(d dialect.Dialect, text []byte) *File {
	f := &File{Text: text}
	if keywords[d] == nil {
		return f
	}
	f.code, f.directives = Strip(text)
	f.Macros = slices.ContainsFunc(f.directives, func(line []byte) bool {
		at, _ := findKeyword(d, line, 0)
		return at >= 0 && bytes.Contains(line[:at], []byte("define"))
	})
	for done, line, counted := 0, 1, 0; ; {
		at, after := findKeyword(d, f.code, done)
		if at < 0 {
			return f
		}
		body := after + bytes.IndexAny(f.code[after:], "{;")
		if body < after {
			return f
		}
		if f.code[body] == ';' { // a declaration alone, which calls nothing
			blank(f.code[at:body])
			done = body
			continue
		}
		line, counted = line+bytes.Count(text[counted:at], []byte("\n")), at
		k := Kernel{Line: line, start: at, body: body, end: Closing(f.code, body), keyword: [2]int{at, after}}
		if named := name.FindSubmatch(f.code[after : body+1]); named != nil {
			k.Name = string(named[1])
		}
		from := done + 1 + bytes.LastIndexAny(f.code[done:at], ";{}")
		if lead := leader.FindIndex(f.code[from:at]); lead != nil {
			k.start = from + lead[0]
		}
		f.Kernels, done = append(f.Kernels, k), k.end
	}
}

// findKeyword returns the bounds of the next word that makes a function a kernel, or -1.
func findKeyword(d dialect.Dialect, code []byte, from int) (at, after int) {
	for {
		found := keywords[d].FindIndex(code[from:])
		if found == nil {
			return -1, -1
		}
		at, after = from+found[0], from+found[1]
		if d == dialect.OpenCL && bytes.HasSuffix(code[:at], []byte("__")) {
			at -= 2
		}
		if from = after; d == dialect.PTX || at == 0 || !isWord(code[at-1]) {
			return at, after
		}
	}
}

// Correct gives each kernel the name of the file's true entry point that its declaration holds, or else no name.
func (f *File) Correct(entries []string) {
	known := map[string]bool{}
	for _, entry := range entries {
		known[entry] = true
	}
	for i, k := range f.Kernels {
		if known[k.Name] {
			continue
		}
		words := word.FindAll(f.code[k.keyword[1]:k.body], -1)
		if at := slices.IndexFunc(words, func(w []byte) bool { return known[string(w)] }); at >= 0 {
			f.Kernels[i].Name = string(words[at])
		} else {
			f.Kernels[i].Name = ""
		}
	}
	f.index = nil
}

func isWord(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

// Closing returns the position after the brace that matches the one at open.
func Closing(code []byte, open int) int {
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

// Strip returns a text with spaces for its comments, its directives, its characters and every string but "C".
func Strip(text []byte) (code []byte, directives [][]byte) {
	code = bytes.Clone(text)
	for i := 0; ; {
		next := bytes.IndexAny(code[i:], `/#"'`)
		if next < 0 {
			return code, directives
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
			directives = append(directives, text[i:i+size])
		case rest[0] == '\'':
			size = len(character.Find(rest[:min(len(rest), 4)]))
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
