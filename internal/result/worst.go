package result

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// LoosenedText is what a view says of a result that is Loosened.
const LoosenedText = "held to a looser bound than its specification's"

// Accuracy is the worst error of one function, over all its kernels.
type Accuracy struct {
	// Name is the op's, or else the test's. It follows its suite's if another suite has the op too.
	Name string
	// Worst is that of Kernel, except that its curve is the highest that any of the kernels has.
	Worst
	Kernel, CurveKernel ID
	// Failed means that one of the function's kernels failed, in any way.
	Failed bool
}

// Accuracies lists the functions that have a worst error, by name.
func Accuracies(results []Result) []Accuracy {
	type function struct{ suite, name string }
	found, failed, suites := map[function]*Accuracy{}, map[function]bool{}, map[string]int{}
	for _, r := range results {
		f := function{r.ID.Suite(), r.Function()}
		failed[f] = failed[f] || r.Failed()
		if r.Worst == nil {
			continue
		}
		if found[f] == nil {
			found[f] = &Accuracy{Name: f.name}
			suites[f.name]++
		}
		found[f].add(r.ID, *r.Worst)
	}
	var all []Accuracy
	for f, a := range found {
		a.Failed = failed[f]
		if suites[f.name] > 1 {
			a.Name = f.suite + "/" + f.name
		}
		all = append(all, *a)
	}
	slices.SortFunc(all, func(a, b Accuracy) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// add takes in a kernel's worst error. Of kernels that tie, the scalar one speaks for them.
func (a *Accuracy) add(id ID, w Worst) {
	beats := func(holder ID, x, y float64) bool { return holder == "" || x > y || x == y && id.IsScalar() }
	curve := a.Curve
	if len(w.Curve) > 0 && beats(a.CurveKernel, Peak(w.Curve), Peak(curve)) {
		curve, a.CurveKernel = w.Curve, id
	}
	if beats(a.Kernel, w.ULP, a.ULP) {
		a.Worst, a.Kernel = w, id
	}
	a.Curve = curve
}

// Remark says what is amiss with the function, if anything. It may fail within its bound, on a special value.
func (a Accuracy) Remark() string {
	switch {
	case a.Failed:
		return "fails"
	case a.Exceeds():
		return "over the bound"
	}
	return ""
}

// Peak is the largest error on a curve.
func Peak(curve []Point) (peak float64) {
	for _, p := range curve {
		peak = max(peak, p[1])
	}
	return peak
}

// Exceeds reports whether the error is more than its bound.
func (w Worst) Exceeds() bool { return w.Bound > 0 && w.ULP > w.Bound }

// ErrorText writes the error, with more digits where it would otherwise read as the bound that it exceeds.
func (w Worst) ErrorText() string {
	if text := FormatULP(w.ULP); !w.Exceeds() || text != w.BoundText() {
		return text
	}
	return strconv.FormatFloat(w.ULP, 'g', 10, 64)
}

// BoundText writes the bound, or "none".
func (w Worst) BoundText() string {
	if w.Bound == 0 {
		return "none"
	}
	return FormatULP(w.Bound)
}

// Input writes the arguments as `bitexact eval` takes them, with commas between.
func (w Worst) Input() string { return cmp.Or(w.Where, joinValues(w.Args)) }

func joinValues(values []Value) string {
	return strings.Join(Map(values, func(v Value) string { return cmp.Or(v.Value, v.Bits) }), ", ")
}

// FormatULP writes an error or a bound in about three digits.
func FormatULP(ulp float64) string {
	if ulp >= 100 && ulp < 1e6 {
		return strconv.Itoa(int(math.Round(ulp)))
	}
	return strconv.FormatFloat(ulp, 'g', 3, 64)
}

// AccuracyRow is one function in several runs. It holds nil for a run that did not measure it.
type AccuracyRow struct {
	Name string
	Runs []*Accuracy
}

// CompareAccuracies has a row for each function that any of the reports measured, by name.
func CompareAccuracies(reports []Source) []AccuracyRow {
	byName := map[string][]*Accuracy{}
	for i, r := range reports {
		for _, a := range Accuracies(r.Results) {
			if byName[a.Name] == nil {
				byName[a.Name] = make([]*Accuracy, len(reports))
			}
			byName[a.Name][i] = &a
		}
	}
	return Map(slices.Sorted(maps.Keys(byName)), func(name string) AccuracyRow {
		return AccuracyRow{name, byName[name]}
	})
}
