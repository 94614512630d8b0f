// Package ptx reads, builds and prints NVIDIA's PTX assembly language.
//
// A [Module] is a tree of plain data that a program may walk and change. [Parse] makes one from text, a [Builder]
// makes one from Go, and [Module.String] prints it. The package deals in syntax alone: it holds any well-formed
// spelling, whether or not an assembler would accept it.
package ptx

import "iter"

// A Module is one PTX file.
type Module struct {
	Comments    []Comment // those above the .version line
	Version     Version
	Target      []string // the architecture and its options: sm_52, map_f64_to_f32, texmode_independent
	AddressSize int      // 32 or 64; 0 omits the directive, which means 32
	Decls       []Stmt   // *Var, *Func, *Directive and Comment
}

// A Version is a release of the PTX language. The zero Version omits the directive.
type Version struct{ Major, Minor int }

// A Stmt is an element of a module or a block: *Func, *Var, *Instr, *Block, *Prototype, *Directive, Label or Comment.
type Stmt interface {
	String() string
	print(*printer)
}

// A Func is a kernel entry point or a device function.
type Func struct {
	Line       int // in the parsed text; 0 in a built tree
	Linkage    Linkage
	Entry      bool   // .entry rather than .func
	Attribute  string // the text inside .attribute( )
	Name       Symbol
	Results    []*Var
	Params     []*Var
	Directives []*Directive // between the parameters and the body: .maxntid, .noreturn
	Body       *Block       // nil in a declaration
}

// A Var declares a variable, a parameter, a register or a numbered range of registers.
type Var struct {
	Line      int // in the parsed text; 0 in a built tree
	Linkage   Linkage
	Space     Space
	Attribute string // the text inside .attribute( )
	Align     int    // in bytes; 0 is the type's own
	Vector    int    // 2, 4 or 8; 0 for a scalar
	Type      Type
	Pointer   *Pointer // a kernel parameter's .ptr attribute
	Name      string
	Count     int     // %r<Count> declares %r0 and upward; 0 declares the name itself
	Dims      []int   // array sizes; 0 stands for []
	Init      Operand // nil, a value, or a Vector of initializers
}

// A Pointer says what a kernel parameter points to. Either field may be zero.
type Pointer struct {
	Space Space
	Align int
}

// An Instr is one instruction.
type Instr struct {
	Line     int     // in the parsed text; 0 in a built tree
	Guard    Operand // nil, a predicate, or Not of one
	Op       Opcode
	Suffixes []Suffix // in the order written
	Operands []Operand
}

// A Block is a list of statements in braces, and a scope for the names that they declare.
type Block struct{ Stmts []Stmt }

// A Prototype is a .callprototype. The Label before it gives it a name.
type Prototype struct {
	Results  []*Var
	Params   []*Var
	NoReturn bool
}

// A Directive is a debugging, tuning or other directive whose arguments are kept as text, such as .loc or .pragma.
type Directive struct {
	Name string // without the dot
	Args string // without the semicolon, where the directive takes one
}

// A Label names the position of the next statement. A branch refers to it by a Symbol.
type Label string

// A Comment is the text that follows //.
type Comment string

// Funcs returns the module's entries and functions, in order.
func (m *Module) Funcs() []*Func {
	var funcs []*Func
	for _, d := range m.Decls {
		if f, ok := d.(*Func); ok {
			funcs = append(funcs, f)
		}
	}
	return funcs
}

// Instrs yields the function's instructions in order, those of nested blocks included.
func (f *Func) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		if f.Body != nil {
			f.Body.walk(yield)
		}
	}
}

func (b *Block) walk(yield func(*Instr) bool) bool {
	for _, s := range b.Stmts {
		switch s := s.(type) {
		case *Instr:
			if !yield(s) {
				return false
			}
		case *Block:
			if !s.walk(yield) {
				return false
			}
		}
	}
	return true
}

// Types returns the instruction's type suffixes, in order. Where there are two, the destination's comes first.
func (in *Instr) Types() []Type {
	var types []Type
	for _, s := range in.Suffixes {
		if t, ok := s.(Type); ok {
			types = append(types, t)
		}
	}
	return types
}
