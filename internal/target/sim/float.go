package sim

import (
	"math"
	"slices"

	"github.com/bitexact/bitexact/internal/target/sim/fp"
	"github.com/bitexact/bitexact/ptx"
)

const floatTypes = "f16 f16x2 f32 f64"

func format(t ptx.Type) fp.Format {
	switch t {
	case ptx.F16, ptx.F16x2:
		return fp.Half
	case ptx.BF16, ptx.BF16x2:
		return fp.BFloat
	case ptx.F32:
		return fp.Single
	}
	return fp.Double
}

var directions = map[string]fp.Direction{
	"rn": fp.Nearest, "rz": fp.Zero, "rm": fp.Down, "rp": fp.Up,
	"rni": fp.Nearest, "rzi": fp.Zero, "rmi": fp.Down, "rpi": fp.Up,
}

var floatInstructions = map[ptx.Opcode]func(*decoder){
	ptx.Fma: (*decoder).rounded, ptx.Rcp: (*decoder).roundedOrApproximate, ptx.Sqrt: (*decoder).roundedOrApproximate,
	ptx.Rsqrt: (*decoder).approximate, ptx.Sin: (*decoder).approximate, ptx.Cos: (*decoder).approximate,
	ptx.Lg2: (*decoder).approximate, ptx.Ex2: (*decoder).approximate, "tanh": (*decoder).approximate,
	ptx.Copysign: func(d *decoder) {
		t := d.typed("f32 f64")
		sign := format(t).Sign()
		d.simple(binaryOp(func(a, b uint64) uint64 { return a&sign | b&^sign }), t, t, t)
	},
}

// floatOp computes one result from up to three bit patterns.
type floatOp func(a, b, c uint64) uint64

// finish emits a float instruction of n sources, with its .ftz, and on both halves of a pair.
func (d *decoder) finish(t ptx.Type, n int, op floatOp) {
	if f, plain := format(t), op; t != ptx.F64 && d.has("ftz") {
		op = func(a, b, c uint64) uint64 { return f.Flush(plain(f.Flush(a), f.Flush(b), f.Flush(c))) }
	}
	if one := op; t == ptx.F16x2 {
		op = func(a, b, c uint64) uint64 {
			return one(a&0xffff, b&0xffff, c&0xffff) | one(a>>16, b>>16, c>>16&0xffff)<<16
		}
	}
	x := append(d.sources(slices.Repeat([]ptx.Type{t}, n)...), d.literal(0), d.literal(0))
	d.set(d.register(d.in.Operands[0], t, exactly), ternary(op), x[:3]...)
}

// keepingNaN has an operation on doubles return its first NaN operand, made quiet.
// The narrower formats have no payloads in PTX.
func keepingNaN(f fp.Format, op floatOp) floatOp {
	if f != fp.Double {
		return op
	}
	return func(a, b, c uint64) uint64 {
		result := op(a, b, c)
		if f.IsNaN(result) {
			for _, x := range [...]uint64{a, b, c} {
				if f.IsNaN(x) {
					return f.Quiet(x)
				}
			}
		}
		return result
	}
}

// saturate clamps a result to the range from 0 to 1. NaN becomes 0.
func saturate(f fp.Format, bits uint64) uint64 {
	if v := f.Value(bits); v > 0 {
		return f.Nearest(min(v, 1))
	}
	return 0
}

// exactOps gives each correctly rounded operation, and how many sources it has.
var exactOps = map[ptx.Opcode]struct {
	sources int
	exact   func(f fp.Format, a, b, c float64, d fp.Direction) fp.Exact
}{
	ptx.Add:  {2, func(_ fp.Format, a, b, _ float64, d fp.Direction) fp.Exact { return fp.Add(a, b, d) }},
	ptx.Sub:  {2, func(_ fp.Format, a, b, _ float64, d fp.Direction) fp.Exact { return fp.Add(a, -b, d) }},
	ptx.Mul:  {2, func(_ fp.Format, a, b, _ float64, _ fp.Direction) fp.Exact { return fp.Mul(a, b) }},
	ptx.Div:  {2, func(_ fp.Format, a, b, _ float64, _ fp.Direction) fp.Exact { return fp.Div(a, b) }},
	ptx.Rcp:  {1, func(_ fp.Format, a, _, _ float64, _ fp.Direction) fp.Exact { return fp.Div(1, a) }},
	ptx.Sqrt: {1, func(_ fp.Format, a, _, _ float64, _ fp.Direction) fp.Exact { return fp.Sqrt(a) }},
	ptx.Fma:  {3, fp.Format.FMA},
	ptx.Mad:  {3, fp.Format.FMA},
}

// rounded decodes the operations that round correctly. It never fuses a mul with an add.
func (d *decoder) rounded() {
	opcode, t := d.in.Op, d.typed(floatTypes)
	f, operation := format(t), exactOps[opcode]
	optional := opcode == ptx.Add || opcode == ptx.Sub || opcode == ptx.Mul
	saturates := t != ptx.F64 && (optional || operation.sources == 3) && d.has("sat")
	rounding := d.take("rn")
	switch {
	case f == fp.Half && !optional && opcode != ptx.Fma:
		d.fail("%s is illegal: there is no such operation on halves", d.in.Mnemonic())
	case rounding != "":
	case f != fp.Half && optional:
		rounding = d.take("rz", "rm", "rp")
	case f != fp.Half:
		rounding = d.need("rn rz rm rp")
	case !optional:
		d.need("rn")
	}
	direction := directions[rounding]
	d.finish(t, operation.sources, keepingNaN(f, func(a, b, c uint64) uint64 {
		result := f.Round(operation.exact(f, f.Value(a), f.Value(b), f.Value(c), direction), direction)
		if saturates {
			return saturate(f, result)
		}
		return result
	}))
}

func (d *decoder) roundedOrApproximate() {
	if slices.Contains(d.suffixes, "approx") || slices.Contains(d.suffixes, "full") {
		d.approximate()
	} else {
		d.rounded()
	}
}

func (d *decoder) signOfFloat() {
	t := d.typed(floatTypes)
	sign := format(t).Sign()
	cleared := sign * truth(d.in.Op == ptx.Abs)
	d.finish(t, 1, func(a, _, _ uint64) uint64 { return (a ^ sign) &^ cleared })
}

func (d *decoder) extremeFloat() {
	t, pick := d.typed(floatTypes), math.Max
	if d.in.Op == ptx.Min {
		pick = math.Min
	}
	f, keepsNaN := format(t), t != ptx.F64 && d.has("NaN")
	d.finish(t, 2, keepingNaN(f, func(a, b, _ uint64) uint64 {
		switch x, y := f.Value(a), f.Value(b); {
		case math.IsNaN(x) == math.IsNaN(y):
			return f.Nearest(pick(x, y))
		case keepsNaN:
			return f.Nearest(math.NaN())
		case math.IsNaN(x):
			return b
		}
		return a
	}))
}
