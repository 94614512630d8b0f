// Package native loads vendors' libraries at run time, and holds the memory
// that they may keep pointers to.
package native

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Library is a loaded shared library. It stays loaded until the process ends,
// since drivers leave threads and exit handlers behind.
type Library struct {
	// Path is the name that it was loaded by.
	Path   string
	handle uintptr
}

// Load opens the first of the names that loads. A name without a slash is looked
// up by the system's loader.
func Load(names ...string) (Library, error) {
	var telling error
	for _, name := range names {
		handle, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err == nil {
			return Library{Path: name, handle: handle}, nil
		}
		// Why a file that is there does not load says more than that another is absent.
		if _, statErr := os.Stat(name); telling == nil || statErr == nil {
			telling = err
		}
	}
	if telling == nil {
		telling = errors.New("no library to load")
	}
	return Library{}, telling
}

// Toolkit says where a vendor's files are installed.
type Toolkit struct {
	Variable string // the environment variable that names its folder
	Usual    string // its folder where nothing says otherwise
}

// The toolkits.
var (
	CUDA = Toolkit{"CUDA_PATH", "/usr/local/cuda"}
	ROCm = Toolkit{"ROCM_PATH", "/opt/rocm"}
)

// Load opens a library by one of its file names. It tries the folder that the
// toolkit's variable names, the loader's path, CONDA_PREFIX and the usual folder.
func (t Toolkit) Load(names ...string) (Library, error) {
	return Load(slices.Concat(
		Under(os.Getenv(t.Variable), names...),
		names,
		Under(os.Getenv("CONDA_PREFIX"), names...),
		Under(t.Usual, names...),
	)...)
}

var libraryFolders = []string{"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}

// Under returns the files with one of the names in a prefix's library folders.
// The empty prefix has none.
func Under(prefix string, names ...string) []string {
	return Existing([]string{prefix}, libraryFolders, names...)
}

// Existing returns, in order, the files with one of the names in one of the folders under one of the prefixes.
// It passes over a prefix that is empty, as that of an unset variable is.
func Existing(prefixes, folders []string, names ...string) (found []string) {
	for _, prefix := range prefixes {
		for _, folder := range folders {
			for _, name := range names {
				path := filepath.Join(prefix, folder, name)
				if _, err := os.Stat(path); prefix != "" && err == nil {
					found = append(found, path)
				}
			}
		}
	}
	return found
}

// dlInfo is a Dl_info.
type dlInfo struct {
	file *byte
	_    [3]uintptr
}

// File returns the path of the file that holds one of the library's symbols,
// wherever the loader found it.
func (l Library) File(symbol string) string {
	var dladdr func(address uintptr, info *dlInfo) int32
	purego.RegisterLibFunc(&dladdr, purego.RTLD_DEFAULT, "dladdr")
	var info dlInfo
	if address, err := l.Symbol(symbol); err != nil || dladdr(address, &info) == 0 {
		return l.Path
	}
	return unix.BytePtrToString(info.file)
}

// Symbol returns the address of a symbol.
func (l Library) Symbol(name string) (uintptr, error) { return purego.Dlsym(l.handle, name) }

// Close unloads a library that has left nothing behind.
func (l Library) Close() error { return purego.Dlclose(l.handle) }

// Bind fills in the exported function fields of the struct that api points to.
// The field's tag with the given key names its symbol, as in `cl:"clFinish"`.
// With ",optional" after the name, a missing symbol leaves the field nil.
func (l Library) Bind(api any, key string) error {
	for field, value := range reflect.ValueOf(api).Elem().Fields() {
		name, optional := strings.CutSuffix(field.Tag.Get(key), ",optional")
		if name == "" {
			continue
		}
		symbol, err := l.Symbol(name)
		switch {
		case err == nil:
			purego.RegisterFunc(value.Addr().Interface(), symbol)
		case !optional:
			return fmt.Errorf("%s lacks %s", l.Path, name)
		}
	}
	return nil
}

// Text returns what a buffer holds before its first NUL, without surrounding space.
func Text(buffer []byte) string {
	text, _, _ := strings.Cut(string(buffer), "\x00")
	return strings.TrimSpace(text)
}

// CStrings returns a C array of NUL-terminated copies, for use during one call.
func CStrings(texts []string) **byte {
	array := make([]*byte, len(texts)+1)
	for i, text := range texts {
		array[i] = CString(text)
	}
	return &array[0]
}

// CString returns a NUL-terminated copy of s, for use during one call.
func CString(s string) *byte { return unsafe.StringData(s + "\x00") }
