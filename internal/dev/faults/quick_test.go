package faults

import (
	"context"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target/targets"
)

func findRow(t *testing.T, name string) *op.Row {
	t.Helper()
	row, err := catalog.Lookup(name)
	testenv.Must(t, err)
	return row
}

// quick runs the entry point k of a PTX text on the interpreter, at the quick level.
func quick(t *testing.T, shape op.Shape, text string) (r result.Result) {
	t.Helper()
	j := &sweep.Judge{Target: targets.OpenSim()}
	testenv.Must(t, j.Run(sweep.Options{Level: inputs.Quick}, []sweep.Kernel{{
		Shape: shape, Dialect: dialect.PTX, Program: testenv.Build(t, j.Target, dialect.PTX, text), Entry: "k",
		Watch: func(call func(context.Context) error) error { return call(t.Context()) },
		Done: func(done result.Result, err error) {
			testenv.Must(t, err)
			r = done
		},
	}}))
	return r
}
