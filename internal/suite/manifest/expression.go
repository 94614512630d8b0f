package manifest

import (
	"errors"
	"fmt"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Row returns what a valid kernel is checked against, given its test's op. It is nil for a stated case.
func (k Kernel) Row(opName string) *op.Row {
	if k.Expression == "" {
		row, _ := catalog.Find(opName)
		return row
	}
	row, _ := k.compose() // Validate has seen the error
	return row
}

func (k Kernel) compose() (*op.Row, error) {
	e, err := op.ParseExpr(k.Expression, catalog.Lookup)
	if err != nil {
		return nil, err
	}
	return op.Compose(e)
}

func (k Kernel) validateExpression(testsOp *op.Row) error {
	switch {
	case testsOp != nil:
		return errors.New("a test that names an op has none")
	case k.Case != nil || k.Lanes() > 1 || k.Width < 0 || k.Variants != nil || k.Then != "":
		return errors.New("goes with none of case, width, variants and then")
	}
	row, err := k.compose()
	if err != nil {
		return err
	}
	for _, file := range k.Files {
		d, _ := dialect.OfFile(file)
		if inexact := row.Body.Inexact(d); inexact != nil {
			return fmt.Errorf("%s allows %s more than one result, so there is none to go on with", d.Title(), inexact.Name)
		}
	}
	return nil
}
