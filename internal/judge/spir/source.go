package spir

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
)

// source is OpenCL C without its comments and strings. Argument information says
// what a kernel takes, but only the text says which values it may be given.
type source string

var notCode = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"`)

func scan(text []byte) source { return source(notCode.ReplaceAll(text, []byte(" "))) }

func (s source) has(pattern *regexp.Regexp) bool { return pattern.MatchString(string(s)) }

// calls matches a call of any of the functions that a regular expression names.
func calls(names string) *regexp.Regexp { return regexp.MustCompile(`\b(` + names + `)\s*\(`) }

var namesDouble = regexp.MustCompile(`(\b|_)double\d*(\b|_)`)

// signs lists what a source plainly needs, whatever khr.csv says: that file
// leaves out some of the tests that use double.
var signs = []struct {
	pattern *regexp.Regexp
	needs   row
}{
	{namesDouble, row{extension: "cl_khr_fp64"}},
	{regexp.MustCompile(`\bu?long\d*\b`), row{extension: "cles_khr_int64"}},
	{regexp.MustCompile(`\bcl_khr_3d_image_writes\b`), row{extension: "cl_khr_3d_image_writes"}},
	{regexp.MustCompile(`\bimage[12]d\w*_t\b`), row{images: true}},
	{regexp.MustCompile(`\bimage3d_t\b`), row{images3D: true}},
}

func (s source) implied() []row {
	var rows []row
	for _, sign := range signs {
		if s.has(sign.pattern) {
			rows = append(rows, sign.needs)
		}
	}
	return rows
}

// isEmpty reports whether a kernel has no statements, and so tests only its parameters.
func (s source) isEmpty(kernel string) bool {
	pattern, err := regexp.Compile(`\b` + regexp.QuoteMeta(kernel) + `\s*\([^{;]*\)\s*\{\s*\}`)
	return err == nil && s.has(pattern)
}

var aliasDeclaration = regexp.MustCompile(`\btypedef\s+(?:(?:__)?(?:read|write)_only\s+)?(\w+)\s+(\w+)\s*;`)

// resolve returns what a plain typedef stands for, and any other name as it is.
func (s source) resolve(name string) string {
	for _, match := range aliasDeclaration.FindAllStringSubmatch(string(s), -1) {
		if match[2] == name {
			return match[1]
		}
	}
	return name
}

// vector is a built-in scalar or vector type.
type vector struct {
	element num.Type
	lanes   int
}

var vectorName = regexp.MustCompile(`^([a-z]+)(2|3|4|8|16)?$`)

func parseVector(name string) (v vector, ok bool) {
	match := vectorName.FindStringSubmatch(strings.Replace(name, "unsigned ", "u", 1))
	if match == nil || v.element.UnmarshalText([]byte(match[1])) != nil {
		return vector{}, false
	}
	lanes, _ := strconv.Atoi(match[2])
	v.lanes = max(lanes, 1)
	return v, true
}

// slots is how many elements the type takes up in memory.
func (v vector) slots() int {
	if v.lanes == 3 {
		return 4
	}
	return v.lanes
}
