// Package native loads vendors' libraries at run time, and holds the memory
// that they may keep pointers to.
package native

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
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

// Prefixes returns the folders that the given environment variables name, where set.
func Prefixes(variables ...string) []string {
	var dirs []string
	for _, variable := range variables {
		if dir := os.Getenv(variable); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Under returns the files that exist with one of the names in the library
// folders of each prefix.
func Under(prefixes []string, names ...string) []string {
	var found []string
	for _, prefix := range prefixes {
		for _, dir := range []string{"lib64", "lib"} {
			for _, name := range names {
				path := filepath.Join(prefix, dir, name)
				if _, err := os.Stat(path); err == nil {
					found = append(found, path)
				}
			}
		}
	}
	return found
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

// CString returns a NUL-terminated copy of s, for use during one call.
func CString(s string) *byte { return unsafe.StringData(s + "\x00") }
