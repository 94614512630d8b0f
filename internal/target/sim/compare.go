package sim

import (
	"maps"
	"math"
	"slices"

	"github.com/bitexact/bitexact/ptx"
)

var compareInstructions = map[ptx.Opcode]func(*decoder){
	ptx.Setp: (*decoder).setp, ptx.Set: (*decoder).setValue, ptx.Testp: (*decoder).testp, ptx.Slct: (*decoder).slct,
	ptx.Selp: func(d *decoder) {
		t := d.typed(scalarTypes)
		d.simple(choose, t, t, ptx.Pred)
	},
}

// choose gives a where the predicate c holds, and b elsewhere.
func choose(d, a, b, c []uint64) {
	a, b, c = a[:len(d)], b[:len(d)], c[:len(d)]
	for i := range d {
		d[i] = b[i] ^ (a[i]^b[i])&-c[i]
	}
}

// The ways in which two values can stand. A comparison is a set of them.
const (
	below = 1 << iota
	equal
	above
	unordered
)

var comparisons = map[string]uint64{
	"eq": equal, "ne": below | above, "lt": below, "le": below | equal, "gt": above, "ge": above | equal,
	"lo": below, "ls": below | equal, "hi": above, "hs": above | equal,
	"equ": equal | unordered, "neu": below | above | unordered, "ltu": below | unordered,
	"leu": below | equal | unordered,
	"gtu": above | unordered, "geu": above | equal | unordered, "num": below | equal | above, "nan": unordered,
}

// comparison decodes the test of setp and set.
func (d *decoder) comparison(t ptx.Type) compute {
	holds, sign := comparisons[d.take(slices.Collect(maps.Keys(comparisons))...)], integerOf(t).sign
	if !t.Float() {
		return compareIntegers(sign, holds)
	}
	f, flushes := format(t), d.has("ftz")
	return binaryOp(func(a, b uint64) uint64 {
		if flushes {
			a, b = f.Flush(a), f.Flush(b)
		}
		x, y := f.Value(a), f.Value(b)
		return holds >> (truth(x >= y) + truth(x > y) + 3*truth(math.IsNaN(x) || math.IsNaN(y))) & 1
	})
}

// tested emits a comparison, and returns a function that combines one of its two results with the third source.
// The second result is that for the upper halves of packed pairs, and otherwise the opposite of the first.
func (d *decoder) tested(t ptx.Type) func(second bool) reg {
	one, packed := element(t)
	test, combine, types := d.comparison(one), logicOps[d.take("and", "or", "xor")], []ptx.Type{t, t, ptx.Pred}
	if combine == nil {
		combine, types = logicOps["xor"], types[:2]
	}
	x := append(d.sources(types...), d.literal(0))
	var results [2]reg
	if packed {
		for i := range results {
			half := unary(func(a uint64) uint64 { return a >> (16 * i) & 0xffff })
			results[i] = d.value(test, d.value(half, x[0]), d.value(half, x[1]))
		}
	} else {
		results[0] = d.value(test, x[0], x[1])
	}
	return func(second bool) reg {
		result, opposite := results[truth(second && packed)], truth(second && !packed)
		if len(types) == 2 && opposite == 0 {
			return result
		}
		return d.value(binaryOp(func(p, c uint64) uint64 { return combine(p^opposite, c) }), result, x[2])
	}
}

const comparedTypes = scalarTypes + " f16 f16x2 bf16 bf16x2"

func (d *decoder) setp() {
	result := d.tested(d.typed(comparedTypes))
	first, to := result(false), d.in.Operands[0]
	if pair, ok := to.(ptx.Pair); ok {
		d.set(d.register(pair.Second), move, result(true))
		to = pair.First
	}
	d.set(d.register(to), move, first)
}

func (d *decoder) setValue() {
	t, from := d.typed(comparedTypes), d.typed(comparedTypes)
	yes, result := mask(t.Bits()), d.tested(from)
	if t.Float() {
		yes = format(t).Nearest(1)
	}
	if _, packed := element(from); packed {
		d.set(d.destination(), binaryOp(func(low, high uint64) uint64 { return yes & 0xffff * (high<<16 | low) }),
			result(false), result(true))
	} else {
		d.set(d.destination(), choose, d.literal(yes), d.literal(0), result(false))
	}
}

func (d *decoder) slct() {
	t, by := d.typed(scalarTypes), d.typed("s32 f32")
	flushes := d.has("ftz")
	d.simple(ternary(func(a, b, c uint64) uint64 {
		if flushes {
			c = format(by).Flush(c)
		}
		if by == ptx.S32 && signed(c, 32) >= 0 || by == ptx.F32 && format(by).Value(c) >= 0 {
			return a
		}
		return b
	}), t, t, by)
}

func (d *decoder) testp() {
	class, t := d.need("finite infinite number notanumber normal subnormal"), d.typed("f32 f64")
	f := format(t)
	d.simple(unary(func(a uint64) uint64 {
		nan, inf := math.IsNaN(f.Value(a)), math.IsInf(f.Value(a), 0)
		switch class {
		case "finite":
			return truth(!nan && !inf)
		case "infinite":
			return truth(inf)
		case "subnormal":
			return truth(f.Subnormal(a))
		case "normal": // PTX counts the zeros as normal
			return truth(!nan && !inf && !f.Subnormal(a))
		}
		return truth(nan == (class == "notanumber"))
	}), t)
}
