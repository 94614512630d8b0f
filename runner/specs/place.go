package specs

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/bitexact/bitexact/internal/run/engine"
	loaded "github.com/bitexact/bitexact/internal/suite"
	"github.com/bitexact/bitexact/internal/usertext"
)

// place is where a kernel's source is.
type place struct {
	suite  *loaded.Suite
	kernel *engine.Kernel
	folder string
}

// folderOf returns what the paths of a suite's files start with. A built-in suite's is the folder that `bitexact
// unpack` writes.
func folderOf(s *loaded.Suite) string {
	if !s.Own() {
		return s.Name
	}
	path, _ := filepath.Abs(s.Origin) // it has been read
	if info, err := os.Stat(path); err == nil && !info.IsDir() && !strings.EqualFold(filepath.Ext(path), ".zip") {
		return filepath.Dir(path)
	}
	return path
}

// file returns the kernel's file, which it does not read.
func (p place) file() types.CodeLocation {
	path := literally(usertext.Line(withoutHome(filepath.Join(p.folder, p.kernel.File))))
	return types.CodeLocation{FileName: path, CustomMessage: path}
}

// line returns the line of the kernel's definition, or else the first that has its name, or else the first of all.
func (p place) line() types.CodeLocation {
	line := 0
	if f, err := p.suite.File(p.kernel.File); err == nil {
		for _, k := range f.Kernels {
			if k.Name == p.kernel.Entry {
				line = k.Line
			}
		}
		if before, _, found := bytes.Cut(f.Text, []byte(p.kernel.Entry)); found {
			line = cmp.Or(line, 1+bytes.Count(before, []byte("\n")))
		}
	}
	return types.CodeLocation{FileName: p.file().FileName, LineNumber: max(line, 1)}
}
