package ptx

import (
	"strconv"
	"strings"
)

// A Suffix is one dotted word after an opcode: a Type, Space, Rounding, Opcode or Modifier. Each holds the word
// without its dot.
type Suffix interface{ suffix() string }

// A Type is a fundamental type.
type Type string

// The fundamental types.
const (
	B8     Type = "b8"
	B16    Type = "b16"
	B32    Type = "b32"
	B64    Type = "b64"
	B128   Type = "b128"
	S8     Type = "s8"
	S16    Type = "s16"
	S32    Type = "s32"
	S64    Type = "s64"
	U8     Type = "u8"
	U16    Type = "u16"
	U32    Type = "u32"
	U64    Type = "u64"
	F16    Type = "f16"
	F32    Type = "f32"
	F64    Type = "f64"
	BF16   Type = "bf16"
	F16x2  Type = "f16x2"
	BF16x2 Type = "bf16x2"
	Pred   Type = "pred"
)

// Bits returns the type's width: 1 for Pred, and 0 for a type that has no constant here.
func (t Type) Bits() int {
	switch t {
	case Pred:
		return 1
	case B8, S8, U8:
		return 8
	case B16, S16, U16, F16, BF16:
		return 16
	case B32, S32, U32, F32, F16x2, BF16x2:
		return 32
	case B64, S64, U64, F64:
		return 64
	case B128:
		return 128
	}
	return 0
}

// Signed reports whether t is a signed integer type.
func (t Type) Signed() bool { return t == S8 || t == S16 || t == S32 || t == S64 }

// Float reports whether t is a floating-point type, or a packed pair of one.
func (t Type) Float() bool {
	return t == F16 || t == F32 || t == F64 || t == BF16 || t == F16x2 || t == BF16x2
}

// A Space is a state space, with its bank or qualifier if it has one: const[5], shared::cta.
type Space string

// The state spaces.
const (
	RegSpace Space = "reg"
	Const    Space = "const"
	Global   Space = "global"
	Local    Space = "local"
	Param    Space = "param"
	Shared   Space = "shared"
	Tex      Space = "tex"
)

// ConstBank returns the space .const[n].
func ConstBank(n int) Space { return Space("const[" + strconv.Itoa(n) + "]") }

// Base returns the space without its bank or qualifier.
func (s Space) Base() Space {
	if i := strings.IndexAny(string(s), "[:"); i >= 0 {
		return s[:i]
	}
	return s
}

// A Rounding is a rounding modifier.
type Rounding string

// Rounding to nearest even, toward zero, downward and upward. The forms that end in I round to a whole number.
const (
	RN  Rounding = "rn"
	RZ  Rounding = "rz"
	RM  Rounding = "rm"
	RP  Rounding = "rp"
	RNI Rounding = "rni"
	RZI Rounding = "rzi"
	RMI Rounding = "rmi"
	RPI Rounding = "rpi"
)

// A Modifier is any other suffix. Any word may be converted to one.
type Modifier string

// Modifiers of arithmetic. Lo and Hi are comparisons too.
const (
	Approx Modifier = "approx"
	CC     Modifier = "cc"
	FTZ    Modifier = "ftz"
	Full   Modifier = "full"
	Hi     Modifier = "hi"
	Lo     Modifier = "lo"
	NaN    Modifier = "NaN"
	Sat    Modifier = "sat"
	Wide   Modifier = "wide"
)

// Comparisons. Those that end in U also hold when an operand is NaN.
const (
	EQ        Modifier = "eq"
	NE        Modifier = "ne"
	LT        Modifier = "lt"
	LE        Modifier = "le"
	GT        Modifier = "gt"
	GE        Modifier = "ge"
	LS        Modifier = "ls"
	HS        Modifier = "hs"
	EQU       Modifier = "equ"
	NEU       Modifier = "neu"
	LTU       Modifier = "ltu"
	LEU       Modifier = "leu"
	GTU       Modifier = "gtu"
	GEU       Modifier = "geu"
	Ordered   Modifier = "num"
	Unordered Modifier = "nan"
)

// Modifiers of shf, bfind and prmt.
const (
	Left     Modifier = "l"
	Right    Modifier = "r"
	Clamp    Modifier = "clamp"
	Wrap     Modifier = "wrap"
	ShiftAmt Modifier = "shiftamt"
	F4E      Modifier = "f4e"
	B4E      Modifier = "b4e"
	RC8      Modifier = "rc8"
	ECL      Modifier = "ecl"
	ECR      Modifier = "ecr"
	RC16     Modifier = "rc16"
)

// Modifiers of memory access, control flow and synchronization.
const (
	V2       Modifier = "v2"
	V4       Modifier = "v4"
	Volatile Modifier = "volatile"
	To       Modifier = "to"
	Uni      Modifier = "uni"
	Sync     Modifier = "sync"
	All      Modifier = "all"
	Any      Modifier = "any"
	Ballot   Modifier = "ballot"
	CAS      Modifier = "cas"
	Exch     Modifier = "exch"
	Inc      Modifier = "inc"
	Dec      Modifier = "dec"
)

// A Linkage says where else a name is known. The zero Linkage keeps it within its module. A kernel's
// parameter may have the Linkage "hidden".
type Linkage string

// The linkages.
const (
	Extern  Linkage = "extern"
	Visible Linkage = "visible"
	Weak    Linkage = "weak"
	Common  Linkage = "common"
)

func (t Type) suffix() string     { return string(t) }
func (s Space) suffix() string    { return string(s) }
func (r Rounding) suffix() string { return string(r) }
func (o Opcode) suffix() string   { return string(o) }
func (m Modifier) suffix() string { return string(m) }
