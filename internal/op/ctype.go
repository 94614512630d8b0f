package op

import "github.com/bitexact/bitexact/internal/num"

// CType is a type in CUDA C and HIP.
type CType struct {
	Name string
	// Header declares a type that CUDA C does not have built in.
	Header string
	// FromBits is the function that makes a float of its bits.
	FromBits string
}

// CTypes spells each type in CUDA C and HIP. OpenCL C uses the types' own names.
var CTypes = map[num.Type]CType{
	num.Char: {Name: "signed char"}, num.UChar: {Name: "unsigned char"},
	num.Short: {Name: "short"}, num.UShort: {Name: "unsigned short"},
	num.Int: {Name: "int"}, num.UInt: {Name: "unsigned"},
	num.Long: {Name: "long long"}, num.ULong: {Name: "unsigned long long"},
	num.Half:   {"__half", "cuda_fp16.h", "__ushort_as_half"},
	num.BF16:   {"__nv_bfloat16", "cuda_bf16.h", "__ushort_as_bfloat16"},
	num.Float:  {"float", "", "__uint_as_float"},
	num.Double: {"double", "", "__longlong_as_double"},
}
