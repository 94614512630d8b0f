package dialect

import (
	"strings"
	"testing"
)

func TestASuffixNamesItsDialectInAnyCase(t *testing.T) {
	for _, d := range All {
		if found, ok := OfFile("dir.cl/K" + strings.ToUpper(d.Suffix())); !ok || found != d || d.Title() == "" {
			t.Errorf("%s is taken for %q", d, found)
		}
	}
	if d, ok := OfFile("k.cl.txt"); ok {
		t.Errorf("a text file is taken for %s", d)
	}
}
