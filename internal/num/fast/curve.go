package fast

// This file cuts the floats into runs, on each of which a function has one short formula.

import (
	"math"
	"slices"
	"sync"

	"github.com/bitexact/bitexact/internal/num"
)

// The fields of a float.
const (
	signBit, floatInf = 1 << 31, 0x7f800000
	fracBits          = 23
	binade            = 1 << fracBits
	binades           = 1 << (32 - fracBits)
)

const (
	// accuracy is the relative error that a piece may have, which is at most a quarter of Slack.
	accuracy = 0x1p-40
	// shortest is the fewest floats for which a fit costs less than the plain reference does.
	shortest = 1 << 8
	// short is the most floats in a piece that leaves some of them to the plain reference.
	short = 1 << 12
)

// curve is a function's pieces for each sign and exponent, which are made when they are first needed.
type curve struct {
	// along returns the function of a run's operands.
	along    func(operand Model) Model
	function Function
	// flushes means that a subnormal operand or result counts as a zero of its sign.
	flushes bool
	binades [binades]struct {
		once   sync.Once
		pieces []piece
	}
}

// Estimate returns a new estimate of the function on floats.
func (f *Function) Estimate() Estimate { return (&curve{along: f.Of, function: *f}).estimate }

// Flushing returns a new estimate of the function with subnormal operands and results flushed to zeros of their sign.
// It is unsure of any result near the least normal number.
func (f *Function) Flushing() Estimate {
	return (&curve{along: f.Of, function: *f, flushes: true}).estimate
}

// EstimateOf returns a new estimate on floats of a formula, given its model along a run and its value at a NaN.
func EstimateOf(along func(operand Model) Model, at func(x float64) num.Real) Estimate {
	return (&curve{along: along, function: Function{At: at}}).estimate
}

func (c *curve) estimate(out []byte, rest []float32, in []byte, unsure func(int)) {
	want, operands := num.View[uint32](out)[:len(rest)], num.View[uint32](in)[:len(rest)]
	w, groups := walker{curve: c}, make([]int, 0, MostMixed)
	var g Gathered
	for i := 0; i < len(rest); {
		if !Mixed(operands, i) {
			i = w.step(want, rest, operands, i, unsure)
			continue
		}
		groups, i = append(groups, i), i+Lanes
		if len(groups) < MostMixed {
			continue
		}
		var doubts []int
		for k, gathered := 0, g.operands.gather(operands, (*[MostMixed]int)(groups)); k < len(gathered); {
			k = w.step(g.want[:], g.rest[:], gathered, k, func(k int) { doubts = append(doubts, k) })
		}
		g.want.scatter(want, (*[MostMixed]int)(groups))
		g.rest.scatter(rest, (*[MostMixed]int)(groups))
		for _, k := range doubts {
			unsure(groups[k%MostMixed] + k/MostMixed)
		}
		groups = groups[:0]
	}
	for _, first := range groups {
		for i := first; i < first+Lanes; {
			i = w.step(want, rest, operands, i, unsure)
		}
	}
}

// walker goes along a curve, and keeps the piece that it last needed in each binade.
type walker struct {
	*curve
	recent [binades]*piece
}

// step does element i, and as many more as the vector loop can. It returns the next.
func (w *walker) step(want []uint32, rest []float32, operands []uint32, i int, unsure func(int)) int {
	a := operands[i]
	p := w.recent[a>>fracBits]
	if p == nil || !p.has(a) {
		p = w.find(a)
		w.recent[a>>fracBits] = p
	}
	if i%Lanes == 0 && i+Lanes <= len(rest) && p.has(operands[i+Lanes-1]) {
		if n := p.evaluateAll(want[i:], rest[i:], operands[i:]); n > 0 {
			return i + n
		}
	}
	want[i], rest[i] = p.evaluate(a)
	if !p.vouches(want[i]) {
		unsure(i)
	}
	return i + 1
}

func (c *curve) find(a uint32) *piece {
	b := &c.binades[a>>fracBits]
	b.once.Do(func() { b.pieces = c.cut(nil, a&^(binade-1), binade) })
	i, _ := slices.BinarySearchFunc(b.pieces, a, func(p piece, a uint32) int { return int(p.first+p.more) - int(a) })
	return &b.pieces[i]
}

