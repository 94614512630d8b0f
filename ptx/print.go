package ptx

import (
	"fmt"
	"strconv"
	"strings"
)

type printer struct {
	strings.Builder
	depth int
}

func (p *printer) put(parts ...string) {
	for _, s := range parts {
		p.WriteString(s)
	}
}

func (p *printer) newline(depth int) {
	p.WriteByte('\n')
	for range depth {
		p.WriteByte('\t')
	}
}

// String returns the module's text, which parses back to an equal tree, line numbers aside.
func (m *Module) String() string {
	var p printer
	for _, c := range m.Comments {
		c.print(&p)
		p.put("\n")
	}
	if m.Version != (Version{}) {
		fmt.Fprintf(&p, ".version %d.%d\n", m.Version.Major, m.Version.Minor)
	}
	if len(m.Target) > 0 {
		p.put(".target ", strings.Join(m.Target, ", "), "\n")
	}
	if m.AddressSize != 0 {
		fmt.Fprintf(&p, ".address_size %d\n", m.AddressSize)
	}
	// A blank line sets off the header and each function. A comment stays with what follows it.
	gap, afterComment := p.Len() > 0, false
	for _, d := range m.Decls {
		_, isFunc := d.(*Func)
		if gap || isFunc && !afterComment && p.Len() > 0 {
			p.put("\n")
		}
		d.print(&p)
		p.put("\n")
		gap = isFunc
		_, afterComment = d.(Comment)
	}
	return p.String()
}

func (f *Func) print(p *printer) {
	if f.Linkage != "" {
		p.put(".", string(f.Linkage), " ")
	}
	if f.Entry {
		p.put(".entry ")
	} else {
		p.put(".func ")
	}
	p.placement("", f.Attribute, 0)
	p.signature(f.Results, f.Name, f.Params)
	for _, d := range f.Directives {
		p.newline(p.depth)
		d.print(p)
	}
	if f.Body == nil {
		p.put(";")
		return
	}
	p.newline(p.depth)
	f.Body.print(p)
}

func (t *Prototype) print(p *printer) {
	p.put(".callprototype ")
	p.signature(t.Results, "_ ", t.Params)
	if t.NoReturn {
		p.put(" .noreturn")
	}
	p.put(";")
}

func (p *printer) signature(results []*Var, name Symbol, params []*Var) {
	if len(results) > 0 {
		p.params(results)
		p.put(" ")
	}
	p.put(string(name))
	p.params(params)
}

func (p *printer) params(vars []*Var) {
	p.put("(")
	for i, v := range vars {
		if i > 0 {
			p.put(", ")
		}
		p.declaration(v)
	}
	p.put(")")
}

func (v *Var) print(p *printer) {
	p.declaration(v)
	p.put(";")
}

func (p *printer) declaration(v *Var) {
	if v.Linkage != "" {
		p.put(".", string(v.Linkage), " ")
	}
	p.placement(v.Space, v.Attribute, v.Align)
	if v.Vector != 0 {
		p.put(".v", strconv.Itoa(v.Vector), " ")
	}
	p.put(".", string(v.Type), " ")
	if v.Pointer != nil {
		p.put(".ptr ")
		p.placement(v.Pointer.Space, "", v.Pointer.Align)
	}
	p.put(v.Name)
	if v.Count != 0 {
		p.put("<", strconv.Itoa(v.Count), ">")
	}
	for _, n := range v.Dims {
		if n == 0 {
			p.put("[]")
		} else {
			p.put("[", strconv.Itoa(n), "]")
		}
	}
	if v.Init != nil {
		p.put(" = ")
		v.Init.printOperand(p)
	}
}

func (p *printer) placement(space Space, attribute string, align int) {
	if space != "" {
		p.put(".", string(space), " ")
	}
	if attribute != "" {
		p.put(".attribute(", attribute, ") ")
	}
	if align != 0 {
		p.put(".align ", strconv.Itoa(align), " ")
	}
}

