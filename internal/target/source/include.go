package source

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/target"
)

// Fallback says what becomes of a name that the suite does not have.
type Fallback bool

const (
	// None makes it an error.
	None Fallback = false
	// Toolkit leaves it to the compiler, which must look among its own headers alone for a name in <>.
	Toolkit Fallback = true
)

// Compile calls a compiler with a text to take in place of the source's. The files that
// the text includes exist until the call returns.
func Compile[T any](src target.Source, fallback Fallback, compile func(text []byte) (T, error)) (built T, err error) {
	if !hasDirective(src.Text) {
		return compile(src.Text)
	}
	dir, err := os.MkdirTemp("", "bitexact-include-")
	if err == nil {
		defer os.RemoveAll(dir)
		dir, err = filepath.Abs(dir)
	}
	s := &stage{Source: src, fallback: fallback, dir: dir}
	var text []byte
	if err == nil {
		text, err = s.write()
	}
	if err != nil {
		return built, &target.Unimplemented{
			Reason: fmt.Sprintf("copying the files that %s includes: %v", src.Name, err),
		}
	}
	built, err = compile(text)
	if refusal, ok := errors.AsType[*target.BuildError](err); ok {
		err = s.explain(refusal.Log)
	}
	return built, err
}

// stage is the copy of a source and of the files that it can reach.
type stage struct {
	target.Source
	fallback   Fallback
	dir        string
	reached    []string
	unresolved []directive
}

// directive is a request for a file. Its operand is "name", <name> or a macro.
type directive struct{ file, operand string }

func (d directive) isMacro() bool { return d.operand[0] != '"' && d.operand[0] != '<' }

// write copies the files, and returns the text to compile.
func (s *stage) write() ([]byte, error) {
	text := s.rewrite(s.Name, s.Text)
	if len(s.reached) == 0 {
		return text, nil
	}
	// The text may be a part of its file, which may itself be included whole.
	main := s.Name + ".main"
	err := s.writeFile(main, text)
	for i := 0; i < len(s.reached) && err == nil; i++ {
		name := s.reached[i]
		err = s.writeFile(name, s.rewrite(name, s.Headers[name]))
	}
	return fmt.Appendf(nil, "#include \"%s/%s\"\n", s.dir, main), err
}

func (s *stage) writeFile(name string, text []byte) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is no name in a suite", name)
	}
	file := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}

// rewrite returns a file's text with each of its directives resolved. Lines keep their numbers.
func (s *stage) rewrite(file string, text []byte) []byte {
	text = LogicalLines(text)
	out, done := fmt.Appendf(nil, "#line 1 %q\n", file), 0
	for _, at := range request.FindAllSubmatchIndex(text, -1) {
		out = append(append(out, text[done:at[2]]...), s.resolve(directive{file, string(text[at[2]:at[3]])})...)
		done = at[3]
	}
	return append(append(out, text[done:]...), '\n')
}

// resolve returns the operand that the compiler is to see. An error is left for the
// compiler to meet, since the directive may lie in a comment or a false #if.
func (s *stage) resolve(d directive) string {
	if d.isMacro() {
		if s.namesNeighbours(d) {
			return d.operand
		}
	} else {
		for _, place := range d.places() {
			if s.reach(place) {
				return `"` + s.dir + "/" + place + `"`
			}
		}
		if name := strings.ReplaceAll(d.operand[1:len(d.operand)-1], `\`, "/"); s.fallback == Toolkit &&
			filepath.IsLocal(name) {
			return "<" + path.Clean(name) + ">"
		}
	}
	s.unresolved = append(s.unresolved, d)
	return `"` + nowhere(len(s.unresolved)-1) + `"`
}

// nowhere returns a path that no file can have.
func nowhere(i int) string { return fmt.Sprintf("/dev/null/%d.h", i) }

// reach reports whether the suite has a file, and if so has it copied.
func (s *stage) reach(name string) bool {
	_, ok := s.Headers[name]
	if ok && !slices.Contains(s.reached, name) {
		s.reached = append(s.reached, name)
	}
	return ok
}

// namesNeighbours reports whether each definition of a macro is the quoted name of a
// file beside the one that includes it, which is where every compiler looks first.
func (s *stage) namesNeighbours(d directive) bool {
	definition := regexp.MustCompile(hash + `define` + gap + `\b` + regexp.QuoteMeta(d.operand) + `\b` + gap +
		`(?:"([^/"\n][^"\n]*)")?`)
	found := definition.FindAllSubmatch(LogicalLines(s.Text), -1)
	for _, text := range s.Headers {
		if bytes.Contains(text, []byte(d.operand)) {
			found = append(found, definition.FindAllSubmatch(LogicalLines(text), -1)...)
		}
	}
	return len(found) > 0 && !slices.ContainsFunc(found, func(match [][]byte) bool {
		return !s.reach(path.Join(path.Dir(d.file), string(match[1])))
	})
}

// explain puts a compiler's log in the suite's terms.
func (s *stage) explain(log string) error {
	log = strings.ReplaceAll(log, s.dir+"/", "")
	for i, d := range s.unresolved {
		switch {
		case !strings.Contains(log, nowhere(i)):
		case d.isMacro():
			return &target.Unimplemented{
				Reason: fmt.Sprintf("%s includes a file by the macro %s; write out the file's name", d.file, d.operand),
			}
		default:
			log = fmt.Sprintf("%s includes %s, which is no file of the suite\n%s", d.file, d.operand,
				strings.ReplaceAll(log, nowhere(i), d.operand[1:len(d.operand)-1]))
		}
	}
	return &target.BuildError{Log: log}
}

// ForgetEnvironment unsets the variables that add folders to those in which Clang, as
// a program or inside a library, looks for headers.
func ForgetEnvironment() {
	for _, name := range []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"} {
		_ = os.Unsetenv(name) // it fails only for a malformed name
	}
}
