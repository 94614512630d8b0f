package archives

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
		header := &zip.FileHeader{
			Name: file, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC),
		}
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
	return renameio.WriteFile(name, data.Bytes(), 0o644, renameio.WithTempDir(filepath.Dir(name)))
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

// WriteFolder stores the tree in a folder that is empty or does not exist yet. It replaces
// no file, and after an error it leaves nothing of what it has made.
func (t Tree) WriteFolder(dir string) error {
	if old, err := os.ReadDir(dir); len(old) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var made creations
	for _, name := range t.names() {
		if err := made.file(filepath.Join(dir, name), t[name]); err != nil {
			for _, path := range slices.Backward(made) {
				err = errors.Join(err, os.Remove(path))
			}
			return err
		}
	}
	return nil
}

// creations lists the files and folders that have been made, in that order.
type creations []string

func (c *creations) folder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return err
	}
	err := c.folder(filepath.Dir(path))
	if err == nil {
		err = os.Mkdir(path, 0o755)
	}
	if err == nil {
		*c = append(*c, path)
	} else if errors.Is(err, fs.ErrExist) { // another command has made it meanwhile
		return nil
	}
	return err
}

func (c *creations) file(path string, data []byte) error {
	if err := c.folder(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	*c = append(*c, path)
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