// cut appends the pieces of n floats of a binade. It halves a run until it fits.
func (c *curve) cut(pieces []piece, first, n uint32) []piece {
	p := c.fit(first, n)
	p.first, p.more = first, n-1
	switch last := len(pieces) - 1; {
	case p.form != noForm:
	case n > shortest:
		return c.cut(c.cut(pieces, first, n/2), first+n/2, n/2)
	case last >= 0 && pieces[last].form == noForm:
		pieces[last].more += n
		return pieces
	}
	return append(pieces, p)
}

// fit returns the piece for n floats, which has no form if none is good enough.
func (c *curve) fit(first, n uint32) piece {
	x, last := float64(math.Float32frombits(first)), float64(math.Float32frombits(first+n-1))
	exp := max(int(first&^signBit>>fracBits), 1) - 127 - fracBits
	switch f := c.function; {
	case c.flushes && first&floatInf == 0 && x != 0:
		return constant(f.At(math.Copysign(0, x)))
	case x == 0 || math.IsInf(x, 0):
		return piece{}
	case math.IsNaN(x), f.Gamma && x < 0 && exp >= 0, f.Wave != nil && f.Wave.Phase(exp) == [2]float64{}:
		return constant(f.At(x))
	}
	centre, radius := (x+last)/2, math.Ldexp(float64(n/2), exp)
	operand := Model{kind: finite, p: polynomial{centre, radius}}
	var p piece
	if wave := c.function.Wave; wave != nil && math.Abs(x) >= wave.From {
		p = wave.along(operand, exp)
	} else {
		p = c.smooth(c.along(operand), n)
	}
	p.centre, p.scale = centre, 1/radius
	return p
}

// constant returns the piece whose every operand has the same value.
func constant(value num.Real) piece {
	p := piece{form: constantForm, most: signBit - 1}
	p.want, p.rest = split(nearest(value))
	if p.want&floatInf == floatInf {
		p.rest = 0
	}
	return p
}

// smooth returns the piece that follows a model of n floats.
func (c *curve) smooth(m Model, n uint32) piece {
	least, most := m.magnitudes()
	m = m.flat()
	switch {
	case m.kind == notANumber:
		return constant(num.Real{Hi: math.NaN()})
	case most == 0:
		return constant(num.Real{})
	case c.flushes && most < 0x1.fffp-127:
		return constant(num.Real{Hi: math.Copysign(0, m.p[0])})
	case most < 0x1p-170:
		return constant(num.Real{Hi: math.Copysign(0x1p-200, m.p[0])})
	case least > 0x1.01p128:
		return constant(num.Real{Hi: math.Copysign(math.Inf(1), m.p[0])})
	}
	floor := math.FMA(2*rounding, size(m.p[:]), m.err) / accuracy
	if floor < 0x1p-126 { // below which the last place grows no finer
		floor = 0
	}
	if c.flushes {
		floor = max(floor, 0x1.001p-126)
	}
	if m.kind != finite || !(floor <= least && most < math.MaxFloat32 || n <= short && floor <= most/8) {
		return piece{}
	}
	return piece{form: polynomialForm, p: m.p}.between(floor, math.MaxFloat32)
}

// along returns the piece for a run whose floats are 2^exp apart.
func (w *Wave) along(operand Model, exp int) piece {
	phase := w.Phase(exp)
	p := piece{form: form(w.Shape), phase: [2]float64{math.Ldexp(phase[0], -exp), math.Ldexp(phase[1], -exp)}}
	if w.Shape != Modulated {
		return p.between(waveError/accuracy, accuracy/waveError)
	}
	var err, height float64
	for i, to := range []*polynomial{&p.p, &p.q} {
		f := Function{At: func(x float64) num.Real { return num.Real{Hi: w.Heights(x)[i]} }}
		m := f.fit(operand.p[0], operand.p[1])
		if m.kind == notANumber {
			return constant(num.Real{Hi: math.NaN()})
		} else if m.kind != finite {
			return piece{}
		}
		*to, err, height = m.p, err+m.err, height+size(m.p[:])
	}
	if err > waveError*height {
		return piece{}
	}
	return p.between(math.FMA(waveError, height, err)/accuracy, math.MaxFloat32)
}
