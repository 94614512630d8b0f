package gen

// This file holds the statements of the kernel tree.

import "github.com/bitexact/bitexact/internal/num"

// Func is a kernel, as a tree of plain data that any dialect's printer can write.
type Func struct {
	Name   string
	Params []*Var
	Block
	// Globals and Typedefs are what it needs at the level of the program. Kernels of one file may repeat them.
	Globals  []*Var
	Typedefs []Typedef
	// Attribute, if set, is the text of an __attribute__ of the kernel, which only the C dialects have.
	Attribute string
	// AddressBits is the size of an address in PTX, where zero stands for 64. Kernels of one file must agree.
	AddressBits int
}

// Stmt is a statement.
type Stmt interface{ stmt() }

// Block is a list of statements, and the scope of their variables.
type Block []Stmt

// Let names a value, which never changes.
type Let struct {
	Var   *Var
	Value Expr
}

// Preload names an operand of the catalog's expressions. C reads it at each use. PTX and LLVM IR load it here, and
// whole: a load that is narrowed would take the place of the shifts and masks under test.
type Preload struct {
	Var  *Var
	From Element
}

// Declare makes a private or a local variable in memory. A local one belongs in the kernel's outermost block.
type Declare struct{ Var *Var }

// Assign stores to an Element, or to a Var that is in memory.
type Assign struct{ To, Value Expr }

// Do makes a call, and drops its value.
type Do struct{ Call Expr }

// If runs one of two blocks.
type If struct {
	Cond       Expr
	Then, Else Block
}

// Switch runs the case that has the value, if there is one.
type Switch struct {
	Value Expr
	Cases []Case
}

// Case is one arm of a Switch.
type Case struct {
	Value Int
	Body  Block
}

// For runs its body with Var at From, From+Step and so on, while that is less than Below.
type For struct {
	Var         *Var
	From, Below Expr
	Step        int
	Body        Block
}

// ReturnIf ends the work-item if a condition holds.
type ReturnIf struct {
	Cond Expr
	// Exits asks for PTX's exit in place of a branch to the kernel's end.
	Exits bool
}

// Barrier waits for the whole work-group, and orders its accesses to local memory.
type Barrier struct{}

func (Let) stmt()      {}
func (Preload) stmt()  {}
func (Declare) stmt()  {}
func (Assign) stmt()   {}
func (Do) stmt()       {}
func (If) stmt()       {}
func (Switch) stmt()   {}
func (For) stmt()      {}
func (ReturnIf) stmt() {}
func (Barrier) stmt()  {}

// asIfs returns the same in statements that every dialect has.
func (s Switch) asIfs() (b Block) {
	value := b.Let("value", s.Value.typ(), s.Value)
	for _, c := range s.Cases {
		b.Add(If{Cond: Op(value, Equal, c.Value), Then: c.Body})
	}
	return b
}

// Param adds a parameter.
func (f *Func) Param(name string, t Type) *Var {
	f.Params = append(f.Params, &Var{Name: name, Type: t})
	return f.Params[len(f.Params)-1]
}

// Output adds a parameter that points to global memory.
func (f *Func) Output(name string, t Type) *Var { return f.Param(name, t.PointerIn(Global)) }

// Input adds one that the kernel only reads through.
func (f *Func) Input(name string, t Type) *Var { return f.Output(name, t.ReadOnly()) }

// Item names the work-item's number in a launch of one dimension.
func (f *Func) Item() *Var { return f.Let("i", Size, Ask(GlobalID)) }

// CountedItem also adds the parameter n, and ends the work-items from that number on.
func (f *Func) CountedItem() *Var {
	i := f.Item()
	f.Add(ReturnIf{Cond: Op(i, AtLeast, f.Param("n", Of(num.UInt)))})
	return i
}

// Add appends statements.
func (b *Block) Add(stmts ...Stmt) { *b = append(*b, stmts...) }

// Let appends a Let, and returns its variable.
func (b *Block) Let(name string, t Type, value Expr) *Var {
	v := &Var{Name: name, Type: t}
	b.Add(Let{v, value})
	return v
}

// Declare appends a Declare of an array, or of one value if the length is zero, and returns its variable.
func (b *Block) Declare(name string, t Type, length int) *Var {
	v := &Var{Name: name, Type: t, Len: length}
	b.Add(Declare{v})
	return v
}

// Set appends an Assign.
func (b *Block) Set(to, value Expr) { b.Add(Assign{to, value}) }

// Do appends a Do.
func (b *Block) Do(call Expr) { b.Add(Do{call}) }

// Copy appends a loop that copies count elements, or the one Assign that does.
func (b *Block) Copy(to, from, count Expr) {
	if count == Int(1) {
		b.Set(At(to, Int(0)), At(from, Int(0)))
		return
	}
	k := &Var{Name: "k", Type: Of(num.Int)}
	b.Add(For{k, Int(0), count, 1, Block{Assign{At(to, k), At(from, k)}}})
}
