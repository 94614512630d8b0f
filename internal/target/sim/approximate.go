package sim

import (
	"math"
	"slices"

	"github.com/bitexact/bitexact/internal/target/sim/fp"
	"github.com/bitexact/bitexact/ptx"
)

// The values of Launch.Skew. Any above SkewMixed is another mix.
const (
	SkewTruncated = iota
	SkewNearest
	SkewLeast
	SkewGreatest
	SkewMixed
)

// Approximation is an instruction whose last bits PTX leaves open.
type Approximation struct {
	Instruction string
	// Recorded means that its results are those that GPUs are recorded to give, and not all that the ISA allows.
	Recorded bool
}

// approximation is one approximate instruction of a kernel.
type approximation struct {
	estimator
	format  fp.Format
	dropped int    // low bits of the result that are always zero
	salt    uint64 // is the same for instructions of one opcode
	skew    *int   // of the launch under way
}

// approximate decodes the instructions whose last bits PTX leaves open.
func (d *decoder) approximate() {
	t, fast := d.typed(floatTypes), d.need("approx full") == "approx"
	a := &approximation{format: format(t), skew: &d.skew}
	for _, c := range d.in.Op {
		a.salt = a.salt<<8 | uint64(c)
	}
	// On a double, .ftz marks the coarse form, which looks at and gives the upper word alone.
	if t == ptx.F64 && d.has("ftz") {
		a.dropped = 32
	}
	a.estimator = estimatorOf(d.in.Op, a.format, fast, a.dropped > 0)
	d.approximations = append(d.approximations, Approximation{Instruction: d.in.Mnemonic(), Recorded: a.recorded})
	if a.dropped > 0 {
		d.finish(t, 1, a.coarse)
		return
	}
	sources := 1
	if d.in.Op == ptx.Div {
		sources = 2
	}
	d.finish(t, sources, keepingNaN(a.format, func(x, y, _ uint64) uint64 { return a.choose(x, y) }))
}

func (a *approximation) coarse(x, _, _ uint64) uint64 {
	f := a.format
	result := a.choose(f.Flush(x)&^mask(a.dropped), 0)
	if f.IsNaN(result) {
		return 0x7fffffff << 32
	}
	return f.Flush(result)
}

// choose picks the result that the launch's skew asks for. It is a function of the operands, as a GPU's is.
func (a *approximation) choose(x, y uint64) uint64 {
	f := a.format
	first, second := f.Value(x), f.Value(y)
	exact := a.value(first, second)
	nearest := a.round(exact, fp.Nearest)
	// The ISA's tables fix the special cases, and no choice decides an overflow or a result of zero.
	if size := nearest &^ f.Sign(); size == 0 || size >= f.Inf() || first == 0 || math.IsInf(first, 0) {
		return nearest
	}
	skew := *a.skew
	if skew == SkewNearest {
		return nearest
	}
	low, high := a.ends(exact, nearest, first, second)
	var rank int64
	switch skew {
	case SkewTruncated:
		rank = min(max(a.rank(a.round(exact, fp.Zero)), low), high)
	case SkewLeast:
		rank = low
	case SkewGreatest:
		rank = high
	default:
		rank = drawn(low, high, scramble(scramble(x^a.salt<<32)+scramble(y+uint64(skew)<<32)))
	}
	if rank == 0 {
		return nearest & f.Sign()
	}
	return uint64(max(rank, -rank))<<a.dropped | f.Sign()*truth(rank < 0)
}

// drawn puts three draws in eight at each end of a range, and the others anywhere in it.
func drawn(low, high int64, draw uint64) int64 {
	switch {
	case draw%8 < 3:
		return low
	case draw%8 < 6:
		return high
	}
	return low + int64(draw/8%uint64(high-low+1))
}

// ends returns the ranks of the least and the greatest result. The nearest is always among them.
func (a *approximation) ends(exact fp.Exact, nearest uint64, x, y float64) (low, high int64) {
	middle, greatest := a.rank(nearest), a.rank(a.format.Inf())-1
	if exact.Side == 0 && a.format.Value(nearest) == exact.Near && a.staysExact != nil && a.staysExact(x, y) {
		return middle, middle
	}
	if a.reach == nil {
		return middle - 1, middle + 1
	}
	least, most := a.reach(estimate{x, exact.Near, math.Ldexp(a.format.ULP(exact.Near), a.dropped)})
	low, high = a.rank(a.round(fp.Exact{Near: least}, fp.Up)), a.rank(a.round(fp.Exact{Near: most}, fp.Down))
	return max(min(low, middle), -greatest), min(max(high, middle), greatest)
}

// round rounds to the bits that the instruction keeps.
func (a *approximation) round(x fp.Exact, d fp.Direction) uint64 {
	bits := a.format.Round(x, d)
	if a.dropped == 0 || a.format.IsNaN(bits) {
		return bits
	}
	switch negative := bits&a.format.Sign() != 0; {
	case d == fp.Nearest:
		bits += 1 << (a.dropped - 1)
	case d == fp.Up && !negative, d == fp.Down && negative:
		bits += mask(a.dropped)
	}
	return bits &^ mask(a.dropped)
}

// rank numbers the results in their order, with both zeros at 0.
func (a *approximation) rank(bits uint64) int64 {
	size := int64(bits &^ a.format.Sign() >> a.dropped)
	if bits&a.format.Sign() != 0 {
		return -size
	}
	return size
}

// scramble spreads each bit of x over the whole word.
func scramble(x uint64) uint64 {
	for range 2 {
		x = (x ^ x>>32) * 0x9e3779b97f4a7c15
	}
	return x ^ x>>32
}

// Approximations lists each instruction that an entry point can reach, and whose last bits PTX leaves open.
func (m *Module) Approximations(entry string) []Approximation {
	if k, err := m.decoded(entry); err == nil {
		return slices.Clone(k.approximations)
	}
	return nil
}
