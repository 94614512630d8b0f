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

// WriteZip stores the tree as a deflated zip, with its digest as the comment. It replaces
// the file whole or not at all, and leaves alone one that has these contents already.
func (t Tree) WriteZip(name string) error {
	digest := t.Digest()
	if holds(name, digest) {
		return nil
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	if err := archive.SetComment(digest); err != nil {
		return err
	}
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

// holds reports whether a zip has the files with a digest, and says so in its comment.
func holds(name, digest string) bool {
	tree, err := Read(name)
	if err != nil || tree.Digest() != digest {
		return false
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		return false
	}
	defer archive.Close()
	return archive.Comment == digest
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
