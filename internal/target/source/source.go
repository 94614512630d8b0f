// Package source reads and rewrites the text of kernels' files. It has the one reader of C's tokens and
// declarations (Code), and that of LLVM IR's entities (ReadIR). With those it finds a file's kernels and cuts it
// down to some of them. It also makes a compiler read the files that a source includes from its suite. It compiles
// nothing, and may miss kernels or misread their names: only a compiler knows a file's entry points.
package source

import (
	"bytes"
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

// leaders may stand before a kernel's keyword, and belong to the kernel, as attributes do.
var leaders = []string{".", "visible", "weak", "extern", `"C"`, "void", "static", "inline"}

// Scan finds the kernels that are written out in a text. It finds none in LLVM IR.
func Scan(d dialect.Dialect, text []byte) *File {
	f := &File{Text: text}
	keyword := d.Facts().Keyword
	if keyword == "" {
		return f
	}
	f.code, f.directives = strip(text)
	f.Macros = slices.ContainsFunc(f.directives, func(line []byte) bool {
		at, _ := findKeyword(keyword, line, 0)
		return at >= 0 && bytes.Contains(line[:at], []byte("define"))
	})
	for done, line, counted := 0, 1, 0; ; {
		at, after := findKeyword(keyword, f.code, done)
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
		k := Kernel{Line: line, start: at, body: body, end: closing(f.code, body), keyword: [2]int{at, after}}
		k.readHead(f.code, done+1+bytes.LastIndexAny(f.code[done:at], ";{}"))
		f.Kernels, done = append(f.Kernels, k), k.end
	}
}

// readHead finds a kernel's name, and where it starts. What stands before it has ended at from.
func (k *Kernel) readHead(code []byte, from int) {
	before := ReadCode(string(code[from:k.keyword[0]]))
	start := 0
	for i := before.skipAttributes(0); i < len(before.Words); i = before.skipAttributes(i + 1) {
		if !slices.Contains(leaders, before.Words[i]) {
			start = i + 1
		}
	}
	if start < len(before.Words) {
		k.start = from + int(before.offsets[start])
	}
	head := ReadCode(string(code[k.keyword[1] : k.body+1]))
	i := head.skipAttributes(0)
	for head.At(i) == "void" {
		i = head.skipAttributes(i + 1)
	}
	sigil := "" // which a name in PTX may have
	if head.At(i) == "%" {
		sigil, i = "%", i+1
	}
	// A PTX entry may have no parameter list.
	if IsName(head.At(i)) && slices.Contains([]string{"(", "{", "."}, head.At(i+1)) {
		k.Name = sigil + head.At(i)
	}
}

// findKeyword returns the bounds of the next word that makes a function a kernel, or -1.
func findKeyword(keyword string, code []byte, from int) (at, after int) {
	for {
		found := bytes.Index(code[from:], []byte(keyword))
		if found < 0 {
			return -1, -1
		}
		at, after = from+found, from+found+len(keyword)
		if keyword[0] != '_' && bytes.HasSuffix(code[:at], []byte("__")) { // as in __kernel
			at -= 2
		}
		if (at == 0 || !isWord(code[at-1]) || keyword[0] == '.') && (after == len(code) || !isWord(code[after])) {
			return at, after
		}
		from = after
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
		words := WordsOf(string(f.code[k.keyword[1]:k.body]))
		if at := slices.IndexFunc(words, func(word string) bool { return known[word] }); at >= 0 {
			f.Kernels[i].Name = words[at]
		} else {
			f.Kernels[i].Name = ""
		}
	}
	f.index = nil
}

// closing returns the position after the brace that matches the one at open.
func closing(code []byte, open int) int {
	depth := 0
	for i, c := range code[open:] {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return open + i + 1
			}
		}
	}
	return len(code)
}
