package ptx

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// The parser's limits.
const (
	maxSource = 64 << 20 // bytes
	maxDepth  = 100      // blocks, lists and expressions inside one another
)

// A SyntaxError says where and why Parse gave up. Lines and columns count from 1; a column counts characters.
type SyntaxError struct {
	File         string
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Parse reads a module. The name is the file name for its error, which is a [*SyntaxError].
//
// Parse checks syntax only, so a fragment without a .version line parses, and so does an unknown instruction. It folds
// constant expressions, and makes one Var of each name in a declaration. It refuses more than 64 MiB of text and more
// than 100 levels of nesting.
func Parse(name string, src []byte) (*Module, error) {
	p := parser{scanner: scanner{file: name}}
	m, err := p.parse(src)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// ParseStrict is Parse, but it refuses the syntax that Parse forgives and ptxas does not, such as [a-1] or a stray
// semicolon. Its error also matches [errors.ErrUnsupported] where the text may well be right: when it is past one of
// the parser's limits, or of a later version of the language than the parser knows.
func ParseStrict(name string, src []byte) (*Module, error) {
	p := parser{scanner: scanner{file: name, strict: true}}
	m, err := p.parse(src)
	switch {
	case err == nil:
		return m, nil
	case p.pastLimit || cmp.Or(p.version.Major-newest.Major, p.version.Minor-newest.Minor) > 0:
		return nil, unsupported{err}
	}
	return nil, err
}

// newest is the last version of the language whose syntax the parser is known to have.
var newest = Version{9, 1}

type unsupported struct{ *SyntaxError }

func (u unsupported) Unwrap() []error { return []error{u.SyntaxError, errors.ErrUnsupported} }

type parser struct {
	scanner
	version   Version
	pastLimit bool
	depth     int
	callDepth int // the depth at which parentheses hold a call's list, and not an expression; -1 outside a call
}

func (p *parser) parse(src []byte) (_ *Module, err *SyntaxError) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *SyntaxError:
			err = r
		default:
			panic(r)
		}
	}()
	p.pastLimit = len(src) > maxSource
	if p.pastLimit {
		p.failAt(0, "the file has %d bytes, and the limit is %d MiB", len(src), maxSource>>20)
	}
	p.src, p.line, p.callDepth = normalize(src), 1, -1
	if strings.HasPrefix(p.src, "\xFF\xFE") || strings.HasPrefix(p.src, "\xFE\xFF") {
		p.failAt(0, "the file is UTF-16: save it as UTF-8 or ASCII")
	}
	if i := strings.IndexFunc(p.src, func(r rune) bool { return r > unicode.MaxASCII }); i >= 0 {
		p.forgive(i, "a character that is not ASCII, even in a comment")
	}
	p.next()
	return p.module(), nil
}

func (p *parser) enter() {
	p.depth++
	if p.depth > maxDepth {
		p.pastLimit = true
		p.failAt(p.tok.start, "more than %d levels of nesting", maxDepth)
	}
}

func (p *parser) leave() { p.depth-- }

// withComments appends the comments that have been passed since the last call.
func (p *parser) withComments(stmts []Stmt) []Stmt {
	for _, c := range p.comments {
		stmts = append(stmts, c)
	}
	p.comments = p.comments[:0]
	return stmts
}

func (p *parser) module() *Module {
	m := &Module{}
	m.Comments, p.comments = p.comments, nil
	for p.header(m) {
	}
	for {
		m.Decls = p.withComments(m.Decls)
		switch {
		case p.tok.kind == tokEOF:
			return m
		case p.tok.kind != tokDotted:
			p.unexpected("a directive such as .version, .entry or .global")
		case p.tok.text == "version", p.tok.text == "target", p.tok.text == "address_size":
			p.failAt(p.tok.start, ".%s belongs at the top of the module", p.tok.text)
		}
		m.Decls = p.declaration(m.Decls)
	}
}

// header reads one of the directives that open a module, and reports whether there was one.
func (p *parser) header(m *Module) bool {
	start := p.tok.start
	switch {
	case p.acceptDotted("version"):
		if m.Version != (Version{}) || m.Target != nil || m.AddressSize != 0 {
			p.forgive(start, "a .version that is not the first directive")
		}
		major, minor, _ := strings.Cut(p.tok.text, ".")
		x, errMajor := strconv.ParseUint(major, 10, 16)
		y, errMinor := strconv.ParseUint(minor, 10, 16)
		if errMajor != nil || errMinor != nil || x == 0 || p.tok.kind != tokNumber {
			p.unexpected("a version such as 6.0")
		}
		m.Version = Version{int(x), int(y)}
		p.version = m.Version
		p.next()
	case p.acceptDotted("target"):
		if m.AddressSize != 0 {
			p.forgive(start, "a .target after .address_size")
		}
		for more := true; more; more = p.accept(",") {
			m.Target = append(m.Target, p.take(tokName, "a target such as sm_52").text)
		}
	case p.acceptDotted("address_size"):
		if m.AddressSize != 0 {
			p.forgive(start, "a second .address_size")
		}
		m.AddressSize = p.count("an address size", 1)
	default:
		return false
	}
	return true
}

