package intrinsics

// The casts that keep a value's bits.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func bitCastRows() (rows []*op.Row) {
	for _, c := range []struct {
		dst, src num.Type
		function string
	}{
		{num.Int, num.Float, "__float_as_int"}, {num.Float, num.Int, "__int_as_float"},
		{num.UInt, num.Float, "__float_as_uint"}, {num.Float, num.UInt, "__uint_as_float"},
		{num.Long, num.Double, "__double_as_longlong"}, {num.Double, num.Long, "__longlong_as_double"},
	} {
		r := bitCastRow("as", c.dst, c.src, 1, "The bits of a, as another type.",
			func(x op.Args) uint64 { return x[0] }, c.function)
		r.Key.To, r.Fast = c.dst, fast.Copy
		r.Edit(dialect.OpenCL).Expr = "as_" + c.dst.String() + "$N($0)"
		r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Mov, lower.Bits(c.dst))
		rows = append(rows, r)
	}
	for i, half := range [][2]string{{"loint", "low"}, {"hiint", "high"}} {
		r := bitCastRow(half[0], num.Int, num.Double, 1, "The "+half[1]+" 32 bits of a.",
			func(x op.Args) uint64 { return uint64(uint32(x[0] >> (32 * i))) }, "__double2"+half[0])
		r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			low, high := lower.Unpack(b, num.Int, x[0])
			return []ptx.Reg{low, high}[i]
		}
		rows = append(rows, r)
	}
	join := bitCastRow("hiloint_to", num.Double, num.Int, 2,
		"The double whose high 32 bits are a, and whose low ones are b.",
		func(x op.Args) uint64 { return x[0]<<32 | x[1] }, "__hiloint2double")
	join.Key.To = num.Double
	join.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return lower.Pack(b, num.Int, x[1], x[0])
	}
	return append(rows, join)
}

func bitCastRow(name string, dst, src num.Type, n int, doc string, ref op.Ref, function string) *op.Row {
	r := newRow("float", name, src, n, doc, ref)
	r.Set(op.Intrinsic(function, n), dialect.CUDA, dialect.HIP)
	r.Result = dst
	r.StoresOnly = []num.Type{num.Float} // so a device that flushes subnormal numbers must still keep these
	if dst.IsFloat() {
		r.Share(op.Rule{
			Text:    "the same bits, even of a NaN",
			Clause:  `OpenCL C, "Reinterpreting Data As Another Type"; CUDA Math API, "Type Casting Intrinsics"`,
			NaNBits: true,
		})
	}
	return r
}
