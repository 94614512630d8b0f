package source

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/usertext"
)

// namedFile matches the definition of a macro as a name in quotes.
var namedFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(hash + `define` + gap + `\b(\w+)` + gap + `("[^"\n]+")`)
})

// requests gathers the requests for files that some texts make.
type requests struct {
	queue []directive
	// users holds, for each macro, the files that include it, and names those that it stands for.
	users, names map[string][]string
}

func (r *requests) scan(file string, text []byte) {
	text = LogicalLines(text)
	for _, match := range namedFile().FindAllSubmatch(text, -1) {
		macro, operand := string(match[1]), string(match[2])
		r.names[macro] = append(r.names[macro], operand)
		for _, user := range r.users[macro] {
			r.queue = append(r.queue, directive{user, operand})
		}
	}
	for _, match := range request.FindAllSubmatch(text, -1) {
		if d := (directive{file, string(match[1])}); !d.isMacro() {
			r.queue = append(r.queue, d)
		} else if !slices.Contains(r.users[d.operand], file) {
			r.users[d.operand] = append(r.users[d.operand], file)
			for _, operand := range r.names[d.operand] {
				r.queue = append(r.queue, directive{file, operand})
			}
		}
	}
}

// Gather returns what belongs in a source's Headers: the files that its text may include, however
// indirectly. It calls read at most once for each name, and only for those that stay in the suite.
func Gather(name string, text []byte,
	read func(name string) (text []byte, exists bool, err error)) (map[string][]byte, error) {
	if !hasDirective(text) {
		return nil, nil
	}
	r := requests{users: map[string][]string{}, names: map[string][]string{}}
	headers, tried := map[string][]byte{}, map[string]bool{}
	for r.scan(name, text); len(r.queue) > 0; r.queue = r.queue[1:] {
		for _, place := range r.queue[0].places() {
			if !tried[place] {
				tried[place] = true
				text, exists, err := read(place)
				if err != nil {
					return nil, err
				}
				if exists {
					headers[place] = usertext.Clean(text)
					r.scan(place, headers[place])
				}
			}
			if _, found := headers[place]; found {
				break
			}
		}
	}
	return headers, nil
}

// FindInclude returns the name of the header that a file means by an operand of #include, "name" or <name>.
func FindInclude(file, operand string, headers map[string][]byte) (string, bool) {
	for _, place := range (directive{file, operand}).places() {
		if _, found := headers[place]; found {
			return place, true
		}
	}
	return "", false
}

// places lists the names in the suite that a directive can mean, in the order in which they are tried.
func (d directive) places() []string {
	name := strings.ReplaceAll(d.operand[1:len(d.operand)-1], `\`, "/")
	places := []string{path.Clean(name)}
	if d.operand[0] == '"' {
		places = slices.Insert(places, 0, path.Join(path.Dir(d.file), name))
	}
	return slices.DeleteFunc(places, func(place string) bool { return path.IsAbs(name) || !filepath.IsLocal(place) })
}

// Export returns a text to take in place of a source's, and the files that it includes, all in the
// folder dir. A compiler finds them if it looks in the folder that holds dir.
func Export(src target.Source, dir string) (text []byte, files map[string][]byte) {
	s := &stage{Source: src, fallback: Toolkit, dir: dir}
	text = s.rewrite(s.Name, s.Text)
	if len(s.reached) == 0 {
		return src.Text, nil
	}
	files = map[string][]byte{}
	// A name that a macro gives is looked for beside the file, which must then keep its place.
	if slices.ContainsFunc(request.FindAllSubmatch(text, -1),
		func(match [][]byte) bool { return directive{operand: string(match[1])}.isMacro() }) {
		main := path.Join(dir, s.Name+".main")
		files[main], text = text, fmt.Appendf(nil, "#include \"%s\"\n", main)
	}
	for i := 0; i < len(s.reached); i++ {
		name := s.reached[i]
		files[path.Join(dir, name)] = s.rewrite(name, s.Headers[name])
	}
	return text, files
}
