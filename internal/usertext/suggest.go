package usertext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns an error that names what was asked for and the nearest of the
// known names, which must not be empty.
func Unknown[S ~string](kind string, name S, known []S) error {
	asked := strings.ToLower(string(name[:min(len(name), 100)]))
	distance := func(s S) int { return levenshtein.ComputeDistance(asked, strings.ToLower(string(s))) }
	nearest := slices.MinFunc(known, func(a, b S) int { return distance(a) - distance(b) })
	return fmt.Errorf("unknown %s %.100q; did you mean %q?", kind, name, nearest)
}
