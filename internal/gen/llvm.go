package gen

// This file prints declarations and statements in LLVM IR, for the NVPTX back end.

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/dialect"
)

// irPrinter writes one module.
type irPrinter struct {
	*job
	text strings.Builder
	// declared holds the lines at the module's end, and external the addresses of the arrays that it does not define.
	declared map[string]bool
	external []string

	// kernel names the one that is being written, and values and labels count its own.
	kernel         string
	values, labels int
	// places holds the address of each variable that is in memory.
	places map[*Var]string
	// known names what has a value in this scope: a *Var, or the text of what has been computed.
	known map[any]string
}

// IRSpecials names the functions of type i32() that place a thread in its launch.
var IRSpecials = []string{irSpecial + "ctaid.x", irSpecial + "ntid.x", irSpecial + "tid.x"}

const irSpecial = "@llvm.nvvm.read.ptx.sreg."

var irSpaces = map[Space]int{Global: 1, Constant: 1, Local: 3, ConstantTable: 4, Private: 5}

func printLLVM(j *job, kernels []*Func) (head, text, tail string) {
	p := &irPrinter{job: j, declared: map[string]bool{}}
	for _, f := range kernels {
		p.entry(f)
	}
	tail = "\n" + strings.Join(slices.Sorted(maps.Keys(p.declared)), "")
	if p.external != nil { // which the optimizer would drop
		tail += fmt.Sprintf("@llvm.compiler.used = appending global [%d x ptr] [%s\n], section \"llvm.metadata\"\n",
			len(p.external), strings.Join(p.external, ","))
	}
	return "target triple = \"nvptx64-nvidia-cuda\"\n", p.text.String(), tail
}

func irType(t Type) string {
	switch {
	case t.Pointer && t.Space == Generic:
		return "ptr"
	case t.Pointer:
		return fmt.Sprintf("ptr addrspace(%d)", irSpaces[t.Space])
	case t.IR != "":
		return t.IR
	case t.Lanes > 1:
		return fmt.Sprintf("<%d x %s>", t.Lanes, dialect.LLVM.Type(t.Scalar).Name)
	}
	return dialect.LLVM.Type(t.Scalar).Name
}

func (p *irPrinter) entry(f *Func) {
	p.kernel, p.values, p.labels, p.places, p.known = f.Name, 0, 0, map[*Var]string{}, map[any]string{}
	if f.Attribute != "" {
		p.lacks("attributes")
	}
	for _, v := range f.Globals {
		p.global(v, "@"+v.Name)
	}
	params := each(f.Params, func(v *Var) string {
		p.known[v] = "%" + v.Name
		return p.typed(v)
	})
	fmt.Fprintf(&p.text, "\ndefine ptx_kernel void @%s(%s) {\n", f.Name, strings.Join(params, ", "))
	p.block(f.Block)
	p.enter("done")
	p.text.WriteString("  ret void\n}\n")
}

func irArray(v *Var) string { return fmt.Sprintf("[%d x %s]", max(v.Len, 1), irType(v.Type)) }

func irAlign(v *Var) int { return cmp.Or(v.Align, max(v.Type.Bytes(), 8)) }

// global declares a variable of the module. A table is not marked constant, or loads from it would be folded away.
func (p *irPrinter) global(v *Var, name string) {
	p.places[v] = name
	space, array := irSpaces[v.Type.Space], irArray(v)
	line := fmt.Sprintf("addrspace(%d) global %s zeroinitializer, align %d", space, array, irAlign(v))
	switch {
	case v.Extern:
		line = fmt.Sprintf("external addrspace(%d) global %s", space, array)
		addOnce(&p.external, fmt.Sprintf("\n  ptr addrspacecast (ptr addrspace(%d) %s to ptr)", space, name))
	case v.Type.Space == Local:
		line = strings.Replace(line, "zeroinitializer", "undef", 1)
	case v.Init != nil:
		values := each(v.Init, func(bits uint64) string {
			return irType(v.Type) + " " + irLiteral(v.Type.Scalar, bits)
		})
		line = fmt.Sprintf("addrspace(%d) externally_initialized global %s [%s], align %d",
			space, array, strings.Join(values, ", "), irAlign(v))
	}
	p.declared[name+" = "+line+"\n"] = true
}