// declaration appends what the current dotted word begins: a function, variables, a prototype or a directive.
func (p *parser) declaration(stmts []Stmt) []Stmt {
	line := p.tok.line
	var linkage Linkage
	switch l := Linkage(p.tok.text); l {
	case Extern, Visible, Weak, Common:
		linkage = l
		p.next()
	}
	switch word := p.tok.text; {
	case p.tok.kind != tokDotted:
	case word == "entry" || word == "func":
		return append(stmts, p.function(line, linkage))
	case isSpace(word) || word == "align" || word == "attribute":
		return p.variables(stmts, Var{Line: line, Linkage: linkage})
	case linkage != "":
	case word == "callprototype":
		return append(stmts, p.prototype())
	case isDirective(word):
		return append(stmts, p.directive())
	default:
		p.failAt(p.tok.start, "unknown directive %s", p.tok.describe())
	}
	p.unexpected("a state space, .entry or .func")
	return nil
}

func (p *parser) function(line int, linkage Linkage) *Func {
	f := &Func{Line: line, Linkage: linkage, Entry: p.next().text == "entry"}
	if p.acceptDotted("attribute") {
		f.Attribute = p.enclosed("(", ")")
	}
	f.Results = p.parameters()
	f.Name = Symbol(p.take(tokName, "the function's name").text)
	f.Params = p.parameters()
	for p.tok.kind == tokDotted && isTuning(p.tok.text) {
		f.Directives = append(f.Directives, p.directive())
	}
	// A declaration's semicolon is optional, though ptxas wants an entry's.
	if p.is("{") {
		f.Body = p.block()
	} else if !p.accept(";") && (p.tok.kind != tokDotted && p.tok.kind != tokEOF || p.strict && f.Entry) {
		p.unexpected(`"{" or ";"`)
	}
	return f
}

func (p *parser) prototype() *Prototype {
	p.next()
	t := &Prototype{Results: p.parameters()}
	if name := p.take(tokName, `"_"`); name.text != "_" {
		p.forgive(name.start, "a prototype with a name")
	}
	t.Params = p.parameters()
	t.NoReturn = p.acceptDotted("noreturn")
	for p.acceptDotted("abi_preserve") || p.acceptDotted("abi_preserve_control") { // hints to the register allocator
		p.count("a number of registers", 0)
	}
	p.expect(";")
	return t
}

// parameters reads a list in parentheses, if one is next.
func (p *parser) parameters() []*Var {
	if !p.accept("(") || p.accept(")") {
		return nil
	}
	var vars []*Var
	for more := true; more; more = p.accept(",") {
		v := Var{Line: p.tok.line}
		if p.acceptDotted("hidden") {
			v.Linkage = "hidden"
		}
		p.qualifiers(&v)
		vars = append(vars, p.declarator(v))
	}
	p.expect(")")
	return vars
}

func (p *parser) variables(stmts []Stmt, shared Var) []Stmt {
	p.qualifiers(&shared)
	for more := true; more; more = p.accept(",") {
		stmts = append(stmts, p.declarator(shared))
	}
	p.expect(";")
	return stmts
}

// qualifiers reads the dotted words before a variable's name, in any order.
func (p *parser) qualifiers(v *Var) {
	space, align := &v.Space, &v.Align
	for p.tok.kind == tokDotted {
		word := p.tok.text
		if v.Pointer == nil && word != "ptr" && (v.Type != "" || v.Vector != 0 && (word == "align" || isSpace(word))) {
			p.forgive(p.tok.start, "."+word+" after the type")
		}
		switch {
		case v.Pointer != nil && *space == "" && (word == "texref" || word == "samplerref" || word == "surfref"):
			*space = Space(p.next().text)
		case isSpace(word) && *space == "":
			*space = p.space()
		case p.acceptDotted("align"):
			*align = p.count("an alignment", 1)
		case p.acceptDotted("attribute"):
			v.Attribute = p.enclosed("(", ")")
		case p.acceptDotted("ptr"):
			if v.Type == "" || v.Pointer != nil {
				p.forgive(p.prevEnd, "a .ptr that does not follow the type")
			}
			v.Pointer = &Pointer{}
			space, align = &v.Pointer.Space, &v.Pointer.Align
		case word == "v2" || word == "v4" || word == "v8":
			v.Vector = int(p.next().text[1] - '0')
		case v.Type == "" && !isSpace(word):
			v.Type = Type(p.next().text)
		default:
			p.unexpected("a name")
		}
	}
	if v.Space == "" {
		p.unexpected("a state space such as .param")
	}
	if v.Type == "" {
		p.unexpected("a type such as .u32")
	}
}

