package sim

import (
	"math"

	"github.com/bitexact/bitexact/internal/target/sim/fp"
	"github.com/bitexact/bitexact/ptx"
)

const cvtTypes = "s8 u8 " + integerTypes + " f16 bf16 f32 f64"

// cvt decodes a conversion. A modifier that is illegal for its types is left untaken, and so refused.
func (d *decoder) cvt() {
	to, from := d.typed(cvtTypes), d.typed(cvtTypes)
	d.arity(2)
	src, dst := d.source(d.in.Operands[1], from, atLeast), d.register(d.in.Operands[0], to, atLeast)
	flushes := (to == ptx.F32 || from == ptx.F32) && d.has("ftz")
	in, keep := integerOf(from), mask(d.widths[dst])
	var convert func(uint64) uint64
	switch {
	case to.Float():
		convert = d.toFloat(to, from, flushes && to == ptx.F32)
	case from.Float():
		convert = d.floatToInteger(integerOf(to), format(from))
	default:
		d.set(dst, d.resize(integerOf(to), in, keep), src)
		return
	}
	flushes = flushes && from == ptx.F32
	d.set(dst, unary(func(a uint64) uint64 {
		if a &= in.mask; flushes {
			a = fp.Single.Flush(a)
		}
		return convert(a) & keep
	}), src)
}

// resize converts between integers, and extends the result to its register's width.
func (d *decoder) resize(to, from integer, keep uint64) compute {
	greatest := to.mask ^ to.sign
	if holdsAll := greatest >= from.mask^from.sign && to.sign >= from.sign; holdsAll || !d.has("sat") {
		return func(d, a, _, _ []uint64) {
			for i, x := range a[:len(d)] {
				d[i] = to.wide(from.wide(x)) & keep
			}
		}
	}
	if from.sign == 0 {
		return unary(func(a uint64) uint64 { return min(a&from.mask, greatest) })
	}
	low, high := int64(-to.sign), int64(min(greatest, math.MaxInt64))
	return func(d, a, _, _ []uint64) {
		for i, x := range a[:len(d)] {
			d[i] = uint64(min(max(int64(from.wide(x)), low), high)) & keep
		}
	}
}

func (d *decoder) floatToInteger(to integer, from fp.Format) func(uint64) uint64 {
	direction := directions[d.need("rni rzi rmi rpi")]
	d.has("sat") // it clamps with or without
	var nan uint64
	if from == fp.Double || to.width == 64 {
		nan = to.wide(1 << (to.width - 1))
	}
	least, beyond := -float64(to.sign), math.Ldexp(1, to.width-int(truth(to.sign != 0)))
	return func(a uint64) uint64 {
		switch v := fp.Whole(from.Value(a), direction); {
		case math.IsNaN(v):
			return nan
		case v >= beyond:
			return to.mask ^ to.sign
		case v <= 0:
			return uint64(int64(max(v, least)))
		default:
			return uint64(v)
		}
	}
}

func (d *decoder) toFloat(to, from ptx.Type, flushes bool) func(uint64) uint64 {
	var whole string
	f, in, source, direction := format(to), integerOf(from), format(from), fp.Nearest
	switch {
	case !from.Float() || from.Bits() > to.Bits():
		direction = directions[d.need("rn rz rm rp")]
	case from == to:
		whole = d.take("rni", "rzi", "rmi", "rpi")
	case from == ptx.BF16 || to == ptx.BF16:
		direction = directions[d.take("rn", "rz", "rm", "rp")]
	}
	saturates, fromFloat, toWhole := d.has("sat"), from.Float(), directions[whole]
	return func(a uint64) uint64 {
		var x fp.Exact
		switch {
		case f == fp.Double && fromFloat && !saturates && source.IsNaN(a):
			return source.Quiet(a)
		case whole != "":
			x.Near = fp.Whole(source.Value(a), toWhole)
		case fromFloat:
			x.Near = source.Value(a)
		case a&in.sign != 0:
			x = fp.Integer(-in.wide(a), true)
		default:
			x = fp.Integer(a, false)
		}
		result := f.Round(x, direction)
		if flushes {
			result = f.Flush(result)
		}
		if saturates {
			return saturate(f, result)
		}
		return result
	}
}
