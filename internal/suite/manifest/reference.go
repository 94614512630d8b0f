package manifest

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/exact"
)

// handDown gives a test's kernels what it says for them all.
func (t Test) handDown() {
	for i := range t.Kernels {
		k := &t.Kernels[i]
		k.Expression, k.Terms = cmp.Or(k.Expression, t.Expression), t.Terms
	}
}

// Row returns what a valid kernel is checked against, given its test's op. It is nil for a stated case.
func (k Kernel) Row(opName string) *op.Row {
	if opName == "" && k.Expression == "" {
		return nil
	}
	row, _ := k.reference(opName) // Validate has seen the error
	if k.Library {
		return row.InLibrary()
	}
	return row
}

// reference makes the op or the expression what the test's terms ask. The error starts with the field.
func (k Kernel) reference(opName string) (row *op.Row, err error) {
	if opName != "" {
		row, err = k.Terms.ofOp(opName)
	} else {
		row, err = k.Terms.ofExpression(k.Expression)
	}
	if err != nil || k.Terms.Where == "" {
		return row, err
	}
	condition, err := op.ParseExpr(k.Terms.Where, catalog.Lookup)
	if err == nil {
		row, err = row.Where(condition)
	}
	return row, inField("where", err)
}

func (t Terms) ofOp(name string) (*op.Row, error) {
	row, err := catalog.Lookup(name)
	if err != nil || t.ULP == nil {
		return row, inField("op", err)
	}
	if err = op.CheckBound(row.Result, *t.ULP); err == nil {
		row, err = exact.Measured(row, catalog.Find)
	}
	if err != nil {
		return nil, inField("ulp", err)
	}
	return row.Within(*t.ULP), nil
}

func (t Terms) ofExpression(text string) (row *op.Row, err error) {
	body, err := op.ParseExpr(text, catalog.Lookup)
	switch {
	case err != nil:
	case t.ULP == nil:
		row, err = exact.Stepwise(body, catalog.Find)
	default:
		if err := op.CheckBound(body.Type, *t.ULP); err != nil {
			return nil, inField("ulp", err)
		}
		row, err = exact.Op(body, *t.ULP, catalog.Find)
	}
	return row, inField("expression", err)
}

func inField(name string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// validateReference checks what a test says for all its kernels.
func (t Test) validateReference() (err error) {
	if t.Op != "" && t.Expression != "" {
		return errors.New("expression: a test that names an op has none")
	}
	if t.Op != "" || t.Expression != "" {
		_, err = Kernel{Expression: t.Expression, Terms: t.Terms}.reference(t.Op)
	}
	return err
}

// validateDialects refuses an expression without a bound that has no one result in a dialect of the kernel.
func (k Kernel) validateDialects(row *op.Row) error {
	if row.Body == nil {
		return nil
	}
	for _, file := range k.Files {
		d, _ := dialect.OfFile(file)
		if inexact := row.Body.Inexact(d); inexact != nil {
			return fmt.Errorf(
				`expression: %s allows %s more than one result, so there is none to go on with; `+
					`give the test a bound, as "ulp"`, d.Title(), inexact.Name)
		}
	}
	return nil
}
