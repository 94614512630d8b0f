package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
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
	path = followLinks(path)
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

// followLinks returns the file that a link names, so that a write replaces that and not the link.
func followLinks(path string) string {
	if file, err := filepath.EvalSymlinks(path); err == nil {
		return file
	}
	return path
}

// CheckWritable returns an error if WriteFile could not, or should not, write a file. It changes nothing.
func CheckWritable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.Mode().IsRegular(), strings.HasSuffix(path, "/"):
		err = errors.New("it is not a plain file")
	case err == nil:
		err = unix.Access(path, unix.W_OK)
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	}
	if err == nil {
		err = tryCreating(followLinks(path))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// tryCreating makes and removes WriteFile's temporary file, in the nearest folder that exists.
func tryCreating(path string) error {
	dir := filepath.Dir(path)
	for _, err := os.Lstat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Lstat(dir) {
		dir = filepath.Dir(dir)
	}
	file, err := renameio.TempFile(dir, filepath.Join(dir, filepath.Base(path)))
	if err != nil {
		return err
	}
	return file.Cleanup()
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
