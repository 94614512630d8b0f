package store

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/bitexact/bitexact/internal/result"
)

// The files of the views, which `report --out` puts beside report.json.
const (
	HTMLName     = "report.html"
	MarkdownName = "report.md"
	JUnitName    = "junit.xml"
	CSVName      = "results.csv"
	CTSName      = "cts.json"
)

var viewNames = []string{HTMLName, MarkdownName, JUnitName, CSVName, CTSName}

// signatures tells each file of an output folder, as any release writes it, from a user's own of that name.
var signatures = map[string]*regexp.Regexp{
	result.FileName: regexp.MustCompile(`\A\s*\{\s*"format": *\d+,\s*"(run|version)"`),
	// A journal has a whole line, or else only what a run that died wrote of its first.
	JournalName:  regexp.MustCompile(`(?m)^\{"run":"[\w-]*","result":\{"id":|\A(\n.{0,80}|\x00*)\z`),
	HTMLName:     regexp.MustCompile(`\A<!doctype html>(\n.*){1,10} · bitexact</title>`),
	MarkdownName: regexp.MustCompile(`\A## (bitexact: |Worst errors\n\nEach cell has the worst error in ulp)`),
	JUnitName:    regexp.MustCompile(`\A<\?xml .*\n<testsuites name="bitexact: `),
	CSVName:      regexp.MustCompile(`\A([^,/\s]+/[^,/\s]+/[^,\s]+,[A-Za-z()]+,\d+\.\d{6}\n)*\z`),
	CTSName:      regexp.MustCompile(`\A\{\s*"cmd": "bitexact",`),
}

// checkOurs returns an error if a folder has something under one of our names that bitexact did not write.
func checkOurs(dir, name string) error {
	path := filepath.Join(dir, name)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if info.Size() == 0 || signatures[name].MatchReader(bufio.NewReader(file)) {
			return nil
		}
	}
	return fmt.Errorf("%s is not bitexact's, and would be replaced: move it, or give --out another folder", path)
}

// CheckView returns an error if writing a view's file would replace a user's own.
func (s *Store) CheckView(name string) error {
	if name == result.FileName { // Open has seen to that
		return nil
	}
	return checkOurs(s.dir, name)
}

// RemoveViews removes the views of the report that Open found, and leaves a user's own files of those names.
func (s *Store) RemoveViews() error {
	for _, name := range viewNames {
		if checkOurs(s.dir, name) != nil {
			continue
		}
		if err := os.Remove(filepath.Join(s.dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

var written = regexp.MustCompile(`^(report(\.previous(\.\d+)?)?\.json|journal\.jsonl)$`)

// Writes reports whether a run may write a file of this name in its output folder.
func Writes(name string) bool { return written.MatchString(name) }
