package archives

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/usertext"
)

// The limits on an archive, once unpacked.
const (
	maxFiles    = 20_000
	maxFileSize = 64 << 20
	maxSize     = 256 << 20
)

// entry is a file that has not been read yet.
type entry struct {
	name string
	size uint64
	open func() (io.ReadCloser, error)
}

// Read reads a zip, a folder or one source file. Errors name the path.
func Read(name string) (Tree, error) {
	tree, err := read(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == name {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return tree, nil
}

func read(name string) (Tree, error) {
	info, err := os.Stat(name)
	switch _, isSource := dialect.OfFile(name); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return readFolder(name)
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case isSource:
		return readEntries([]entry{fileEntry(filepath.Base(name), name, info)})
	case !strings.EqualFold(filepath.Ext(name), ".zip"):
		return nil, errors.New("not a folder, a .zip, or a .ptx, .cl, .cu, .hip or .ll file")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readZip(file, info.Size())
}

func fileEntry(name, location string, info fs.FileInfo) entry {
	return entry{name, uint64(info.Size()), func() (io.ReadCloser, error) { return os.Open(location) }}
}

func readFolder(root string) (Tree, error) {
	var entries []entry
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case d.IsDir() && isClutter(name):
			return fs.SkipDir
		case d.IsDir() || isClutter(name):
			return nil
		case len(entries) > maxFiles:
			return fs.SkipAll
		}
		location := filepath.Join(root, name)
		info, err := os.Stat(location)
		if err == nil && info.Mode().IsRegular() {
			entries = append(entries, fileEntry(name, location, info))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return readEntries(entries)
}

// readZip reads a zip whose entries are stored, deflated or compressed with zstd.
func readZip(r io.ReaderAt, size int64) (Tree, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("truncated, or not a zip: %w", err)
	}
	unzstd := zstd.ZipDecompressor(zstd.WithDecoderMaxWindow(maxFileSize))
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, unzstd)
	archive.RegisterDecompressor(zstd.ZipMethodPKWare, unzstd)
	var entries []entry
	for _, f := range archive.File {
		slashed := strings.ReplaceAll(f.Name, `\`, "/")
		name := path.Clean(slashed)
		switch {
		case !filepath.IsLocal(name) || len(name) > 1 && name[1] == ':':
			return nil, fmt.Errorf("entry %q escapes the archive's folder", f.Name)
		case strings.HasSuffix(slashed, "/") || isClutter(name):
			continue
		case !f.Mode().IsRegular():
			return nil, fmt.Errorf("entry %q is a link or a device, not a file", f.Name)
		case f.Flags&1 != 0:
			return nil, fmt.Errorf("entry %q is encrypted", f.Name)
		}
		entries = append(entries, entry{name, f.UncompressedSize64, f.Open})
	}
	return readEntries(entries)
}

// isClutter reports whether a file manager or a version control system made the file.
func isClutter(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || part == "__macosx" || part == "thumbs.db" || part == "desktop.ini"
	})
}

func checkLimits(entries []entry) error {
	if len(entries) > maxFiles {
		return fmt.Errorf("holds more than the limit of %d files", maxFiles)
	}
	var total uint64
	for _, e := range entries {
		if e.size > maxFileSize {
			return fmt.Errorf("%q is larger than the limit of %d MiB a file", e.name, maxFileSize>>20)
		}
		total += e.size
	}
	if total > maxSize {
		return fmt.Errorf("holds more than the limit of %d MiB", maxSize>>20)
	}
	return nil
}

func readEntries(entries []entry) (Tree, error) {
	if err := checkLimits(entries); err != nil {
		return nil, err
	}
	root := manifestFolder(entries)
	tree := Tree{}
	for _, e := range entries {
		name := strings.TrimPrefix(e.name, root)
		if strings.EqualFold(name, manifestName) {
			name = manifestName
		}
		if _, twice := tree[name]; twice {
			return nil, fmt.Errorf("holds %q twice", name)
		}
		data, err := e.read()
		if err != nil {
			return nil, fmt.Errorf("cannot read %q: %w", e.name, err)
		}
		if _, isSource := dialect.OfFile(name); isSource || name == manifestName {
			data = usertext.Clean(data)
		}
		tree[name] = data
	}
	return tree, nil
}

func (e entry) read() ([]byte, error) {
	r, err := e.open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data := bytes.NewBuffer(make([]byte, 0, e.size+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(r, int64(e.size)+1)); err != nil {
		return nil, err
	}
	if uint64(data.Len()) != e.size {
		return nil, fmt.Errorf("it is not the %d bytes long that it claims", e.size)
	}
	return data.Bytes(), nil
}

// manifestFolder returns the folder, with its slash, that holds the manifest and
// every other file. Zipping a suite's folder, and not its contents, makes one.
func manifestFolder(entries []entry) string {
	for _, e := range entries {
		folder, file := path.Split(e.name)
		outside := func(other entry) bool { return !strings.HasPrefix(other.name, folder) }
		if strings.EqualFold(file, manifestName) && !slices.ContainsFunc(entries, outside) {
			return folder
		}
	}
	return ""
}
