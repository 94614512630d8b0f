package gen

// This file holds the types of the kernel tree.

import (
	"strconv"

	"github.com/bitexact/bitexact/internal/num"
)

// Space is an address space, named as in OpenCL C.
type Space string

// The address spaces.
const (
	// Generic is that of a value with no qualifier, and of a pointer that may lead to any space.
	Generic Space = ""
	Private Space = "private"
	// Local is the memory that a work-group shares.
	Local  Space = "local"
	Global Space = "global"
	// Constant is that of a kernel's argument, and ConstantTable that of an array in the program.
	// Only PTX tells them apart, as CUDA passes no pointer to its const space.
	Constant      Space = "constant"
	ConstantTable Space = "constant table"
)

// Type is a scalar, a vector or a pointer to one. The qualifiers of a pointer are those of what it points to.
type Type struct {
	// Scalar is zero in Bool.
	Scalar num.Type
	// Lanes is 0 or 1 in a scalar. A struct or a union has as many as fill its size.
	Lanes int
	// Packed means that the lanes lie in one register, as those of __half2 do.
	Packed bool
	// C and IR, if set, name the type in the C dialects and in LLVM IR.
	C, IR string

	Space             Space
	Const, Volatile   bool
	Pointer, Restrict bool
}

var (
	// Bool is the type of a comparison.
	Bool = Type{C: "bool", IR: "i1"}
	// Size is the type of an index. No launch needs more than 32 bits of it.
	Size = Type{Scalar: num.UInt, C: "size_t"}
)

// Of returns a scalar type.
func Of(t num.Type) Type { return Type{Scalar: t} }

// VectorOf returns a vector type, or a scalar one for one lane.
func VectorOf(t num.Type, lanes int) Type { return Type{Scalar: t, Lanes: lanes} }

// In returns the type of a variable in a space.
func (t Type) In(space Space) Type {
	t.Space = space
	return t
}

// PointerIn returns the type that points to a t in a space.
func (t Type) PointerIn(space Space) Type {
	t.Space, t.Pointer = space, true
	return t
}

// ReadOnly returns the type with the qualifier const.
func (t Type) ReadOnly() Type {
	t.Const = true
	return t
}

// element returns the type without its qualifiers, or what it points to.
func (t Type) element() Type {
	return Type{Scalar: t.Scalar, Lanes: t.Lanes, Packed: t.Packed, C: t.C, IR: t.IR}
}

// Stored is how many scalars an element takes up in an array, where a vector of three is padded.
func (t Type) Stored() int {
	if t.Lanes == 3 {
		return 4
	}
	return max(t.Lanes, 1)
}

// Bytes is the size of an element.
func (t Type) Bytes() int { return t.Stored() * t.Scalar.Size() }

func (t Type) isBool() bool { return t.Scalar == num.Type{} }

func (t Type) isInteger() bool {
	return !t.isBool() && !t.Pointer && t.Lanes <= 1 && !t.Scalar.IsFloat()
}

func (t Type) isFloat() bool { return !t.isBool() && !t.Pointer && t.Lanes <= 1 && t.Scalar.IsFloat() }

// Width is what follows a type's or a function's name at a vector width: nothing for a scalar.
func Width(lanes int) string {
	if lanes <= 1 {
		return ""
	}
	return strconv.Itoa(lanes)
}

// Typedef names a type in the C dialects. The others know only its layout, which Type has.
type Typedef struct {
	Name string
	// Of is the type that it names. If there are members, Of.C is a keyword and a tag, such as "struct record".
	Of Type
	// Members are those of a struct or a union, and Constants those of an enum, each with its Init.
	Members, Constants []*Var
}