// space reads a state space, with the bank that may follow .const.
func (p *parser) space() Space {
	s := Space(p.next().text)
	if s != Const || !p.touching() || !p.is("[") || !isDigit(p.at(p.pos)) {
		return s
	}
	p.next()
	s = ConstBank(p.count("a bank number", 0))
	p.expect("]")
	return s
}

func (p *parser) declarator(v Var) *Var {
	v.Name = p.take(tokName, "a name").text
	if p.accept("<") {
		v.Count = p.count("a number of registers", 0)
		p.expect(">")
	}
	for p.accept("[") {
		size := 0
		if !p.is("]") {
			start := p.tok.start
			size = p.inRange(start, p.integer(), "an array size", 0)
		}
		v.Dims = append(v.Dims, size)
		p.expect("]")
	}
	if p.accept("=") {
		v.Init = p.operand()
	}
	return &v
}

// count reads an integer literal that is at least least.
func (p *parser) count(what string, least int64) int {
	t := p.take(tokNumber, what)
	c := p.literal(t)
	if c.kind > unsigned {
		p.failAt(t.start, "expected %s, found %s", what, t.describe())
	}
	return p.inRange(t.start, int64(c.bits), what, least)
}

func (p *parser) inRange(offset int, n int64, what string, least int64) int {
	if n < least || int64(int(n)) != n {
		p.failAt(offset, "%d is out of range for %s", n, what)
	}
	return int(n)
}

func (p *parser) block() *Block {
	p.enter()
	defer p.leave()
	open := p.next()
	b := &Block{}
	for {
		b.Stmts = p.withComments(b.Stmts)
		switch {
		case p.accept("}"):
			return b
		case p.accept(";"):
			p.forgive(p.prevEnd-1, "a semicolon with no statement")
		case p.is("{"):
			b.Stmts = append(b.Stmts, p.block())
		case p.tok.kind == tokDotted:
			b.Stmts = p.declaration(b.Stmts)
		case p.tok.kind == tokEOF:
			p.failAt(open.start, "this brace is never closed")
		default:
			b.Stmts = append(b.Stmts, p.instruction())
		}
	}
}

// instruction reads an instruction or a label.
func (p *parser) instruction() Stmt {
	in := &Instr{Line: p.tok.line}
	if p.accept("@") {
		if p.accept("!") {
			in.Guard = Not{p.name()}
		} else {
			in.Guard = p.name()
		}
	}
	in.Op = Opcode(p.take(tokName, "an instruction").text)
	if in.Guard == nil && p.accept(":") {
		return Label(in.Op)
	}
	var room [8]Suffix
	suffixes := room[:0]
	for p.tok.kind == tokDotted {
		suffixes = append(suffixes, p.suffix())
	}
	in.Suffixes = append(in.Suffixes, suffixes...)
	if in.Op == Call {
		p.callDepth = p.depth
	}
	if !p.is(";") {
		in.Operands = p.operands()
	}
	p.callDepth = -1
	if !p.accept(";") {
		p.failAt(p.prevEnd, `expected "," or ";", found %s`, p.tok.describe())
	}
	return in
}

func (p *parser) suffix() Suffix {
	if isSpace(p.tok.text) {
		return p.space()
	}
	word := p.next().text
	if s, ok := typedSuffixes[word]; ok {
		return s
	}
	return Modifier(word)
}

// typedSuffixes holds the suffixes that are neither spaces nor modifiers.
var typedSuffixes = func() map[string]Suffix {
	m := map[string]Suffix{}
	for _, s := range []Suffix{
		B8, B16, B32, B64, B128, S8, S16, S32, S64, U8, U16, U32, U64, F16, F32, F64, BF16, F16x2, BF16x2, Pred,
		RN, RZ, RM, RP, RNI, RZI, RMI, RPI, Add, And, Max, Min, Or, Popc, Xor,
	} {
		m[s.suffix()] = s
	}
	return m
}()

func isSpace(word string) bool {
	switch Space(word).Base() {
	case RegSpace, Const, Global, Local, Param, Shared, Tex:
		return true
	}
	return false
}
