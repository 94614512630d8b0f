package gen

// This file holds the expressions of the kernel tree.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/ptx"
)

// Expr is a value. Where another type is wanted, it is converted as in C.
type Expr interface{ typ() Type }

// Var is a parameter, a value that Let has named, or memory that Declare or Func.Globals has.
type Var struct {
	Name string
	Type Type
	// Len is the length of an array, which as a value points to its first element.
	// In a parameter that points to local memory, it is the length that the launch gives.
	Len int
	// Align is in bytes. Zero stands for the size of an element.
	Align int
	// Init holds the bit patterns of a global array, and Extern means that the program does not define it.
	Init   []uint64
	Extern bool
}

// Int is a number that takes the integer type of its use.
type Int int

// Compute is one of the catalog's expressions.
type Compute struct {
	Expr *op.Expr
	// Args holds its operands. One that it does not read may be nil.
	Args []Expr
	// Lanes is the width of each operand, and Spelling the number of the subject's spelling in a C dialect.
	Lanes, Spelling int
	// Result chooses among the op's results. A further one must follow the first of the same call.
	Result int
}

// Forms holds a built-in in each dialect that has it.
type Forms map[dialect.Dialect]op.Form

// Builtin is the call of what a dialect provides and the catalog lacks. A kernel that has one exists only in the
// dialects of its forms. A spelling gets its operands without brackets, and a lowering gets a pointer as an address
// in the pointer's own space.
type Builtin struct {
	Result Type
	Forms  Forms
	// Preludes holds what a file in a C dialect must start with.
	Preludes map[dialect.Dialect]string
	Args     []Expr
}

// Operator is one of C's.
type Operator string

// The operators. Floats can only be compared, since their arithmetic is the catalog's.
const (
	Plus     Operator = "+"
	Minus    Operator = "-"
	Times    Operator = "*"
	Over     Operator = "/"
	Modulo   Operator = "%"
	Right    Operator = ">>"
	And      Operator = "&"
	Xor      Operator = "^"
	Less     Operator = "<"
	Greater  Operator = ">"
	AtLeast  Operator = ">="
	Equal    Operator = "=="
	NotEqual Operator = "!="
	// Both joins two conditions. The second may be evaluated even if the first is false.
	Both Operator = "&&"
)

// Binary applies an operator to scalars.
type Binary struct {
	X  Expr
	Op Operator
	Y  Expr
}

// Select is Then if Cond holds, and otherwise Else. Both may be evaluated.
type Select struct{ Cond, Then, Else Expr }

// Convert is a cast.
type Convert struct {
	To Type
	X  Expr
}

// Element is Array[Stride*Index + Offset], where a Stride of zero stands for none. As a value it is a load.
type Element struct {
	Array, Index   Expr
	Stride, Offset int
	// As, if it is a vector, takes that many scalars together as vload does, and Index counts such vectors.
	As Type
}

// Address points to an Element, or to a Var that is in memory.
type Address struct{ Of Expr }

// Vector is made of scalars of one type.
type Vector []Expr

// Lane is one scalar of a vector that is not packed.
type Lane struct {
	Of     Expr
	Number int
}

// Question is what a work-item may ask about its launch, named as after "get_" in OpenCL C.
type Question string

// The questions.
const (
	GlobalID   Question = "global_id"
	GlobalSize Question = "global_size"
	LocalID    Question = "local_id"
	LocalSize  Question = "local_size"
	GroupID    Question = "group_id"
	NumGroups  Question = "num_groups"
)

// Query is the answer to a question in one of three dimensions.
type Query struct {
	Question  Question
	Dimension int
}

// Inline calls a function of one expression, which the C dialects define and the others expand.
type Inline struct {
	Name   string
	Params []*Var
	Body   Expr
	Args   []Expr
}

// External calls a function of the user's own. The arguments have its parameters' types, but for the widening that PTX
// asks for.
type External struct {
	Name   string
	Result Type
	// Return is nil if the function returns nothing.
	Return *Slot
	Params []Slot
	Args   []Expr
}

// Slot is a function's parameter or its return value, as the function declares it.
type Slot struct {
	// Type is spelled in the function's dialect. In C it is that of the value, even behind a pointer.
	Type string
	// Attributes are those that a call in LLVM IR must repeat.
	Attributes string
	// Var is the declaration in PTX.
	Var *ptx.Var
	// Global marks a pointer to global memory, and Reference one that is a C++ reference.
	Global, Reference bool
}

// Literal returns a bit pattern.
func Literal(t num.Type, bits uint64) Expr { return Compute{Expr: op.Literal(t, bits), Lanes: 1} }

// Op returns a Binary.
func Op(x Expr, operator Operator, y Expr) Expr { return Binary{x, operator, y} }

