package source

import (
	"cmp"
	"slices"
	"strings"
)

// Declaration is what some words of C or C++ declare. Its numbers are places in a Code.
type Declaration struct {
	Start, End int
	// Head is the end of its head: the first =, { or ; or else the : of a constructor.
	Head int
	// Name is the last name that its head declares, or -1. Params, if not zero, is the ( of a function of that name.
	Name, Params int
	// Body is where a function's opens, and Class where that of a class, a struct or a union does. Zero is none.
	Body, Class int
	// OpensBlock marks the head of a namespace or of an extern "C" block, which ends with the brace.
	OpensBlock bool

	names []string
	kind  kind
	// always means that no name shows whether it is needed.
	always bool
}

// Declaration reads the one that starts at some place. It takes one word at least.
func (c *Code) Declaration(start int) Declaration {
	d := Declaration{Start: start, End: start + 1, Head: start, Name: -1}
	switch word := c.Words[start]; {
	case strings.HasPrefix(word, stays):
		d.always = true
	case word == "}" || word == ";":
	case word == "_Pragma" && c.At(start+1) == "(":
		d.always, d.End = true, c.After(start+1)
	case c.opensBlock(start):
		for d.End < len(c.Words) && c.Words[d.End-1] != "{" {
			d.End++
		}
		d.OpensBlock, d.Head = true, d.End-1
		d.names = slices.DeleteFunc(NamesIn(c.Plain(start, d.Head)), func(name string) bool {
			return name == "inline" || name == "namespace" || name == "extern"
		})
	default:
		r := declarators{Code: c, Declaration: d, naming: true}
		d = r.read()
		d.always = d.always || d.names == nil || word == "using" && c.At(start+1) == "namespace"
		if word == "static_assert" || word == "_Static_assert" {
			d.names = nil
		}
	}
	return d
}

// Scopes returns the names of the namespaces that a block's head opens.
func (d Declaration) Scopes() []string { return d.names }

// opensBlock reports whether the head of a namespace or of an extern "C" block starts at a place.
func (c *Code) opensBlock(i int) bool {
	if c.At(i) == "inline" {
		i++
	}
	return c.At(i) == "namespace" && c.At(i+2) != "=" && c.At(i+2) != ";" && c.At(i-1) != "using" ||
		c.At(i) == "extern" && strings.HasPrefix(c.At(i+1), `"`) && c.At(i+2) == "{"
}

// declarators reads a declaration of functions, variables or types.
type declarators struct {
	*Code
	Declaration
	// naming is off in an initializer, and in a list of bases or of members' values.
	naming, inInitializer bool
	pastHead              bool
	isType, isCalled      bool
	// tag is the keyword, such as struct, of a type whose braces are still to come.
	tag string
}

func (r *declarators) read() Declaration {
	for i := r.skipAttributes(r.Start); i < len(r.Words); i = r.skipAttributes(r.After(i)) {
		switch word := r.Words[i]; {
		case word == ";":
			r.endHead(i)
			return r.finish(i + 1)
		case word == "}" || r.opensBlock(i): // which follows the use of a macro
			return r.finish(max(i, r.Start+1))
		case word == "{":
			r.endHead(i)
			if r.bracesEnd(i) {
				return r.Declaration
			}
		case word == "=":
			r.endHead(i)
			r.naming, r.inInitializer = false, true
		case word == ":":
			r.naming = false
			if r.isCalled && !r.inInitializer {
				r.endHead(i)
				r.Body = i // a constructor's starts with its members' values
			}
		case word == "," && r.inInitializer:
			r.naming, r.inInitializer = true, false
		case r.naming:
			i = r.declare(i)
		}
	}
	return r.finish(len(r.Words))
}

func (r *declarators) endHead(i int) {
	if !r.pastHead {
		r.Head, r.pastHead = i, true
	}
}

// bracesEnd reads a pair of braces, and reports whether they end the declaration.
func (r *declarators) bracesEnd(open int) bool {
	end := r.After(open)
	switch next := r.At(end); {
	case r.inInitializer && !IsName(next):
		return false
	case r.inInitializer: // a macro has held the semicolon
	case r.isCalled && !r.naming && (next == "," || next == "{"): // a member's value
		return false
	case r.isCalled:
		r.Body, r.kind, r.End = cmp.Or(r.Body, open), max(r.kind, function), end
		return true
	case r.tag != "":
		if r.tag == "enum" {
			r.names = append(r.names, r.enumerators(open)...)
		} else {
			r.Class = open
		}
		r.naming, r.isType, r.tag = true, true, ""
		return false
	case next == ";" || next == ",":
		return false
	}
	r.always = true // it is the body of what has no head that can be read
	r.finish(end)
	return true
}