var (
	irCall  = regexp.MustCompile(`^call ((?:\w+|\{.*\}) @[\w.]+)\((.*)\)$`)
	irValue = regexp.MustCompile(` [^ ,]+(,|$)`)
	irVoid  = regexp.MustCompile(`^(?:br|store|call [^@]*\bvoid) `)
)

// do adds an instruction, and returns the name of its value if it has one. It declares an intrinsic that it calls.
func (p *irPrinter) do(format string, args ...any) (name string) {
	instruction := fmt.Sprintf(format, args...)
	if call := irCall.FindStringSubmatch(instruction); call != nil {
		types := irValue.ReplaceAllString(strings.ReplaceAll(call[2], ", ", ","), "$1")
		p.declared[fmt.Sprintf("declare %s(%s)\n", call[1], types)] = true
	}
	if !irVoid.MatchString(instruction) {
		p.values++
		name = fmt.Sprintf("%%v%d", p.values)
		instruction = name + " = " + instruction
	}
	p.text.WriteString("  " + instruction + "\n")
	return name
}

func (p *irPrinter) newLabel() string {
	p.labels++
	return "work" + Width(p.labels)
}

// branch ends a basic block with a choice, and starts the one for a condition that holds.
func (p *irPrinter) branch(cond Expr, otherwise string) {
	then := p.newLabel()
	p.do("br i1 %s, label %%%s, label %%%s\n%[2]s:", p.as(Bool, cond), then, otherwise)
}

// jump ends a basic block with a branch, and starts the next.
func (p *irPrinter) jump(to, next string) { p.do("br label %%%s\n%s:", to, next) }

func (p *irPrinter) enter(label string) { p.jump(label, label) }

func (p *irPrinter) block(b Block) {
	outer := p.known
	p.known = maps.Clone(outer)
	for _, s := range b {
		p.statement(s)
	}
	p.known = outer
}

func (p *irPrinter) statement(s Stmt) {
	switch s := s.(type) {
	case Let:
		p.known[s.Var] = p.as(s.Var.Type, s.Value)
	case Preload:
		p.known[s.Var] = p.load(s.From, true)
	case Declare:
		if s.Var.Type.Space == Local {
			p.global(s.Var, "@"+p.kernel+"_"+s.Var.Name)
			return
		}
		slot := p.do("alloca %s, align %d", irArray(s.Var), irAlign(s.Var))
		p.places[s.Var] = p.do("addrspacecast ptr %s to ptr addrspace(%d)", slot, irSpaces[Private])
	case Assign:
		t, to := s.To.typ(), Address{s.To}
		address := p.typed(to)
		p.do("store %s%s %s, %s, align %d",
			when(to.typ().Volatile, "volatile "), irType(t), p.as(t, s.Value), address, t.Scalar.Size())
	case Do:
		p.value(s.Call)
	case If:
		otherwise, end := p.newLabel(), p.newLabel()
		p.branch(s.Cond, otherwise)
		p.block(s.Then)
		p.jump(end, otherwise)
		p.block(s.Else)
		p.enter(end)
	case Switch:
		p.block(s.asIfs())
	case For:
		p.loop(s)
	case ReturnIf:
		p.branch(negated(s.Cond), "done")
	case Barrier:
		p.do("call void @llvm.nvvm.barrier0()")
	}
}

func negated(cond Expr) Expr {
	if b, ok := cond.(Binary); ok && b.Op == AtLeast && b.operands().isInteger() {
		return Op(b.X, Less, b.Y)
	}
	return Op(Cast(Bool, cond), Equal, Int(0))
}

func (p *irPrinter) loop(s For) {
	t, from := irType(s.Var.Type), p.as(s.Var.Type, s.From)
	before, head, latch, end := p.newLabel(), p.newLabel(), p.newLabel(), p.newLabel()
	p.enter(before)
	p.enter(head)
	p.known[s.Var] = p.do("phi %s [%s, %%%s], [%%%s.next, %%%[4]s]", t, from, before, latch)
	p.branch(Op(s.Var, Less, s.Below), end)
	p.block(s.Body)
	p.enter(latch)
	fmt.Fprintf(&p.text, "  %%%s.next = add %s %s, %d\n", latch, t, p.known[s.Var], s.Step)
	p.jump(head, end)
}
