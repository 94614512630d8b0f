// Package view renders reports for people and for other programs.
package view

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/report/view/page"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/store"
)

// Format is one view of a report.
type Format struct {
	Name string
	// File is the view's name in an output folder, if it goes there.
	File string
	// A format has one of these: it shows one report, or any number.
	one     func(io.Writer, *result.Report) error
	several func(io.Writer, []result.Source) error
}

// Formats lists every format.
var Formats = []Format{
	{Name: "text", several: inTurn(text(false))},
	{Name: "details", several: inTurn(text(true))},
	{Name: "json", File: result.FileName, one: writeJSON},
	{Name: "html", File: store.HTMLName, several: page.Write},
	{Name: "markdown", File: store.MarkdownName, several: writeMarkdown},
	{Name: "junit", File: store.JUnitName, one: writeJUnit},
	{Name: "csv", File: store.CSVName, one: writeCSV},
	{Name: "cts", File: store.CTSName, one: writeCTS},
}

// Names lists the names of the formats.
func Names() []string {
	names := make([]string, len(Formats))
	for i, f := range Formats {
		names[i] = f.Name
	}
	return names
}

// Lookup finds a format by its name or by its file's extension.
func Lookup(name string) (Format, error) {
	for _, f := range Formats {
		if strings.EqualFold(name, f.Name) || f.File != "" && strings.EqualFold("."+name, filepath.Ext(f.File)) {
			return f, nil
		}
	}
	return Format{}, fmt.Errorf("unknown format %q: the formats are %s", name, strings.Join(Names(), ", "))
}

// Write renders one report or, in a format that can, several.
func (f Format) Write(w io.Writer, reports []result.Source) error {
	switch {
	case f.several != nil:
		return f.several(w, reports)
	case len(reports) != 1:
		return fmt.Errorf(
			"%s holds one report, and these %d are not parts of one run: use html to see them side by side", f.Name,
			len(reports))
	}
	return f.one(w, reports[0].Report)
}

// Files lists the formats that have a file, and that can show some reports.
func Files(reports []result.Source) []Format {
	return slices.DeleteFunc(slices.Clone(Formats), func(f Format) bool {
		return f.File == "" || f.several == nil && len(reports) > 1
	})
}

// WriteAll puts each of those in dir, and returns their paths.
func WriteAll(dir string, reports []result.Source) ([]string, error) {
	var paths []string
	for _, f := range Files(reports) {
		var b bytes.Buffer
		if err := f.Write(&b, reports); err != nil {
			return paths, err
		}
		path := filepath.Join(dir, f.File)
		if err := result.WriteFile(path, b.Bytes()); err != nil {
			return paths, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// inTurn shows reports one after another, with a blank line between.
func inTurn(write func(io.Writer, *result.Report) error) func(io.Writer, []result.Source) error {
	return func(w io.Writer, reports []result.Source) error {
		for i, r := range reports {
			if i > 0 {
				if _, err := io.WriteString(w, "\n"); err != nil {
					return err
				}
			}
			if err := write(w, r.Report); err != nil {
				return err
			}
		}
		return nil
	}
}

// text is what a run ends with.
func text(details bool) func(io.Writer, *result.Report) error {
	return func(w io.Writer, r *result.Report) error {
		if err := report.WriteSummary(w, r, details); err != nil {
			return err
		}
		return report.WriteVerdict(w, "Verdict", r)
	}
}

func writeJSON(w io.Writer, r *result.Report) error {
	data, err := result.Encode(r)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
