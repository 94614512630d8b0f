package source

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// Entity is what stands at the top of a module of LLVM IR: a function, a variable, a type, a node of metadata and
// so on. Its texts have no comments.
type Entity struct {
	// Keyword is its first word, unless that is its Name.
	Keyword string
	// Name is what it defines or declares, as it is written, with its sigil. It may have none.
	Name string
	Text string
	// Front is what stands between a function's Keyword and its Name, and Tail between its Params and its body.
	// The Tail of another entity is what follows its Name.
	Front, Tail string
	Params      []string
	// Uses lists the other names with a sigil that it holds.
	Uses []string

	start int // in the text without comments
}

// IRSymbol returns a name without its sigil and its quotes.
func IRSymbol(name string) string { return strings.Trim(name[1:], `"`) }

// IsFunction reports whether the entity defines or declares one.
func (e *Entity) IsFunction() bool { return e.Keyword == "define" || e.Keyword == "declare" }

// Defines reports whether the entity is the definition of a function.
func (e *Entity) Defines() bool { return e.Keyword == "define" && e.Name != "" }

var (
	irKernel  = regexp.MustCompile(`\b(?:ptx|spir|amdgpu)_kernel\b`)
	irPrivate = regexp.MustCompile(`^[^"{@]*\b(?:private|internal|available_externally)\s`)
	irAlias   = regexp.MustCompile(`^\s*=[\w\s()]*?\b(alias|ifunc)\s([^@]*)`)
)

// IsKernel reports whether a function has the calling convention of a kernel.
func (e *Entity) IsKernel() bool { return irKernel.MatchString(e.Front) }

// IsPrivate reports whether other modules cannot use a function or an alias.
func (e *Entity) IsPrivate() bool {
	if e.IsFunction() {
		return irPrivate.MatchString(e.Front)
	}
	return irPrivate.MatchString(e.Tail)
}

// Alias returns the keyword of an alias or an ifunc, or else "". It also reports whether its type is a function's.
func (e *Entity) Alias() (keyword string, ofFunction bool) {
	if match := irAlias.FindStringSubmatch(e.Tail); match != nil && e.Name != "" {
		return match[1], strings.Contains(match[2], "(")
	}
	return "", false
}

// Globals lists the symbols of the functions and variables among its Uses.
func (e *Entity) Globals() (symbols []string) {
	for _, name := range e.Uses {
		if name[0] == '@' {
			symbols = append(symbols, IRSymbol(name))
		}
	}
	return symbols
}

// uncommentedIR drops the comments, and the lines that hold nothing else.
func uncommentedIR(text string) string {
	var out []byte
	for {
		at := strings.IndexAny(text, `";`)
		if at < 0 {
			return string(out) + text
		}
		if text[at] == '"' {
			end := at + irTokenSize(text[at:])
			out, text = append(out, text[:end]...), text[end:]
			continue
		}
		out = append(out, strings.TrimRight(text[:at], " \t")...)
		_, text, _ = strings.Cut(text[at:], "\n")
		if len(out) > 0 && out[len(out)-1] != '\n' {
			out = append(out, '\n')
		}
	}
}

const irSigils = "@%$!#^"

// irTokenSize measures the name, the word, the string or the other character with which a text starts.
func irTokenSize(text string) (size int) {
	if strings.IndexByte(irSigils, text[0]) >= 0 {
		size++
	}
	if strings.HasPrefix(text[size:], `"`) {
		return size + 2 + strings.IndexByte(text[size+1:], '"')
	}
	for size < len(text) && (inName(text[size]) || text[size] == '.' || text[size] == '-') {
		size++
	}
	return max(size, 1)
}

func irTokensOf(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for at, size := 0, 0; at < len(text); at += size {
			size = irTokenSize(text[at:])
			if text[at] > ' ' && !yield(token{text[at : at+size], at, at + size}) {
				return
			}
		}
	}
}

// irKeywords start an entity that does not start with its name.
var irKeywords = []string{"attributes", "target", "source_filename", "module", "uselistorder", "uselistorder_bb"}

// ReadIR cuts a module into its entities, however its lines are broken.
func ReadIR(text string) (all []*Entity) {
	r := irReader{text: uncommentedIR(text)}
	for t := range irTokensOf(r.text) {
		if r.Entity == nil || r.startsEntity(t) {
			r = irReader{text: r.text, Entity: &Entity{start: t.start}, mark: t.end}
			if !isIRName(t.text) {
				r.Keyword = t.text
			}
			all = append(all, r.Entity)
		}
		r.add(t)
	}
	return all
}

// irReader reads one entity.
type irReader struct {
	*Entity
	text  string
	depth int
	// mark is where the text that is being read starts: Front, a parameter or Tail.
	mark                         int
	inParams, pastParams, inBody bool
}

func isIRName(word string) bool {
	return len(word) > 1 && strings.IndexByte(irSigils, word[0]) >= 0 && !strings.HasPrefix(word, `!"`)
}

func (r *irReader) startsEntity(t token) bool {
	follows := func(next string) bool { return strings.HasPrefix(strings.TrimLeft(r.text[t.end:], " \t\r\n"), next) }
	switch {
	case t.text == "define" || t.text == "declare": // even within brackets, so that a stray one hides no function
		return !follows(":")
	case r.depth > 0:
		return false
	case isIRName(t.text):
		return follows("=") && (r.Keyword != "attributes" || r.Name != "")
	}
	return slices.Contains(irKeywords, t.text) && !follows("(")
}

func (r *irReader) add(t token) {
	read := func() (text string) {
		text, r.mark = r.text[r.mark:t.start], t.end
		return text
	}
	if r.inParams && r.depth == 1 && (t.text == "," || t.text == ")") {
		if param := strings.TrimSpace(read()); param != "" {
			r.Params = append(r.Params, param)
		}
		r.inParams, r.pastParams = t.text == ",", t.text == ")"
	}
	switch t.text {
	case "(", "[", "{", "<":
		if t.text == "(" && r.IsFunction() && r.Name != "" && r.depth == 0 && !r.pastParams {
			r.inParams, r.mark = true, t.end
		}
		r.inBody = r.inBody || t.text == "{" && r.pastParams && r.depth == 0
		r.depth++
	case ")", "]", "}", ">":
		r.depth = max(r.depth-1, 0)
	}
	switch {
	case !isIRName(t.text):
	case r.Name == "" && (t.text[0] == '@' || !r.IsFunction()):
		r.Name, r.Front = t.text, r.text[min(r.mark, t.start):t.start]
		r.mark = t.end
	default:
		r.Uses = append(r.Uses, t.text)
	}
	r.Text = r.text[r.start:t.end]
	if !r.inBody {
		r.Tail = r.text[r.mark:t.end]
	}
}