func (b *Block) print(p *printer) {
	p.put("{")
	p.depth++
	for _, s := range b.Stmts {
		if _, ok := s.(Label); ok {
			p.newline(p.depth - 1)
		} else {
			p.newline(p.depth)
		}
		s.print(p)
	}
	p.depth--
	p.newline(p.depth)
	p.put("}")
}

// Mnemonic returns the opcode with its suffixes, such as add.rn.f32.
func (in *Instr) Mnemonic() string {
	var p printer
	p.mnemonic(in)
	return p.String()
}

func (p *printer) mnemonic(in *Instr) {
	p.put(string(in.Op))
	for _, s := range in.Suffixes {
		p.put(".", s.suffix())
	}
}

func (in *Instr) print(p *printer) {
	if in.Guard != nil {
		p.put("@")
		in.Guard.printOperand(p)
		p.put(" ")
	}
	p.mnemonic(in)
	if len(in.Operands) > 0 {
		p.list(" ", in.Operands, "")
	}
	p.put(";")
}

// endsInSemicolon reports whether the named directive does. The others end with their line.
func endsInSemicolon(directive string) bool {
	switch directive {
	case "pragma", "alias", "branchtargets", "calltargets":
		return true
	}
	return false
}

func (d *Directive) print(p *printer) {
	p.put(".", d.Name)
	if d.Args != "" {
		p.put(" ", d.Args)
	}
	if endsInSemicolon(d.Name) {
		p.put(";")
	}
}

func (l Label) print(p *printer) { p.put(string(l), ":") }

func (c Comment) print(p *printer) {
	for i, line := range strings.Split(string(c), "\n") {
		if i > 0 {
			p.newline(p.depth)
		}
		p.put("//", line)
	}
}

func (p *printer) list(before string, operands []Operand, after string) {
	p.put(before)
	for i, o := range operands {
		if i > 0 {
			p.put(", ")
		}
		o.printOperand(p)
	}
	p.put(after)
}

// sum prints base+n. A negative n is written base+-n, the one form that every assembler takes.
func (p *printer) sum(base Operand, n int64) {
	if base != nil {
		base.printOperand(p)
		if n == 0 {
			return
		}
		p.put("+")
	}
	Int(n).printOperand(p)
}

func (o Reg) printOperand(p *printer)     { p.put(string(o)) }
func (o Symbol) printOperand(p *printer)  { p.put(string(o)) }
func (o Int) printOperand(p *printer)     { p.put(strconv.FormatInt(int64(o), 10)) }
func (o Float32) printOperand(p *printer) { fmt.Fprintf(p, "0f%08X", uint32(o)) }
func (o Float64) printOperand(p *printer) { fmt.Fprintf(p, "0d%016X", uint64(o)) }
func (o Offset) printOperand(p *printer)  { p.sum(o.Base, o.Bytes) }
func (o Generic) printOperand(p *printer) { p.put("generic(", string(o), ")") }
func (o Vector) printOperand(p *printer)  { p.list("{", o, "}") }
func (o List) printOperand(p *printer)    { p.list("(", o, ")") }

func (o Address) printOperand(p *printer) {
	p.put("[")
	p.sum(o.Base, o.Offset)
	if len(o.Rest) > 0 {
		p.list(", ", o.Rest, "")
	}
	p.put("]")
	if o.Unified {
		p.put(".unified")
	}
}

func (o Element) printOperand(p *printer) {
	p.put(string(o.Array), "[")
	p.sum(o.Index, o.Offset)
	p.put("]")
}

func (o Masked) printOperand(p *printer) {
	fmt.Fprintf(p, "0x%X(", o.Mask)
	o.Value.printOperand(p)
	p.put(")")
}

func (o Not) printOperand(p *printer) {
	p.put("!")
	o.Pred.printOperand(p)
}

func (o Negated) printOperand(p *printer) {
	p.put("-")
	o.Value.printOperand(p)
}

func (o Pair) printOperand(p *printer) {
	o.First.printOperand(p)
	p.put("|")
	o.Second.printOperand(p)
}
