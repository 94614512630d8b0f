package ptx

import (
	"slices"
	"strconv"
)

// Declare adds a variable to the module and returns its name.
func (m *Module) Declare(v Var) Symbol {
	m.Decls = append(m.Decls, &v)
	return Symbol(v.Name)
}

// NewEntry adds a visible kernel to the module and returns the builder of its parameters and body.
func (m *Module) NewEntry(name string) *Builder {
	b := m.NewFunc(name)
	b.fn.Linkage, b.fn.Entry = Visible, true
	return b
}

// NewFunc adds a device function to the module and returns the builder of its parameters and body.
func (m *Module) NewFunc(name string) *Builder {
	f := &Func{Name: Symbol(name), Body: &Block{}}
	m.Decls = append(m.Decls, f)
	return &Builder{draft: &draft{fn: f, regs: map[string]*Var{}}}
}

// A Builder appends to one function. The tree is complete after every call: there is nothing to finish.
type Builder struct {
	*draft
	guard Operand
}

// A draft is what the guarded and unguarded builders of a function share.
type draft struct {
	fn     *Func
	regs   map[string]*Var // by prefix
	decls  int             // how many declarations lead the body
	labels int
}

// Func returns the function being built.
func (b *Builder) Func() *Func { return b.fn }

// Param adds a scalar parameter and returns its name.
func (b *Builder) Param(t Type, name string) Symbol {
	b.fn.Params = append(b.fn.Params, &Var{Space: Param, Type: t, Name: name})
	return Symbol(name)
}

// Declare adds a variable, such as a shared or local array, to the top of the body and returns its name.
func (b *Builder) Declare(v Var) Symbol {
	b.declare(&v)
	return Symbol(v.Name)
}

func (b *Builder) declare(v *Var) {
	b.fn.Body.Stmts = slices.Insert(b.fn.Body.Stmts, b.decls, Stmt(v))
	b.decls++
}

// Reg declares a fresh register that holds a t. An 8-bit value gets a 16-bit register, since no arithmetic is narrower.
func (b *Builder) Reg(t Type) Reg {
	prefix, declared := registerClass(t)
	v := b.regs[prefix]
	if v == nil {
		v = &Var{Space: RegSpace, Type: declared, Name: prefix}
		b.regs[prefix] = v
		b.declare(v)
	}
	v.Count++
	return Reg(prefix + strconv.Itoa(v.Count-1))
}

// registerClass gives floats untyped registers too, so that any instruction of the right width may use any register.
func registerClass(t Type) (prefix string, declared Type) {
	switch t.Bits() {
	case 1:
		return "%p", Pred
	case 8, 16:
		return "%rs", B16
	case 32:
		return "%r", B32
	case 64:
		return "%rd", B64
	}
	return "%" + string(t) + "_", t
}

// Op returns a function that appends the instruction with the given sources and a fresh destination, and returns that
// register:
//
//	sum := b.Op(ptx.Add, ptx.RN, ptx.F32)(x, y)
//
// The register has the instruction's first type, except that setp, testp and isspacep give a predicate, clz, popc and
// bfind give 32 bits, and .wide doubles the width. Op panics if that leaves the type unknown. For any other
// destination, use Do.
func (b *Builder) Op(op Opcode, suffixes ...Suffix) func(sources ...Operand) Reg {
	t := resultType(&Instr{Op: op, Suffixes: suffixes})
	return func(sources ...Operand) Reg {
		d := b.Reg(t)
		b.Do(op, suffixes...)(append([]Operand{d}, sources...)...)
		return d
	}
}

func resultType(in *Instr) Type {
	switch in.Op {
	case Setp, Testp, Isspacep:
		return Pred
	case Clz, Popc, Bfind:
		return B32
	}
	types := in.Types()
	switch {
	case len(types) == 0:
		panic("ptx: " + in.Mnemonic() + " names no type for its result")
	case !slices.Contains(in.Suffixes, Suffix(Wide)):
		return types[0]
	case types[0].Bits() == 16:
		return B32
	}
	return B64
}

// Do returns a function that appends the instruction with exactly the given operands:
//
//	b.Do(ptx.St, ptx.Global, ptx.F32)(ptx.At(out, 0), sum)
//
// Here and in Op, a nil or empty suffix is left out, so an optional one needs no branch.
func (b *Builder) Do(op Opcode, suffixes ...Suffix) func(operands ...Operand) {
	return func(operands ...Operand) {
		in := &Instr{Guard: b.guard, Op: op, Operands: slices.Clone(operands)}
		for _, s := range suffixes {
			if s != nil && s.suffix() != "" {
				in.Suffixes = append(in.Suffixes, s)
			}
		}
		b.Append(in)
	}
}

// If returns a builder of the same function whose Op and Do guard their instructions by pred, which may be a Not.
func (b *Builder) If(pred Operand) *Builder { return &Builder{draft: b.draft, guard: pred} }

// NewLabel returns a fresh name to branch to. Mark gives it its place.
func (b *Builder) NewLabel() Symbol {
	b.labels++
	return Symbol("$L" + strconv.Itoa(b.labels-1))
}

// Mark puts the label before the next instruction.
func (b *Builder) Mark(label Symbol) { b.Append(Label(label)) }

// Append adds statements to the body as they are.
func (b *Builder) Append(stmts ...Stmt) { b.fn.Body.Stmts = append(b.fn.Body.Stmts, stmts...) }
