package result

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// FileName is the report's name in an output folder.
const FileName = "report.json"

// WriteReport puts a report in dir, which it creates if need be. A report that is there
// already stays whole until the new one is.
func WriteReport(dir string, r *Report) error {
	data, err := Encode(r)
	if err != nil {
		return err
	}
	return WriteFile(filepath.Join(dir, FileName), data)
}

// WriteFile replaces a file all at once or not at all, and creates its folder if need be.
func WriteFile(path string, data []byte) error {
	dir := filepath.Dir(path)
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		err = renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(dir))
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// Encode returns report.json. Each result has a line to itself, for grep and diff.
func Encode(r *Report) ([]byte, error) {
	head := *r
	head.Results = []Result{}
	text, err := json.MarshalIndent(head, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("encoding the report: %w", err)
	}
	b := bytes.NewBuffer(bytes.TrimSuffix(text, []byte("]\n}"))) // the results are the last field
	for i, res := range r.Results {
		line, err := json.Marshal(res)
		if err != nil {
			return nil, fmt.Errorf("encoding the result of %s: %w", res.ID, err)
		}
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteString("\n    ")
		b.Write(line)
	}
	b.WriteString("\n  ]\n}\n")
	return b.Bytes(), nil
}
