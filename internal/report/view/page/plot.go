package page

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/bitexact/bitexact/internal/result"
)

// The plot's frame, in the units of the viewBox in page.html.
const (
	plotLeft, plotRight = 46.0, 312.0
	plotTop, plotBottom = 10.0, 118.0
	// zeroGap is the room on each side of zero, which a logarithmic axis cannot reach.
	zeroGap = 10.0
	// linearUpTo is the largest error that is drawn on a linear axis.
	linearUpTo = 20
)

// plot is one function's error against its argument, with a series for each run.
type plot struct {
	Name           string
	Series         []series
	XTicks, YTicks []tick
}

// series holds SVG paths.
type series struct {
	Run int
	*result.Accuracy
	Within, Over string // a dot for each point
	Limit        string // the bound's line
	// Above is a line at the worst error, where that is in another kernel than the curve and lies above it.
	Above string
}

type tick struct {
	At    float64
	Label string
}

// newPlot returns nil if no run has a curve for the function.
func newPlot(row result.AccuracyRow) *plot {
	p := &plot{Name: row.Name}
	var points []result.Point
	var top float64
	for i, a := range row.Runs {
		if a != nil && len(a.Curve) > 0 {
			p.Series, points, top = append(p.Series, series{Run: i, Accuracy: a}), append(points, a.Curve...),
				max(top, a.ULP)
		}
	}
	if p.Series == nil {
		return nil
	}
	x, y := newArgumentAxis(points), newErrorAxis(points, top)
	p.XTicks, p.YTicks = x.ticks(), y.ticks(p.Series[0].Bound)
	for i := range p.Series {
		p.Series[i].draw(x, y)
	}
	return p
}

func (s *series) draw(x argumentAxis, y errorAxis) {
	for i, point := range s.Curve {
		at, ulp, bound := x.place(point[0]), point[1], point[2]
		dot := fmt.Sprintf("M%.1f %.1fh0", at, y.place(ulp))
		if bound > 0 && ulp > bound {
			s.Over += dot
		} else {
			s.Within += dot
		}
		// The bound may depend on the argument, so each point's reaches half way to its neighbours.
		from, to := plotLeft, plotRight
		if i > 0 {
			from = (x.place(s.Curve[i-1][0]) + at) / 2
		}
		if i+1 < len(s.Curve) {
			to = (x.place(s.Curve[i+1][0]) + at) / 2
		}
		if bound > 0 && (i == 0 || s.Curve[i-1][2] != bound) {
			s.Limit += fmt.Sprintf("M%.1f %.1f", from, y.place(bound))
		}
		if bound > 0 && (i+1 == len(s.Curve) || s.Curve[i+1][2] != bound) {
			s.Limit += fmt.Sprintf("H%.1f", to)
		}
	}
	if s.Kernel != s.CurveKernel && s.ULP > result.Peak(s.Curve) {
		s.Above = fmt.Sprintf("M%v %.1fH%v", plotLeft, y.place(s.ULP), plotRight)
	}
}

// argumentAxis is logarithmic on each side of zero.
type argumentAxis struct {
	least, most float64 // of the logarithms of the magnitudes
	zero        float64 // where it lies
}

func newArgumentAxis(points []result.Point) argumentAxis {
	a := argumentAxis{least: math.Inf(1), most: math.Inf(-1), zero: plotLeft}
	for _, p := range points {
		if p[0] != 0 {
			a.least, a.most = min(a.least, decade(p[0])), max(a.most, decade(p[0]))
		}
	}
	if a.least > a.most {
		a.least, a.most = 0, 0
	}
	a.least = min(a.least, a.most-1)
	if slices.ContainsFunc(points, func(p result.Point) bool { return p[0] < 0 }) {
		a.zero = (plotLeft + plotRight) / 2
	}
	return a
}

// decade goes by way of Log2, which is right for subnormals on every host.
func decade(x float64) float64 { return math.Log2(math.Abs(x)) * math.Log10(2) }

func (a argumentAxis) place(x float64) float64 {
	if x == 0 {
		return a.zero
	}
	return a.zero + math.Copysign(zeroGap+(decade(x)-a.least)/(a.most-a.least)*(plotRight-a.zero-zeroGap), x)
}

// ticks marks zero and, where there is room, 1 and the powers of ten at the ends.
func (a argumentAxis) ticks() []tick {
	all := []tick{{a.zero, "0"}}
	for _, exponent := range []float64{0, math.Floor(a.most), math.Ceil(a.least), math.Round(a.most / 2),
		math.Round(a.least / 2)} {
		for _, sign := range []float64{1, -1} {
			x := sign * math.Pow(10, exponent)
			t := tick{math.Round(a.place(x)), strconv.FormatFloat(x, 'f', -1, 64)}
			if math.Abs(exponent) > 2 {
				t.Label = fmt.Sprintf("%ve%v", sign, exponent)
			}
			if exponent >= a.least && exponent <= a.most && t.At >= plotLeft && !slices.ContainsFunc(all, t.near(36)) {
				all = append(all, t)
			}
		}
	}
	return all
}

func (t tick) near(room float64) func(tick) bool {
	return func(other tick) bool { return math.Abs(other.At-t.At) < room }
}

// errorAxis runs from zero to its value. It is logarithmic above 1 if the errors or bounds are large.
type errorAxis float64

func newErrorAxis(points []result.Point, top float64) errorAxis {
	for _, p := range points {
		top = max(top, p[1], p[2])
	}
	return errorAxis(max(top, 0.5))
}

func (a errorAxis) place(ulp float64) float64 {
	share := max(ulp, 0) / float64(a)
	if a > linearUpTo {
		share = math.Log1p(max(ulp, 0)) / math.Log1p(float64(a))
	}
	return plotBottom - share*(plotBottom-plotTop)
}

func (a errorAxis) ticks(bound float64) (all []tick) {
	middle := float64(a) / 2
	if a > linearUpTo {
		middle = math.Pow(10, math.Round(math.Log10(float64(a))/2))
	}
	for _, ulp := range []float64{min(bound, float64(a)), 0, float64(a), middle} {
		t := tick{math.Round(a.place(ulp)), result.FormatULP(ulp)}
		if ulp >= 1e6 {
			t.Label = strconv.FormatFloat(ulp, 'g', 1, 64)
		}
		if !slices.ContainsFunc(all, t.near(12)) {
			all = append(all, t)
		}
	}
	return all
}
