package page

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/result"
)

func measured(id result.ID, ulp, bound float64, curve ...result.Point) result.Result {
	worst := &result.Worst{ULP: ulp, Bound: bound, Args: []result.Value{{Bits: "0x3fc00000", Value: "1.5"}}, Curve: curve}
	return result.Result{ID: id, Status: result.Pass, Inputs: 1, Worst: worst}
}

func plotOf(results ...result.Result) *plot {
	return newPlot(result.CompareAccuracies([]result.Source{{Report: &result.Report{Results: results}}})[0])
}

var dot = regexp.MustCompile(`M(\S+) ([^h]+)h0`)

func dots(t *testing.T, path string) (xs, ys []float64) {
	for _, m := range dot.FindAllStringSubmatch(path, -1) {
		x, _ := strconv.ParseFloat(m[1], 64)
		y, _ := strconv.ParseFloat(m[2], 64)
		if !(x >= plotLeft && x <= plotRight && y >= plotTop && y <= plotBottom) {
			t.Fatalf("%s is outside the frame", m[0])
		}
		xs, ys = append(xs, x), append(ys, y)
	}
	return xs, ys
}

func TestEveryCurveLiesInTheFrameInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	arguments := []float64{-math.MaxFloat64, -3e38, -2, -1, -5e-324, 0, 5e-324, 1e-45, 0.75, 1, 1.5, 88, 1e300, math.MaxFloat64}
	for range 500 {
		var curve []result.Point
		for _, x := range arguments {
			if random.IntN(4) == 0 {
				curve = append(curve, result.Point{x, []float64{0, 0.5, 3, 1e9, math.MaxFloat64}[random.IntN(5)], 0})
			}
		}
		p := plotOf(measured("s/f/scalar", result.Peak(curve), 0, curve...))
		if p == nil {
			if curve != nil {
				t.Fatalf("%v has no plot", curve)
			}
			continue
		}
		if xs, _ := dots(t, p.Series[0].Within); len(xs) != len(curve) || !slices.IsSorted(xs) || p.Series[0].Limit != "" {
			t.Fatalf("%v is drawn as %+v", curve, p.Series[0])
		}
		if ticks := fmt.Sprint(p.XTicks, p.YTicks); strings.Contains(ticks, "NaN") || strings.Contains(ticks, "Inf") {
			t.Fatalf("%v has the ticks %s", curve, ticks)
		}
	}
}

func TestThePlotSetsErrorsAgainstTheBound(t *testing.T) {
	curve := []result.Point{{-8, 1, 4}, {0.5, 8, 4}, {8, 4, 4}}
	s := plotOf(measured("s/f/scalar", 8, 4, curve...)).Series[0]
	_, within := dots(t, s.Within)
	if _, over := dots(t, s.Over); !slices.Equal(within, []float64{104.5, 64}) || !slices.Equal(over, []float64{plotTop}) || s.Limit != "M46.0 64.0H312.0" || s.Above != "" {
		t.Errorf("the curve is drawn as %+v", s)
	}
	if s := plotOf(measured("s/f/scalar", 8, 4, curve...), measured("s/f/v4", 16, 4)).Series[0]; s.Above != "M46 10.0H312" {
		t.Errorf("another kernel's larger error is drawn as %q", s.Above)
	}
}

func TestRunsShareOneTableAndOnePlot(t *testing.T) {
	source := func(results ...result.Result) result.Source {
		return result.Source{Report: result.NewReport(result.Run{}, results)}
	}
	out, err := Render([]result.Source{
		source(measured("s/sin/scalar", 1.25, 4, result.Point{1, 1.25, 4}), measured("s/cos/scalar", 2, 0)),
		source(measured("s/sin/scalar", 3.5, 4, result.Point{1, 3.5, 4})),
	})
	if err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]int{
		`<tr data-name="sin">.*"A">1\.25 .*of 4.*1\.5.*"B">3\.5 `: 1, `<tr data-name="cos">.*"A">2<br>.*not measured`: 1,
		`<svg`: 1, `<path class="bound"`: 2, `https?:|ZgotmplZ`: 0,
	} {
		if got := len(regexp.MustCompile(pattern).FindAll(out, -1)); got != want {
			t.Errorf("the page has %s %d times, want %d", pattern, got, want)
		}
	}
}

func TestTheGridHasEveryTypeAndBlamesOnlyFailures(t *testing.T) {
	g := newGrid([]result.Result{
		{ID: "s/convert_e4m3_sat_rte_float/scalar", Status: result.Fail},
		{ID: "s/convert_int_float/scalar", Status: result.Error, Blame: result.BlameTool},
	})
	row := g.Rows[slices.Index(g.Types, "float")]
	for destination, want := range map[string]string{"e4m3": "fail", "int": "missing", "char": "none"} {
		if got := row[slices.Index(g.Types, destination)].Class(); got != want {
			t.Errorf("float to %s is %s, want %s", destination, got, want)
		}
	}
}
