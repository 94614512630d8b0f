package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bitexact/bitexact/internal/result"
)

// PreviousName is where a new run keeps the report that it replaces. Those
// before it are report.previous.1.json, report.previous.2.json and so on, the oldest first.
const PreviousName = "report.previous.json"

const numberedName = "report.previous.%d.json"

// KeepEarlier saves the report that Open found as PreviousName, if it has any result.
func (s *Store) KeepEarlier() error {
	ran := func(r result.Result) bool { return r.Status != result.Missing && r.Status != result.Skip }
	if s.unreadable == nil && (s.report == nil || !slices.ContainsFunc(s.report.Results, ran)) {
		return nil
	}
	previous := filepath.Join(s.dir, PreviousName)
	if err := s.numberPrevious(previous); err != nil {
		return err
	}
	if s.unreadable != nil {
		return os.Rename(filepath.Join(s.dir, result.FileName), previous)
	}
	data, err := result.Encode(s.report)
	if err != nil {
		return err
	}
	return result.WriteFile(previous, data)
}

// numberPrevious makes room for another previous report.
func (s *Store) numberPrevious(previous string) error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	last, found := 0, false
	for _, entry := range entries {
		var n int
		if _, err := fmt.Sscanf(entry.Name(), numberedName, &n); err == nil {
			last = max(last, n)
		}
		found = found || entry.Name() == PreviousName
	}
	if !found {
		return nil
	}
	return os.Rename(previous, filepath.Join(s.dir, fmt.Sprintf(numberedName, last+1)))
}

// SetAside leaves the folder with no report and no view. The report is kept as KeepEarlier keeps it.
func (s *Store) SetAside() error {
	err := s.RemoveViews()
	if err == nil {
		err = s.KeepEarlier()
	}
	if err == nil && s.report != nil {
		err = os.Remove(filepath.Join(s.dir, result.FileName))
	}
	if err != nil {
		return err
	}
	s.report, s.unreadable = nil, nil
	return s.journal.Truncate(0)
}

// Withdraw is for a command that was to write to a folder, and is refused with an error. It takes away what a later
// step would publish as that command's result: the views, and a finished report, which it sets aside. An unfinished
// report stays, to be resumed, and so does all of a folder that is in use. It returns the error, with what it has done.
func Withdraw(dir string, why error) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return why
	}
	s, err := Open(dir, false)
	if err != nil {
		return why
	}
	if s.report == nil || result.Count(s.report.Results)[result.Missing] > 0 {
		return errors.Join(why, s.RemoveViews(), s.Close())
	}
	done := fmt.Errorf("the earlier report in %s is set aside as %s", dir, PreviousName)
	return errors.Join(why, cmp.Or(s.SetAside(), done), s.Close())
}

// Holds reports whether a path that Load takes names the report in a folder.
func Holds(dir, path string) bool {
	return dir != "" && (result.SameFile(path, dir) || result.SameFile(path, filepath.Join(dir, result.FileName)))
}
