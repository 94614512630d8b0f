package source

import (
	"cmp"
	"slices"
	"strings"
)

// declaration is what some words of C or C++ declare.
type declaration struct {
	start, end int
	names      []string
	kind       kind
	// always means that no name shows whether it is needed.
	always bool
	// opensBlock marks the head of a namespace or of an extern "C" block.
	opensBlock bool
	// body is where a function's opens, and class where that of a class, a struct or a union does. Zero is none.
	body, class int
	// isCalled marks a function, with a body or without.
	isCalled bool
}

var (
	// attributes are the words that declare nothing, though a parenthesis follows.
	attributes = []string{
		"__attribute__", "__attribute", "__declspec", "__launch_bounds__", "__maxnreg__", "__cluster_dims__",
		"__align__",
		"alignas", "_Alignas", "decltype", "typeof", "__typeof__", "noexcept", "throw", "requires", "asm", "__asm",
		"__asm__",
		"_Pragma",
	}
	tagKeywords = []string{"struct", "class", "union", "enum"}
	closers     = map[string]string{"(": ")", "[": "]", "{": "}", "<": ">"}
)

// reader walks over words.
type reader []string

func (r reader) at(i int) string {
	if i < 0 || i >= len(r) {
		return ""
	}
	return r[i]
}

// after returns the place after a word, or after the bracket that closes it.
func (r reader) after(open int) int {
	closer := closers[r.at(open)]
	for i, depth := open, 0; closer != "" && i < len(r); i++ {
		switch {
		case r[i] == r[open]:
			depth++
		case r[i] == closer && depth == 1:
			return i + 1
		case r[i] == closer:
			depth--
		case closer == ">" && (r[i] == ";" || r[i] == "{"): // a comparison
			return open + 1
		}
	}
	if closer != "" {
		return len(r)
	}
	return open + 1
}

// skipAttributes returns the first place from i on that holds no attribute.
func (r reader) skipAttributes(i int) int {
	for {
		switch {
		case r.at(i+1) == "(" && slices.Contains(attributes, r[i]):
			i = r.after(i + 1)
		case r.at(i) == "[" && r.at(i+1) == "[":
			i = r.after(i)
		case r.at(i) == "final":
			i++
		default:
			return i
		}
	}
}

// readDeclaration reads the declaration that starts at some place. It takes one word at least.
func readDeclaration(r reader, start int) declaration {
	d := declaration{start: start, end: start + 1}
	head := start
	if r[head] == "inline" {
		head++
	}
	switch {
	case strings.HasPrefix(r[start], stays):
		d.always = true
	case r[start] == "}" || r[start] == ";":
	case r[start] == "_Pragma":
		d.always, d.end = true, min(r.after(start+1), len(r))
	case r[start] == "extern" && strings.HasPrefix(r.at(start+1), `"`) && r.at(start+2) == "{":
		d.opensBlock, d.end = true, start+3
	case r.at(head) == "namespace" && r.at(head+2) != "=":
		for d.end < len(r) && r[d.end-1] != "{" {
			d.end++
		}
		d.opensBlock, d.names = true, namesIn(r[head+1:d.end])
	default:
		d.readDeclarators(r)
		d.always = d.always || d.names == nil || r[start] == "using" && r.at(start+1) == "namespace"
		if r[start] == "static_assert" || r[start] == "_Static_assert" {
			d.names = nil
		}
	}
	return d
}

func (d *declaration) readDeclarators(r reader) {
	// naming is off in an initializer, and in a list of bases or of members' values.
	naming, initializer, tag, isType := true, false, "", false
	i := d.start
	for ; i < len(r); i = r.after(i) {
		if i = r.skipAttributes(i); i >= len(r) {
			break
		}
		switch word := r[i]; {
		case word == ";":
			d.finish(i+1, isType)
			return
		case word == "}": // of what is around it
			d.finish(max(i, d.start+1), isType)
			return
		case word == "{" && d.isCalled && !initializer:
			if next := r.at(r.after(i)); naming || next != "," && next != "{" {
				d.body, d.kind, d.end = cmp.Or(d.body, i), max(d.kind, function), r.after(i)
				return
			}
		case word == "{" && tag != "" && !initializer:
			if naming, isType = true, true; tag == "enum" {
				d.names = append(d.names, r.enumerators(i)...)
			} else {
				d.class = i
			}
			tag = ""
		case word == "=" || word == ":":
			if naming, initializer = false, initializer || word == "="; d.isCalled && !initializer {
				d.body = i // a constructor's starts with its members' values
			}
		case word == "," && initializer:
			naming, initializer = true, false
		case !naming:
		case word == "operator":
			for i += 2; i < len(r) && r[i] != "("; {
				i++
			}
			d.kind, d.isCalled, d.always = operator, true, true
		case word == "typedef" || word == "using":
			isType = true
		case slices.Contains(tagKeywords, word):
			if tag != "enum" {
				tag = word
			}
		case word == "(" && !d.isCalled && (r.at(i+1) == "*" || r.at(i+1) == "&"):
			// A pointer to a function or an array.
			if inner := namesIn(r[i:r.after(i)]); len(inner) > 0 {
				d.names = append(d.names, inner[len(inner)-1])
			}
		case isName(word) && word != "template":
			d.name(r, i)
		}
	}
	d.finish(len(r), isType)
}

func (d *declaration) finish(end int, isType bool) {
	switch d.end, d.body = end, 0; {
	case d.isCalled:
		d.kind = max(d.kind, prototype)
	case !isType:
		d.kind = variable
	}
}

// name adds the word at some place, if what follows shows that it is declared there.
func (d *declaration) name(r reader, i int) {
	next := i + 1
	if r.at(next) == "<" {
		next = r.after(next)
	}
	switch next = r.skipAttributes(next); {
	case r.at(next) == "(" && r.at(next+1) != "*" && r.at(next+1) != "&":
		d.names, d.isCalled = append(d.names, r[i]), true
	case !d.isCalled && slices.Contains([]string{"[", "=", ",", ";", "{", ":"}, r.at(next)):
		d.names = append(d.names, r[i])
	}
}

func (r reader) enumerators(open int) (names []string) {
	for i, end := open+1, r.after(open); i < end; i++ {
		if isName(r[i]) && (r[i-1] == "{" || r[i-1] == ",") {
			names = append(names, r[i])
		}
	}
	return names
}

// members lists the functions and the static tables that a class may do without.
func (d declaration) members(r reader) (all []declaration) {
	if d.class == 0 {
		return nil
	}
	inner := r[:r.after(d.class)-1]
	for i := d.class + 1; i < len(inner); {
		if inner.at(i+1) == ":" { // public, and so on
			i += 2
			continue
		}
		m := readDeclaration(inner, i)
		has := func(word string) bool { return slices.Contains(inner[m.start:m.end], word) }
		// A constructor is called without its name, and so are the two functions behind a loop over a range.
		implicit := slices.ContainsFunc(m.names, func(name string) bool {
			return slices.Contains(d.names, name) || name == "begin" || name == "end"
		})
		if implicit {
			m.names, m.kind, m.always = nil, operator, true
		}
		switch i = m.end; {
		case has("virtual") || has("override") || implicit && m.body == 0:
		case m.isCalled || m.kind == variable && has("static"):
			all = append(all, m)
		}
	}
	return all
}

// mayShadow reports whether a word between two others may be declared there, or be a field.
func mayShadow(before, word, after string) bool {
	declared := isName(before) && before != "return" || before == "*" || before == "&" || before == ">"
	return isName(word) && (before == "." || before == "->" || declared && after != "(")
}
