package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// unit reads a source of OpenCL C, CUDA C or HIP with its headers, as a preprocessor does. It takes every branch
// of an #if, and makes a part of each directive.
type unit struct {
	*Parts
	macros
	// written holds the tokens in the order in which they are read, and code what macros make of the first
	// done of them.
	written []written
	code    []expanded
	done    int
	// open holds the files that are being read, and once the inclusions of those that are read only once.
	open map[string]bool
	once map[string]inclusion
}

// written is a token where it is written.
type written struct {
	text string
	span
	// in is the innermost #if or #include around it, if any.
	in *part
}

// inclusion is an #include, and whether an #if may leave it out.
type inclusion struct {
	directive   *part
	conditional bool
}

// stays is the text of a directive that is no part by itself, if it stands within a declaration.
const stays = "#"

func (p *Parts) divideC(entry string) {
	// A build option may define a macro that names anything.
	p.roots = append(p.roots, NamesIn(WordsOf(demangle.Filter(entry)))...)
	for _, option := range p.src.Options {
		p.roots = append(p.roots, NamesIn(WordsOf(strings.TrimPrefix(option, "-D")))...)
	}
	size := len(p.src.Text)
	for _, header := range p.src.Headers {
		size += len(header)
	}
	u := &unit{Parts: p, macros: newMacros(size), open: map[string]bool{}, once: map[string]inclusion{}}
	p.texts[""] = uncommented(p.src.Text)
	u.read("", inclusion{})
	u.expandWritten()
	u.declarations()
}

func (u *unit) expandWritten() {
	var run []expanded
	for ; u.done < len(u.written); u.done++ {
		run = append(run, expanded{text: u.written[u.done].text, first: u.done, last: u.done})
	}
	u.code = append(u.code, u.expand(run, 0)...)
}

// toolkitSetting matches the macros that a source defines for the toolkit's headers to read.
var toolkitSetting = regexp.MustCompile(`^_*(?:CUDA|HIP)_`)

func (u *unit) read(file string, by inclusion) {
	u.open[file] = true
	defer delete(u.open, file)
	tokens := slices.Collect(tokensOf(string(u.texts[file]), true))
	u.made += len(tokens)
	// within holds the #include, and then each open #if. A file's guard is no condition.
	within, unconditional := []*part{by.directive}, 1
	if isGuarded(tokens) {
		u.once[file], unconditional = by, 2
	}
	for i, t := range tokens {
		in, place := within[len(within)-1], span{file, t.start, t.end}
		if !t.isDirective() {
			u.written = append(u.written, written{t.text, place, in})
			continue
		}
		u.expandWritten()
		keyword, rest := directiveOf(t)
		x := &part{spans: []span{place}, needs: []*part{in}, uses: NamesIn(WordsOf(rest))}
		switch role := roles[keyword]; {
		case role == opensIf:
			within = append(within, u.add(x))
		case role != notOfIf && len(within) > 1:
			in.spans, in.uses = append(in.spans, place), append(in.uses, x.uses...)
			if role == closesIf {
				within = within[:len(within)-1]
			}
		case keyword == "define":
			name, m := readMacro(rest)
			u.defined[name], x.defines = m, []string{name}
			x.uses = slices.DeleteFunc(x.uses, func(word string) bool { return slices.Contains(m.params, word) })
			u.add(x).always = toolkitSetting.MatchString(name) && len(m.body) <= 1 && (i != 1 || unconditional == 1)
		case keyword == "undef":
			delete(u.defined, rest)
			u.add(x).defines = []string{rest}
		case keyword == "pragma" && rest == "once" && by.directive != nil:
			u.once[file], by.directive.needs = by, append(by.directive.needs, u.add(x))
		case slices.Contains([]string{"error", "warning", "ident"}, keyword) || keyword == "pragma" && isRemark(rest):
			u.add(x).uses = nil
		case keyword == "line" || !IsName(keyword):
		case !u.include(file, keyword, rest, inclusion{x, by.conditional || len(within) > unconditional}):
			u.written = append(u.written, written{stays + rest, place, in})
		}
	}
}

func isRemark(pragma string) bool {
	word, _, _ := strings.Cut(strings.ReplaceAll(pragma, "(", " "), " ")
	return slices.Contains([]string{"once", "message", "region", "endregion", "mark", "comment"}, word)
}

