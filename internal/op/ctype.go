package op

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
)

// CType is a type in CUDA C and HIP.
type CType struct {
	Name string
	// Pair is the type that holds two, the first in its low half.
	Pair string
	// Header declares a type that the language does not have built in.
	Header string
	// FromBits is the function that makes a float of its bits.
	FromBits string
	// Extension is what a toolkit has if it has the type.
	Extension ext.Name
}

// inByte is a float that the toolkit's functions take and give as the bits of a byte.
func inByte(header string, extension ext.Name) CType {
	return CType{Name: "unsigned char", Pair: "unsigned short", Header: header, Extension: extension}
}

// CTypes spells each type in CUDA C, and nearly all in HIP. OpenCL C uses the types' own names.
var CTypes = map[num.Type]CType{
	num.Char: {Name: "signed char", Pair: "unsigned short"}, num.UChar: {Name: "unsigned char", Pair: "unsigned short"},
	num.Short: {Name: "short", Pair: "unsigned"}, num.UShort: {Name: "unsigned short", Pair: "unsigned"},
	num.Int: {Name: "int", Pair: "int2"}, num.UInt: {Name: "unsigned", Pair: "uint2"},
	num.Long: {Name: "long long"}, num.ULong: {Name: "unsigned long long"},
	num.Half:   {"__half", "__half2", "cuda_fp16.h", "__ushort_as_half", ""},
	num.BF16:   {"__nv_bfloat16", "__nv_bfloat162", "cuda_bf16.h", "__ushort_as_bfloat16", ext.BF16},
	num.Float:  {"float", "float2", "", "__uint_as_float", ""},
	num.Double: {"double", "double2", "", "__longlong_as_double", ""},
	num.TF32:   {Name: "float"},
	num.E4M3:   inByte("cuda_fp8.h", ext.FP8), num.E5M2: inByte("cuda_fp8.h", ext.FP8), num.E8M0: inByte("cuda_fp8.h", ext.E8M0),
	num.E2M3: inByte("cuda_fp6.h", ext.FP6), num.E3M2: inByte("cuda_fp6.h", ext.FP6), num.E2M1: inByte("cuda_fp4.h", ext.FP4),
	num.E4M3FNUZ: inByte("", ""), num.E5M2FNUZ: inByte("", ""),
}

// hipTypes holds the types that HIP spells in its own way.
var hipTypes = map[num.Type]CType{
	num.Half: {"__half", "__half2", "", "__ushort_as_half", ""},
	num.BF16: {"__hip_bfloat16", "__hip_bfloat162", "hip/hip_bf16.h", "__ushort_as_bfloat16", ext.BF16},
	num.E4M3: inByte("hip/hip_fp8.h", ext.FP8), num.E5M2: inByte("hip/hip_fp8.h", ext.FP8),
	num.E4M3FNUZ: inByte("hip/hip_fp8.h", ext.FP8FNUZ), num.E5M2FNUZ: inByte("hip/hip_fp8.h", ext.FP8FNUZ),
}

// CTypeIn spells a type in CUDA C or HIP.
func CTypeIn(d dialect.Dialect, t num.Type) CType {
	if own, ok := hipTypes[t]; ok && d == dialect.HIP {
		return own
	}
	return CTypes[t]
}

// IRType spells an integer type, half, float or double in LLVM IR.
func IRType(t num.Type) string {
	if t.IsFloat() {
		return t.String()
	}
	return fmt.Sprint("i", t.Bits())
}
