package page

import (
	"maps"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// facets holds, under each filter's name, the values of that filter which take an outcome.
// The script only looks values up, so what a filter means is decided here, by the same code that counts.
type facets map[string][]string

// key is the same for equal facets alone, since safe text has no line feed or tab.
func (f facets) key() string {
	return strings.Join(result.Map(slices.Sorted(maps.Keys(f)), func(name string) string {
		return name + "\t" + strings.Join(f[name], "\t")
	}), "\n")
}

// filter is a menu on the page.
type filter struct {
	Name, Label, Any string
	Options          []option
}

type option struct{ Value, Label string }

// choice is an option, with the things that it takes.
type choice[T any] struct {
	option
	takes func(T) bool
}

func has(status result.Status) func(result.Result) bool {
	return func(r result.Result) bool { return r.Status == status }
}

// statuses has a choice for each column of the tables of counts, and for what those are made of.
var statuses = []choice[result.Result]{
	{option{"bad", "Neither pass nor skip"}, func(r result.Result) bool { return !r.Status.OK() }},
	{option{"fail", "Fail"}, result.Result.Failed},
	{option{"wrong", "Fail: wrong result"}, has(result.Fail)},
	{option{"crash", "Fail: crash"}, has(result.Crash)},
	{option{"timeout", "Fail: timeout"}, has(result.Timeout)},
	{option{"error", "Fail: error"}, func(r result.Result) bool { return r.Shown() == result.Error }},
	{option{"flaky", "Fail: flaky"}, has(result.Flaky)},
	{option{"known", "Known to the baseline"}, func(r result.Result) bool { return r.Known }},
	{option{"fixed", "Fixed since the baseline"}, func(r result.Result) bool { return r.Fixed }},
	{option{"not checked", "Not checked"}, result.Result.Incomplete},
	{option{"missing", "Not checked: missing"}, has(result.Missing)},
	{option{"advisory", "Advisory"}, func(r result.Result) bool { return len(r.Advisories) > 0 }},
	{option{"pass", "Pass"}, has(result.Pass)},
	{option{"skip", "Skip"}, has(result.Skip)},
}

// differences looks at a kernel's results in all the runs. One that a run did not plan has no status.
var differences = []choice[[]result.Result]{
	{option{"yes", "Only differences: pass and fail"}, func(all []result.Result) bool {
		return slices.ContainsFunc(all, has(result.Pass)) && slices.ContainsFunc(all, result.Result.Failed)
	}},
	{option{"any", "Any difference, even a skip"}, func(all []result.Result) bool {
		return slices.ContainsFunc(all, func(r result.Result) bool { return r.Shown() != all[0].Shown() })
	}},
}

func taking[T any](choices []choice[T], thing T) (values []string) {
	for _, c := range choices {
		if c.takes(thing) {
			values = append(values, c.Value)
		}
	}
	return values
}

// newFacets describes r, which is a kernel's result in one run, where all holds those in every run.
func newFacets(in run, r result.Result, all []result.Result) facets {
	f := facets{"status": taking(statuses, r), "suite": {usertext.Line(r.ID.Suite())}}
	for _, name := range result.Extensions(r) {
		f["extension"] = append(f["extension"], usertext.Line(name))
		if vendors := in.Device.Extension(ext.Name(name)).VendorName; vendors != "" {
			f["vendor"] = append(f["vendor"], usertext.Line(vendors)) // for the search alone
		}
	}
	if pair := conversion(r); pair != "" {
		f["pair"] = []string{pair}
	}
	if in.Tag != "" {
		f["run"], f["differ"] = []string{in.Tag}, taking(differences, all)
	}
	return f
}

// newFilters offers the values that occur.
func newFilters(runs []run, all []facets) []filter {
	occurs := map[string]map[string]bool{"status": {}, "suite": {}, "extension": {}, "pair": {}}
	for _, f := range all {
		for name, values := range occurs {
			for _, value := range f[name] {
				values[value] = true
			}
		}
	}
	plain := func(name string) []option {
		return result.Map(slices.Sorted(maps.Keys(occurs[name])), func(value string) option {
			return option{value, value}
		})
	}
	status, run, differ := filter{"status", "Status", "Any status", nil}, filter{"run", "Run", "Any run", nil},
		filter{"differ", "Differences", "Alike or not", nil}
	for _, c := range statuses {
		if occurs["status"][c.Value] {
			status.Options = append(status.Options, c.option)
		}
	}
	if len(runs) > 1 {
		for _, r := range runs {
			run.Options = append(run.Options, option{r.Tag, r.Tag + ": " + usertext.Line(r.Title)})
		}
		for _, c := range differences {
			differ.Options = append(differ.Options, c.option)
		}
	}
	return []filter{
		status, {"suite", "Suite", "Any suite", plain("suite")},
		{"extension", "Extension", "Any extension", plain("extension")},
		{"pair", "Conversion", "Any conversion", plain("pair")}, run, differ,
		// There may be thousands of these, so each menu appears when a link sets it, with that one option.
		{"cause", "Cause", "Any cause", nil}, {"finding", "Finding", "Any finding", nil},
	}
}
