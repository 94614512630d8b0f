package ptx

// An Operand is an argument of an instruction or the initializer of a variable: Reg, Symbol, Int, Float32, Float64,
// Address, Element, Offset, Generic, Masked, Not, Negated, Pair, Vector or List.
type Operand interface {
	String() string
	printOperand(*printer)
}

// A Reg is a name that starts with %, with its component if it has one: %r1, %tid.x.
type Reg string

// The special registers that place a thread in a one-dimensional launch.
const (
	TidX    Reg = "%tid.x"
	NtidX   Reg = "%ntid.x"
	CtaidX  Reg = "%ctaid.x"
	NctaidX Reg = "%nctaid.x"
)

// A Symbol is any other name: a variable, a parameter, a function, a label, a register declared without %, or the
// sink _. In the initializer of a texture or a sampler it is a whole field, such as "filter_mode = nearest".
type Symbol string

// An Int is an integer literal. One of 2^63 or more is held, and printed, as the negative number with the same bits.
type Int int64

// A Float32 is the bit pattern of a 0f literal.
type Float32 uint32

// A Float64 is the bit pattern of a 0d literal. A decimal literal such as 1.5 is a Float64 too.
type Float64 uint64

// An Address is [Base+Offset], where Offset counts bytes. A nil Base makes it absolute.
type Address struct {
	Base    Operand
	Offset  int64
	Rest    []Operand // a texture or surface access's sampler and coordinates
	Unified bool      // written [a].unified
}

// At returns the address [base+offset].
func At(base Operand, offset int64) Address { return Address{Base: base, Offset: offset} }

// An Element is Array[Index+Offset], counted in elements. Index is nil where the index is a constant.
type Element struct {
	Array  Symbol
	Index  Operand
	Offset int64
}

// An Offset is an address plus a number of bytes, as a value: table+8.
type Offset struct {
	Base  Operand
	Bytes int64
}

// A Generic is generic(name) in an initializer: that variable's generic address.
type Generic Symbol

// A Masked is the byte of an address that Mask selects, in an initializer: 0xFF00(table).
type Masked struct {
	Mask  uint64
	Value Operand
}

// A Not is a negated predicate: !p.
type Not struct{ Pred Operand }

// A Negated is a register with a minus sign, which video instructions take.
type Negated struct{ Value Operand }

// A Pair is two destinations: p|q.
type Pair struct{ First, Second Operand }

// A Vector is a list in braces: {a, b}.
type Vector []Operand

// A List is a call's results or arguments, in parentheses.
type List []Operand
