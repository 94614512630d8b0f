package page

import (
	"html/template"
	"slices"

	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/result"
)

// table counts a run's kernels by suite or by extension. The tables of runs that are compared have the same rows.
type table struct {
	Rows []tableRow
	// Unchecked means that some kernel was not checked, so the table has a column for those.
	Unchecked bool
	// Lacking holds the extensions that no device on the page has, which get no rows.
	Lacking []tableRow
}

type tableRow struct {
	// Row has no counts if the run planned no such kernel.
	result.Row
	Lacking  bool // an extension that the device does not have
	key, run string
}

// figure is a count of kernels, which links to them.
type figure struct {
	N       int
	Status  string
	Address template.URL
}

// Address links to the row's kernels.
func (r tableRow) Address() template.URL { return address(r.key, r.Name, "run", r.run) }

// Figure counts the row's kernels that the status filter takes for a column's name.
func (r tableRow) Figure(status result.Status) figure {
	f := figure{r.Counts[status], string(status), address(r.key, r.Name, "status", string(status), "run", r.run)}
	switch status {
	case result.Fail:
		f.N = r.Failed()
	case result.NotChecked:
		f.N = r.Unchecked()
	default: // these have no findings to show first
		f.Address += "&at=results"
	}
	return f
}

// Failing lists the rows that have failures.
func (t table) Failing() []tableRow {
	return result.Where(t.Rows, func(r tableRow) bool { return r.Failed() > 0 })
}

func addTables(runs []run) {
	suites, extensions := newTables("suite", runs, result.BySuite), newTables("extension", runs, result.ByExtension)
	had := map[string]bool{}
	for i, r := range runs {
		for j := range extensions[i].Rows {
			row := &extensions[i].Rows[j]
			row.Lacking = row.Name != result.Core && !r.Device.Extension(ext.Name(row.Name)).Present &&
				row.Passed()+row.Failed()+row.Unchecked() == 0
			had[row.Name] = had[row.Name] || !row.Lacking
		}
	}
	for i, t := range extensions {
		t.Lacking = slices.DeleteFunc(slices.Clone(t.Rows), func(r tableRow) bool {
			return had[r.Name] || r.Counts == nil
		})
		t.Rows = slices.DeleteFunc(t.Rows, func(r tableRow) bool { return !had[r.Name] })
		runs[i].Suites, runs[i].Extensions = suites[i], t
	}
}

func newTables(key string, runs []run, count func([]result.Result) []result.Row) []table {
	tables, places := make([]table, len(runs)), map[string]int{}
	for i, r := range runs {
		tables[i].Unchecked = r.Kernels.Unchecked() > 0
		for _, counted := range count(r.Results) {
			if _, ok := places[counted.Name]; !ok {
				places[counted.Name] = len(places)
				for j, other := range runs {
					tables[j].Rows = append(tables[j].Rows,
						tableRow{Row: result.Row{Name: counted.Name}, key: key, run: other.Tag})
				}
			}
			tables[i].Rows[places[counted.Name]].Counts = counted.Counts
		}
	}
	return tables
}