// Cast returns a Convert.
func Cast(to Type, x Expr) Expr { return Convert{to, x} }

// At returns array[index].
func At(array, index Expr) Element { return Element{Array: array, Index: index} }

// Strided returns array[stride*index + offset].
func Strided(array Expr, stride int, index Expr, offset int) Element {
	return Element{Array: array, Index: index, Stride: stride, Offset: offset}
}

// VectorAt returns vector number index in an array of scalars, or the scalar if it has one lane.
func VectorAt(array, index Expr, lanes int) Element {
	return Element{Array: array, Index: index, As: VectorOf(array.typ().Scalar, lanes)}
}

// Ask returns the answer to a question in the first dimension.
func Ask(q Question) Expr { return Query{Question: q} }

// InOpenCL returns a built-in that only OpenCL C has.
func InOpenCL(result Type, spelling string, args ...Expr) Builtin {
	return Builtin{Result: result, Forms: Forms{dialect.OpenCL: op.Spelled(spelling)}, Args: args}
}

// CallOpenCL returns the call of a function that only OpenCL C has.
func CallOpenCL(result Type, function string, args ...Expr) Builtin {
	return InOpenCL(result, op.Call(function, len(args)).Expr, args...)
}

func (v *Var) typ() Type {
	if v.Len > 0 {
		return v.Type.PointerIn(v.Type.Space)
	}
	return v.Type
}

func (Int) typ() Type        { return Of(num.Int) }
func (b Builtin) typ() Type  { return b.Result }
func (s Select) typ() Type   { return s.Then.typ() }
func (c Convert) typ() Type  { return c.To }
func (v Vector) typ() Type   { return VectorOf(v[0].typ().Scalar, len(v)) }
func (l Lane) typ() Type     { return Of(l.Of.typ().Scalar) }
func (Query) typ() Type      { return Size }
func (c Inline) typ() Type   { return c.Body.typ() }
func (c External) typ() Type { return c.Result }
func (c Compute) typ() Type  { return operandType(c.result().Type, c.Lanes) }

// operandType is the type in which an op takes or gives some lanes.
func operandType(t num.Type, lanes int) Type {
	return Type{Scalar: t, Lanes: lanes, Packed: lanes == 2}
}

// result returns the expression whose value is the chosen result.
func (c Compute) result() *op.Expr {
	if c.Result > 0 {
		return c.Expr.Op.Results()[c.Result].Of(c.Expr.Args...)
	}
	return c.Expr.Expanded()
}

func (c Compute) composed() bool { return c.Expr.Expanded() != c.Expr }

func (e Element) typ() Type {
	if e.As.Lanes > 1 {
		return e.As
	}
	return e.Array.typ().element()
}

// step is how many of the array's elements lie between one index and the next.
func (e Element) step() int { return max(e.Stride, e.As.Lanes, 1) }

func (a Address) typ() Type {
	if e, ok := a.Of.(Element); ok {
		return e.Array.typ()
	}
	return a.Of.typ().PointerIn(a.Of.typ().Space)
}

func (b Binary) typ() Type {
	if comparisons[b.Op] != "" {
		return Bool
	}
	return b.operands()
}

// comparisons names each as PTX and LLVM IR do.
var comparisons = map[Operator]string{Less: "lt", Greater: "gt", AtLeast: "ge", Equal: "eq", NotEqual: "ne"}

// operands returns the type that the operator works in, by C's usual conversions.
func (b Binary) operands() Type {
	if b.Op == Both {
		return Bool
	}
	common := num.Int
	for _, t := range []Type{b.X.typ(), b.Y.typ()} {
		switch {
		case t.isFloat():
			return t.element()
		case t.isInteger() && t.Scalar.Max() > common.Max():
			common = t.Scalar
		}
		if b.Op == Right { // whose count plays no part
			break
		}
	}
	return Of(common)
}

// derived returns the answer in terms of others, if the question is one that only OpenCL C can ask, or else nil.
func (q Query) derived() Expr {
	ask := func(other Question) Expr { return Query{other, q.Dimension} }
	return map[Question]Expr{
		GlobalID:   Op(Op(ask(GroupID), Times, ask(LocalSize)), Plus, ask(LocalID)),
		GlobalSize: Op(ask(NumGroups), Times, ask(LocalSize)),
	}[q.Question]
}

// register names the special register that holds the answer in PTX.
func (q Query) register() string {
	names := map[Question]string{LocalID: "tid", LocalSize: "ntid", GroupID: "ctaid", NumGroups: "nctaid"}
	return names[q.Question] + "." + q.axis()
}

func (q Query) axis() string { return "xyz"[q.Dimension:][:1] }
