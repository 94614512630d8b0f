package catalog

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/bitexact/bitexact/internal/op"
)

// added holds the ops of the program that imports bitexact. They are found by name, and are in no list and no family.
var added []*op.Row

// An entry point's label follows two underscores, and names are looked up in lower case.
var addedName = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)

// Add adds a program's own op. It is for use while the program is initialized.
func Add(row *op.Row) error {
	if !addedName.MatchString(row.Name) {
		return fmt.Errorf(
			"the name %q must be words of lower-case letters and digits, with one underscore between them", row.Name)
	}
	if _, taken := Find(row.Name); taken || Meanings(row.Name) != nil {
		return fmt.Errorf("the name %s is taken", row.Name)
	}
	added = append(added, row)
	return nil
}

// Added lists the ops that the program has added, in that order.
func Added() []*op.Row { return added }

func findAdded(name string) (*op.Row, bool) {
	if i := slices.IndexFunc(added, func(r *op.Row) bool { return r.Name == name }); i >= 0 {
		return added[i], true
	}
	return nil, false
}
