package spir

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/usertext"
)

// TableName is the file beside Khronos's archives that says what each test needs.
const TableName = "khr.csv"

// maxTableSize is some twenty times the size of Khronos's own.
const maxTableSize = 4 << 20

// Table is a khr.csv. The zero Table asks for nothing.
type Table map[testKey][]row

// testKey is in lower case. The test "*" stands for every test of the suite.
type testKey struct{ suite, test string }

type row struct {
	extension        string
	images, images3D bool
}

func (t Table) rows(suite, test string) []row {
	suite = strings.ToLower(suite)
	return slices.Concat(t[testKey{suite, "*"}], t[testKey{suite, strings.ToLower(test)}])
}

// TableBeside reads the khr.csv, in any letter case, that lies beside a zip or a
// folder. It is no error if there is none.
func TableBeside(archive string) (Table, error) {
	folder := filepath.Join(archive, "..")
	name := filepath.Join(folder, TableName)
	if _, err := os.Lstat(name); err != nil {
		// A folder that cannot be listed has shown all that it will.
		entries, _ := os.ReadDir(folder)
		i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), TableName) })
		if i < 0 {
			return nil, nil
		}
		name = filepath.Join(folder, entries[i].Name())
	}
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", name)
	case info.Size() > maxTableSize:
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, maxTableSize>>20)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	table, err := parseTable(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return table, nil
}

// parseTable reads rows of suite, test, extension, images and 3D images.
func parseTable(text []byte) (Table, error) {
	// No field holds a comma or a quote, so quotes are dropped. Khronos's stand after
	// a space, where a spreadsheet takes them for text and saves them doubled.
	reader := csv.NewReader(bytes.NewReader(bytes.ReplaceAll(usertext.Clean(text), []byte(`"`), nil)))
	reader.FieldsPerRecord = -1
	table := Table{}
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return table, nil
		} else if err != nil {
			return nil, err
		}
		if err := table.add(record); err != nil {
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func (t Table) add(record []string) error {
	for i, field := range record {
		record[i] = strings.ToLower(strings.TrimSpace(field))
	}
	const columns = 5
	switch {
	case strings.Join(record, "") == "":
		return nil
	case len(record) < columns || strings.Join(record[columns:], "") != "":
		return fmt.Errorf("has %d fields, not %d with commas between: suite, test, extension, images and 3D images",
			len(record), columns)
	case record[0] == "suite name":
		return nil
	}
	for _, flag := range record[3:columns] {
		if flag != "cl_true" && flag != "cl_false" {
			return fmt.Errorf("%.40q is neither CL_TRUE nor CL_FALSE", flag)
		}
	}
	key := testKey{record[0], record[1]}
	t[key] = append(t[key], row{record[2], record[3] == "cl_true", record[4] == "cl_true"})
	return nil
}
