package usertext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// fewNames is the most known names that an error lists.
const fewNames = 16

// Unknown returns an error that names what was asked for. It offers the nearest of the
// known names if that is close, and otherwise lists them if they are few.
func Unknown[S ~string](kind string, name S, known []S) error {
	asked := strings.ToLower(string(name[:min(len(name), 100)]))
	// One slip is allowed in every four letters, and three in all. Underscores that lead a name say nothing of it.
	nearest, least := S(""), min(max(len(strings.TrimLeft(asked, "_"))/4, min(len(asked)-1, 1)), 3)*2+1
	for _, other := range known {
		if d := slips(asked, strings.ToLower(string(other))); d < least {
			nearest, least = other, d
		}
	}
	switch {
	case nearest != "":
		return fmt.Errorf("unknown %s %.100q; did you mean %q?", kind, name, nearest)
	case len(known) == 0 || len(known) > fewNames:
		return fmt.Errorf("unknown %s %.100q", kind, name)
	}
	return fmt.Errorf("unknown %s %.100q; the choices are %s", kind, name,
		strings.Trim(strings.ReplaceAll(fmt.Sprintf("%q", known), `" "`, `", "`), "[]"))
}

// slips counts two for each letter that is added, dropped or changed, and one if a letter is only out of place.
func slips(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return 2 * d
}
