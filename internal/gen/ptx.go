package gen

// This file prints declarations and statements in PTX.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// ptxPrinter builds one module. Its target is the oldest that has the kernels' instructions, and those on halves.
type ptxPrinter struct {
	*job
	module *ptx.Module
	newest op.Needs
	// address is the type of a pointer.
	address num.Type

	*ptx.Builder
	// done is the label of the kernel's end, once it needs one.
	done ptx.Symbol
	// places holds the variables that are in memory or are parameters.
	places map[*Var]ptxPlace
	// known holds what is in a register in this scope: a *Var, or an indexing.
	known map[any]ptx.Operand
}

// InPTX returns the state space that stands for an address space.
func (s Space) InPTX() ptx.Space {
	return map[Space]ptx.Space{
		Private: ptx.Local, Local: ptx.Shared, Global: ptx.Global, Constant: ptx.Global, ConstantTable: ptx.Const,
	}[s]
}

// scratch is the dynamic shared memory, in which the local arguments lie end to end.
const scratch ptx.Symbol = "scratch"

func printPTX(j *job, kernels []*Func) (head, text, tail string) {
	module := buildModule(j, kernels)
	text = strings.Join(each(module.Funcs(), func(f *ptx.Func) string { return "\n" + f.String() + "\n" }), "")
	module.Decls = slices.DeleteFunc(module.Decls, func(s ptx.Stmt) bool {
		_, isFunc := s.(*ptx.Func)
		return isFunc
	})
	return module.String(), text, ""
}

func buildModule(j *job, kernels []*Func) *ptx.Module {
	p := &ptxPrinter{
		job: j, module: &ptx.Module{Version: ptx.Version{Major: 6}, AddressSize: 64}, newest: op.Needs{SM: 53},
	}
	for _, f := range kernels {
		p.module.AddressSize = cmp.Or(f.AddressBits, 64)
		p.entry(f)
	}
	p.module.Target = []string{p.newest.Target()}
	return p.module
}

// lower appends a form's instructions, and raises the module's target and version to what they need.
func (p *ptxPrinter) lower(form *op.Form, operands []ptx.Operand) ptx.Reg {
	if form.SM > p.newest.SM {
		p.newest = form.Needs
	}
	if now := p.module.Version; cmp.Or(form.Version.Major-now.Major, form.Version.Minor-now.Minor) > 0 {
		p.module.Version = form.Version
	}
	return form.Lower(p.Builder, operands...)
}

func (p *ptxPrinter) entry(f *Func) {
	p.Builder, p.address = p.module.NewEntry(f.Name), num.IntegerOf(p.module.AddressSize, false)
	p.done, p.places, p.known = "", map[*Var]ptxPlace{}, map[any]ptx.Operand{}
	if f.Attribute != "" {
		p.lacks("attributes")
	}
	for _, v := range f.Globals {
		p.global(p.variable(v))
	}
	p.params(f.Params)
	p.block(f.Block)
	if p.done != "" {
		p.Mark(p.done)
	}
	p.Do(ptx.Ret)()
}

// global adds a variable to the module, unless another kernel has.
func (p *ptxPrinter) global(v ptx.Var) {
	if !slices.ContainsFunc(p.module.Decls, func(s ptx.Stmt) bool {
		other, ok := s.(*ptx.Var)
		return ok && other.Name == v.Name
	}) {
		p.module.Declare(v)
	}
}

func (p *ptxPrinter) params(params []*Var) {
	used := 0
	for _, v := range params {
		declared := &ptx.Var{Space: ptx.Param, Type: p.memory(v.Type), Name: v.Name}
		switch t := v.Type; {
		case t.Pointer && t.Space == Local:
			p.global(ptx.Var{
				Linkage: ptx.Extern, Space: ptx.Shared, Align: 16, Type: ptx.B8, Name: string(scratch), Dims: []int{0},
			})
			p.known[v] = p.addressOf(ptxPlace{base: scratch, offset: used})
			used += v.Len * t.Bytes()
			continue
		case !t.Pointer && t.Lanes > 1:
			declared.Align, declared.Type, declared.Dims = cmp.Or(v.Align, t.Bytes()), ptx.B8, []int{t.Bytes()}
		}
		p.Func().Params = append(p.Func().Params, declared)
		p.places[v] = ptxPlace{base: ptx.Symbol(v.Name), suffixes: []ptx.Suffix{ptx.Param}}
	}
}

// variable returns the declaration of one that is in memory.
func (p *ptxPrinter) variable(v *Var) ptx.Var {
	t := v.Type
	declared := ptx.Var{Space: t.Space.InPTX(), Align: v.Align, Type: lower.Memory(t.Scalar), Name: v.Name}
	if t.Lanes > 1 {
		declared.Align = cmp.Or(v.Align, t.Bytes())
	}
	if v.Len > 0 || t.Lanes > 1 {
		declared.Dims = []int{max(v.Len, 1) * t.Stored()}
	}
	if v.Init != nil {
		declared.Init = ptx.Vector(each(v.Init, func(bits uint64) ptx.Operand { return lower.Literal(t.Scalar, bits) }))
	}
	if v.Extern {
		declared.Linkage = ptx.Extern
	}
	p.places[v] = ptxPlace{base: ptx.Symbol(v.Name), suffixes: accessTo(t)}
	return declared
}

func (p *ptxPrinter) block(b Block) {
	outer := p.known
	p.known = maps.Clone(outer)
	for _, s := range b {
		p.statement(s)
	}
	p.known = outer
}

// unless branches to a new label if a condition is false, and returns that label.
func (p *ptxPrinter) unless(cond Expr) ptx.Symbol {
	past := p.NewLabel()
	p.If(ptx.Not{Pred: p.as(Bool, cond)}).Do(ptx.Bra)(past)
	return past
}

func (p *ptxPrinter) statement(s Stmt) {
	switch s := s.(type) {
	case Let:
		p.known[s.Var] = p.as(s.Var.Type, s.Value)
	case Preload:
		p.known[s.Var] = p.value(s.From)
	case Declare:
		p.Declare(p.variable(s.Var))
	case Assign:
		t, from := s.To.typ(), s.Value.typ()
		if !t.isInteger() || !from.isInteger() || from.Bytes() < t.Bytes() { // otherwise the store drops the high bits
			from = t
		}
		p.store(p.place(s.To), t, p.as(from, s.Value))
	case Do:
		p.value(s.Call)
	case If:
		past := p.unless(s.Cond)
		p.block(s.Then)
		if s.Else != nil {
			end := p.NewLabel()
			p.Do(ptx.Bra)(end)
			p.Mark(past)
			p.block(s.Else)
			past = end
		}
		p.Mark(past)
	case Switch:
		p.block(s.asIfs())
	case For:
		t, again := s.Var.Type.Scalar, p.NewLabel()
		counter := lower.Move(p.Builder, t, p.as(s.Var.Type, s.From))
		p.known[s.Var] = counter
		p.Mark(again)
		past := p.unless(Op(s.Var, Less, s.Below))
		p.block(s.Body)
		p.Do(ptx.Add, lower.Arith(t))(counter, counter, ptx.Int(s.Step))
		p.Do(ptx.Bra)(again)
		p.Mark(past)
	case ReturnIf:
		if s.Exits {
			p.If(p.as(Bool, s.Cond)).Do(ptx.Exit)()
			return
		}
		if p.done == "" {
			p.done = p.NewLabel()
		}
		p.If(p.as(Bool, s.Cond)).Do(ptx.Bra)(p.done)
	case Barrier:
		p.Do(ptx.Bar, ptx.Sync)(ptx.Int(0))
	}
}