// declare notes what the word at some place declares. It returns the place of the last word that it has read.
func (r *declarators) declare(i int) int {
	switch word := r.Words[i]; {
	case word == "operator":
		open := i + 2
		for open < len(r.Words) && !strings.Contains("(;{}", r.Words[open]) && r.Words[open] != "operator" {
			open++
		}
		r.kind, r.always = operator, true
		if r.At(open) == "(" {
			r.name(i, open)
			return open
		}
	case word == "typedef" || word == "using":
		r.isType = true
	case r.tag != "enum" && slices.Contains([]string{"struct", "class", "union", "enum"}, word):
		r.tag = word
	case word == "(" && !r.isCalled && r.opensPointer(i):
		for inner := r.After(i) - 1; inner > i; inner-- {
			if IsName(r.Words[inner]) {
				r.name(inner, 0)
				break
			}
		}
	case IsName(word) && !slices.Contains([]string{"template", "struct", "class"}, word):
		next := i + 1
		if r.At(next) == "<" {
			next = r.After(next)
		}
		next = r.skipAttributes(next)
		if r.At(next) == "(" && !r.opensPointer(next) {
			r.name(i, next)
		} else if !r.isCalled && slices.Contains([]string{"[", "=", ",", ";", "{", ":"}, r.At(next)) {
			r.name(i, 0)
		}
	}
	return i
}

// opensPointer reports whether a parenthesis is that of a pointer or a reference to a function or an array.
func (c *Code) opensPointer(open int) bool { return c.At(open+1) == "*" || c.At(open+1) == "&" }

// name notes that the word at some place is declared there, as a function if it has parameters.
func (r *declarators) name(i, params int) {
	if r.Words[i] != "operator" {
		r.names = append(r.names, r.Words[i])
	}
	r.isCalled = r.isCalled || params != 0
	if !r.pastHead {
		r.Name, r.Params = i, params
	}
}

// finish ends a declaration that is no function's definition.
func (r *declarators) finish(end int) Declaration {
	r.endHead(end)
	r.End, r.Body = end, 0
	if r.isCalled {
		r.kind = max(r.kind, prototype)
	} else if !r.isType {
		r.kind = variable
	}
	return r.Declaration
}

func (c *Code) enumerators(open int) (names []string) {
	for i, end := open+1, c.After(open); i < end; i++ {
		if IsName(c.Words[i]) && (c.Words[i-1] == "{" || c.Words[i-1] == ",") {
			names = append(names, c.Words[i])
		}
	}
	return names
}

// SkipLabels returns the first place from i on that holds no label of a class's members, such as public:
func (c *Code) SkipLabels(i int) int {
	for c.At(i+1) == ":" && IsName(c.At(i)) {
		i += 2
	}
	return i
}

// members lists the functions and the static tables that a class may do without.
func (c *Code) members(class Declaration) (all []Declaration) {
	if class.Class == 0 {
		return nil
	}
	for i, end := c.SkipLabels(class.Class+1), c.After(class.Class)-1; i < end; {
		m := c.Declaration(i)
		has := func(word string) bool { return slices.Contains(c.Words[m.Start:m.End], word) }
		// A constructor is called without its name, and so are the two functions behind a loop over a range.
		implicit := slices.ContainsFunc(m.names, func(name string) bool {
			return slices.Contains(class.names, name) || name == "begin" || name == "end"
		})
		if implicit {
			m.names, m.kind, m.always = nil, operator, true
		}
		switch {
		case m.End > end || has("virtual") || has("override") || implicit && m.Body == 0:
		case m.Params != 0 || m.kind == variable && has("static"):
			all = append(all, m)
		}
		i = c.SkipLabels(m.End)
	}
	return all
}

// mayShadow reports whether a word between two others may be declared there, or be a field.
func mayShadow(before, word, after string) bool {
	declared := IsName(before) && before != "return" || before == "*" || before == "&" || before == ">"
	return IsName(word) && (before == "." || before == "->" || declared && after != "(")
}