// isGuarded reports whether all of a file stands within an #if on a macro that it defines first of all.
func isGuarded(tokens []token) bool {
	if len(tokens) < 3 || !tokens[0].isDirective() || !tokens[1].isDirective() {
		return false
	}
	keyword, definition := directiveOf(tokens[1])
	if name, _ := readMacro(definition); keyword != "define" || !slices.Contains(WordsOf(tokens[0].text), name) {
		return false
	}
	branches := branchesOf("", tokens)
	return len(branches) > 0 && branches[0].start == tokens[0].end && branches[0].end == tokens[len(tokens)-1].start
}

var headerName = regexp.MustCompile(`^(?:"[^"]+"|<[^>]+>)`)

// include reads the file that a directive names, and reports whether it is an #include of one of the suite's.
func (u *unit) include(from, keyword, operand string, by inclusion) bool {
	if m, isMacro := u.defined[operand]; isMacro {
		operand = strings.Join(m.body, "")
	} else {
		by.directive.uses = nil
	}
	if from == "" {
		from = u.src.Name
	}
	operand = headerName.FindString(operand)
	if operand == "" {
		return false
	}
	name, found := FindInclude(from, operand, u.src.Headers)
	if !found {
		return false
	}
	if u.texts[name] == nil {
		u.texts[name] = uncommented(u.src.Headers[name])
	}
	if keyword == "embed" { // of bytes, which have no parts
		u.texts[name] = u.src.Headers[name]
		u.add(&part{spans: []span{{name, 0, len(u.texts[name])}}, always: true})
		return false
	}
	u.add(by.directive)
	if first, read := u.once[name]; read && first.conditional {
		first.directive.needs = append(first.directive.needs, by.directive)
	} else if !read && !u.open[name] && u.made < u.most {
		u.read(name, by)
	}
	return true
}

// declarations makes parts of the code. A namespace or an extern "C" block is a part that those within it need.
func (u *unit) declarations() {
	code := slices.DeleteFunc(slices.Clone(u.code), func(t expanded) bool { return t.text == "" })
	words := make([]string, len(code))
	for i, t := range code {
		words[i] = t.text
	}
	owners, c := make([]*part, len(code)), (&Code{Words: words}).paired()
	blocks := []*part{nil}
	var x *part
	for at := 0; at < len(code); {
		d, in := c.Declaration(at), blocks[len(blocks)-1]
		// What one use of a macro declares stays or goes together, and a stray semicolon goes with what it follows.
		if x == nil || code[at].first > code[at-1].last && words[at] != ";" {
			x = u.add(&part{needs: []*part{in}})
		}
		switch {
		case words[at] == "}" && in != nil:
			x.needs, in.needs, blocks = append(x.needs, in), append(in.needs, x), blocks[:len(blocks)-1]
		case d.OpensBlock:
			blocks = append(blocks, x)
		}
		u.declare(x, d, code, owners)
		for _, member := range c.members(d) {
			first, last := member.Start, member.End-1
			if code[first].first > code[first-1].last && code[last].last < code[last+1].first {
				u.declare(u.add(&part{owner: x}), member, code, owners)
			}
		}
		at = d.End
	}
	u.giveTokens(code, owners)
}

func (u *unit) declare(x *part, d Declaration, code []expanded, owners []*part) {
	alone := x.defines == nil
	x.defines, x.always = append(x.defines, d.names...), x.always || d.always
	x.kind, x.body = max(x.kind, d.kind), span{}
	if d.Body > 0 && alone {
		open, shut := code[d.Body], code[d.End-1]
		from, to := u.written[open.first], u.written[shut.last]
		if open.from == nil && shut.from == nil && from.file == to.file {
			x.body = span{from.file, from.start, to.end}
		}
	}
	for i := d.Start; i < d.End; i++ {
		owners[i] = x
	}
}

// giveTokens gives each part its written tokens, and the names that those and their expansions use.
func (u *unit) giveTokens(code []expanded, owners []*part) {
	next := 0
	for i, t := range code {
		x := owners[i]
		if IsName(t.text) {
			x.uses = append(x.uses, t.text)
		}
		if i > 0 && i+1 < len(code) && owners[i-1] == x && mayShadow(code[i-1].text, t.text, code[i+1].text) &&
			!slices.Contains(x.defines, t.text) {
			x.shadows = append(x.shadows, t.text)
		}
		for ; next <= t.last; next++ {
			w := u.written[next]
			x.uses = append(x.uses, u.used[next]...)
			if pragma, is := strings.CutPrefix(w.text, stays); is {
				x.uses = append(x.uses, NamesIn(WordsOf(pragma))...)
			}
			x.spans = append(x.spans, w.span)
			if len(x.needs) == 0 || x.needs[len(x.needs)-1] != w.in {
				x.needs = append(x.needs, w.in)
			}
		}
	}
}
