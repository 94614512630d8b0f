// Package page renders reports as one HTML page that needs nothing else.
//
// The verdicts, summaries, grids and plots are plain HTML. The findings and the results,
// of which there may be tens of thousands, travel as JSON, and the page's script
// draws only those in view.
package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// colours is how many runs page.css tells apart.
const colours = 8

type page struct {
	Runs               []run
	Suites, Extensions table
	Errors             []result.AccuracyRow
	Plots              []*plot
	Advised            bool
	Data               data
	Style              template.CSS
	Script             template.JS
	ScriptHash         string
}

// run is one of the reports on the page.
type run struct {
	*result.Report
	// Tag tells it from the others: A, B, C. It is empty if there are none.
	Tag        string
	Title      string
	Tests      result.Tests
	Kernels    result.Counts
	Inputs     uint64
	Findings   []result.Finding
	Advisories []result.Finding
	Skips      []result.SkipGroup
	Facts      []result.Fact
	Grid       *grid
}

// table has a row for each suite or extension, and in it a cell for each run.
type table struct {
	Key  string // of the filter that a row's link sets
	Tags []string
	Rows []tableRow
	// Unchecked means that some kernel was not checked, so the table has a column for those.
	Unchecked bool
}

type tableRow struct {
	Name  string
	Cells []tableCell
}

type tableCell struct {
	result.Counts
	// Lacking marks an extension that the device does not have.
	Lacking bool
}

// Write renders one report, or several side by side.
func Write(w io.Writer, reports []result.Source) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"text":   usertext.Line,
		"number": func(n any) string { return message.NewPrinter(language.English).Sprint(n) },
		"label":  func(id result.ID) string { _, _, label := id.Parts(); return usertext.Line(label) },
		"colour": func(run int) int { return run % colours },
		"class":  func(v result.Verdict) string { return strings.ReplaceAll(string(v), " ", "-") },
	}).Parse(layout)
	if err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(script))
	p := page{Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:])}
	for i, source := range reports {
		r := newRun(source.Report)
		if len(reports) > 1 {
			r.Tag = tag(i)
			r.Facts = append(r.Facts, result.Fact{Name: "Read from", Value: source.Path})
		}
		p.Runs, p.Advised = append(p.Runs, r), p.Advised || len(r.Advisories) > 0
	}
	p.Suites, p.Extensions = newTable("suite", p.Runs, result.BySuite), newTable("extension", p.Runs, result.ByExtension)
	for _, row := range p.Extensions.Rows {
		for i, r := range p.Runs {
			row.Cells[i].Lacking = row.Name != result.Core && !r.Device.Extension(ext.Name(row.Name)).Present
		}
	}
	p.Errors = result.CompareAccuracies(reports)
	slices.SortStableFunc(p.Errors, func(a, b result.AccuracyRow) int { return urgency(b) - urgency(a) })
	for _, row := range p.Errors {
		if drawn := newPlot(row); drawn != nil {
			p.Plots = append(p.Plots, drawn)
		}
	}
	p.Data = newData(p.Runs)
	return t.Execute(w, p)
}

// urgency puts the functions that have something amiss first.
func urgency(row result.AccuracyRow) int {
	if slices.ContainsFunc(row.Runs, func(a *result.Accuracy) bool { return a != nil && a.Remark() != "" }) {
		return 1
	}
	return 0
}

func tag(i int) string {
	if i >= 26 {
		return fmt.Sprint(i + 1)
	}
	return string(rune('A' + i))
}

func newRun(r *result.Report) run {
	return run{
		Report: r, Title: result.Title(r.Run), Facts: result.Facts(r.Run),
		Tests: result.CountTests(r.Results), Kernels: result.Count(r.Results), Inputs: result.Inputs(r.Results),
		Findings: result.Findings(r.Results), Advisories: result.Advisories(r.Results),
		Skips: result.Skips(r.Results), Grid: newGrid(r.Results),
	}
}

func newTable(key string, runs []run, count func([]result.Result) []result.Row) table {
	t := table{Key: key}
	for i, r := range runs {
		t.Tags, t.Unchecked = append(t.Tags, r.Tag), t.Unchecked || r.Kernels.Unchecked() > 0
		for _, counted := range count(r.Results) {
			at := slices.IndexFunc(t.Rows, func(row tableRow) bool { return row.Name == counted.Name })
			if at < 0 {
				at = len(t.Rows)
				t.Rows = append(t.Rows, tableRow{counted.Name, make([]tableCell, len(runs))})
			}
			t.Rows[at].Cells[i].Counts = counted.Counts
		}
	}
	return t
}
