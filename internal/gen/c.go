package gen

// This file prints declarations and statements in the C dialects.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
)

// cPrinter writes one file in a dialect of C.
type cPrinter struct {
	*job
	words
	uses map[num.Type]bool
	// preludes stand before the dialect's own, and definitions after it.
	preludes, definitions []string

	// lines are those of the block that is being written, and names holds the text of what is in its scope: of a
	// preloaded *Var, and of the variable for a further result, by its number.
	lines []string
	names map[any]string
	// temporaries counts those of the kernel.
	temporaries int
}

func (w words) print(j *job, kernels []*Func) (head, text, tail string) {
	p := &cPrinter{job: j, words: w, uses: map[num.Type]bool{}, names: map[any]string{}}
	text = strings.Join(each(kernels, p.entry), "")
	return strings.Join(p.preludes, "") + w.prelude(p.uses) + strings.Join(p.definitions, ""), text, ""
}

func addOnce(list *[]string, text string) {
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// paramsOnOneLine is the most that a kernel lists so.
const paramsOnOneLine = 8

func (p *cPrinter) entry(f *Func) string {
	for _, t := range f.Typedefs {
		addOnce(&p.definitions, p.typedef(t))
	}
	for _, v := range f.Globals {
		addOnce(&p.definitions, p.variable(v)+";\n")
	}
	separator, attribute := ", ", ""
	if len(f.Params) > paramsOnOneLine {
		separator = ",\n    "
	}
	if f.Attribute != "" {
		attribute = "__attribute__((" + f.Attribute + ")) "
	}
	p.temporaries = 0
	params := strings.Join(each(f.Params, p.declaration), separator)
	return fmt.Sprintf("\n%s%svoid %s(%s)\n{\n%s}\n", p.kernel, attribute, f.Name, params, indent(p.block(f.Block)))
}

func indent(lines []string) string {
	return strings.Join(each(lines, func(line string) string { return "    " + line + "\n" }), "")
}

func (p *cPrinter) typedef(t Typedef) string {
	var parts string
	for _, member := range t.Members {
		parts += p.declaration(member) + "; "
	}
	for _, c := range t.Constants {
		parts += fmt.Sprintf("%s = %s, ", c.Name, p.literal(c.Type.Scalar, c.Init[0]))
	}
	if parts != "" {
		parts = "{ " + parts + "} "
	}
	return fmt.Sprintf("typedef %s %s%s;\n", p.typeName(t.Of), parts, t.Name)
}

// typeName spells a type without its qualifiers.
func (p *cPrinter) typeName(t Type) string {
	if t.C != "" {
		return t.C
	}
	p.uses[t.Scalar] = true
	switch {
	case t.Packed:
		return p.dialect.Type(t.Scalar).Pair
	case t.Lanes > 1:
		return p.vector(t.Scalar, t.Lanes)
	}
	return p.dialect.Type(t.Scalar).Name
}

// declare spells a type in full, before a name or before nothing.
func (p *cPrinter) declare(spaces map[Space]string, t Type, name string) string {
	return strings.TrimSpace(spaces[t.Space] + when(t.Const, "const ") + when(t.Volatile, "volatile ") +
		p.typeName(t) + " " + when(t.Pointer, "*") + when(t.Restrict, p.restrict) + name)
}

func when(present bool, word string) string {
	if present {
		return word
	}
	return ""
}

func (p *cPrinter) declaration(v *Var) string { return p.declare(p.pointee, v.Type, v.Name) }

// variable declares one that is in memory.
func (p *cPrinter) variable(v *Var) string {
	values := each(v.Init, func(bits uint64) string { return p.literal(v.Type.Scalar, bits) })
	return when(v.Extern, "extern ") + p.declare(p.storage, v.Type, v.Name) +
		when(v.Len > 0, fmt.Sprintf("[%d]", v.Len)) +
		when(v.Align > 0, fmt.Sprintf(" __attribute__((aligned(%d)))", v.Align)) +
		when(v.Init != nil, " = {"+strings.Join(values, ", ")+"}")
}

func (p *cPrinter) line(format string, args ...any) {
	p.lines = append(p.lines, fmt.Sprintf(format, args...))
}

// block returns the lines of a block.
func (p *cPrinter) block(b Block) []string {
	outerLines, outerNames := p.lines, p.names
	p.lines, p.names = nil, maps.Clone(p.names)
	for _, s := range b {
		p.statement(s)
	}
	lines := p.lines
	p.lines, p.names = outerLines, outerNames
	return lines
}

// nest writes a head and its body, which needs no braces if it is one plain statement.
func (p *cPrinter) nest(head string, body []string) {
	if len(body) == 1 && !strings.HasPrefix(body[0], "if ") && !strings.HasPrefix(body[0], "for ") {
		p.line("%s %s", head, body[0])
		return
	}
	p.lines = append(p.lines, strings.Split(head+" {\n"+indent(body)+"}", "\n")...)
}

func (p *cPrinter) statement(s Stmt) {
	switch s := s.(type) {
	case Let:
		p.line("%s = %s;", p.declaration(s.Var), p.expr(s.Value))
	case Preload:
		p.names[s.Var] = p.expr(s.From)
	case Declare:
		p.line("%s;", p.variable(s.Var))
	case Assign:
		if to, ok := s.To.(Element); ok && to.As.Lanes > 1 {
			p.line("vstore%d(%s, %s);", to.As.Lanes, p.expr(s.Value), p.vectorPlace(to))
		} else {
			p.line("%s = %s;", p.expr(s.To), p.expr(s.Value))
		}
	case Do:
		p.line("%s;", p.expr(s.Call))
	case If:
		p.nest("if ("+p.expr(s.Cond)+")", p.block(s.Then))
		if s.Else != nil {
			p.nest("else", p.block(s.Else))
		}
	case Switch:
		p.line("switch (%s) {", p.expr(s.Value))
		for _, c := range s.Cases {
			p.nest(fmt.Sprintf("case %d:", c.Value), p.block(c.Body))
			p.line("break;")
		}
		p.line("}")
	case For:
		p.nest(fmt.Sprintf("for (%s = %s; %s; %s += %d)", p.declaration(s.Var), p.expr(s.From),
			p.expr(Op(s.Var, Less, s.Below)), s.Var.Name, s.Step), p.block(s.Body))
	case ReturnIf:
		p.line("if (%s) return;", p.expr(s.Cond))
	case Barrier:
		p.line("%s;", p.barrier)
	}
}
