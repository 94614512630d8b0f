// Package page renders reports as one HTML page that needs nothing else.
//
// The verdicts, summaries and grids are plain HTML. The findings and the results,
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

type page struct {
	Runs               []run
	Suites, Extensions table
	Data               data
	Style              template.CSS
	Script             template.JS
	ScriptHash         string
}

// run is one of the reports on the page.
type run struct {
	*result.Report
	// Tag tells it from the others: A, B, C. It is empty if there are none.
	Tag      string
	Title    string
	Tests    result.Tests
	Kernels  result.Counts
	Inputs   uint64
	Findings []result.Finding
	Skips    []result.SkipGroup
	Facts    []result.Fact
	Grid     *grid
}

// table has a row for each suite or extension, and in it a cell for each run.
type table struct {
	Key  string // of the filter that a row's link sets
	Tags []string
	Rows []tableRow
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
		p.Runs = append(p.Runs, r)
	}
	p.Suites, p.Extensions = newTable("suite", p.Runs, result.BySuite), newTable("extension", p.Runs, result.ByExtension)
	for _, row := range p.Extensions.Rows {
		for i, r := range p.Runs {
			row.Cells[i].Lacking = row.Name != result.Core && !r.Device.Extension(ext.Name(row.Name)).Present
		}
	}
	p.Data = newData(p.Runs)
	return t.Execute(w, p)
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
		Findings: result.Findings(r.Results), Skips: result.Skips(r.Results), Grid: newGrid(r.Results),
	}
}

func newTable(key string, runs []run, count func([]result.Result) []result.Row) table {
	t := table{Key: key}
	for i, r := range runs {
		t.Tags = append(t.Tags, r.Tag)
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
