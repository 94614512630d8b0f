package archives

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

// WriteZip stores the tree as a deflated zip. It replaces the file whole or not
// at all, and leaves alone one that has these contents already.
func (t Tree) WriteZip(name string) error {
	if old, err := Read(name); err == nil && old.Digest() == t.Digest() {
		return nil
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestCompression)
	})
	for _, file := range t.names() {
		header := &zip.FileHeader{Name: file, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := w.Write(t[file]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return renameio.WriteFile(name, data.Bytes(), 0o644)
}

// WriteFolder stores the tree in a folder that is empty or does not exist yet.
func (t Tree) WriteFolder(dir string) error {
	if old, err := os.ReadDir(dir); len(old) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range t.names() {
		location := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(location), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(location, t[name], 0o644); err != nil {
			return err
		}
	}
	return nil
}
