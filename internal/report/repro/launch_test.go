package repro

import (
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

func TestAnInputThatTheSearchFoundIsLaunchedAndChecked(t *testing.T) {
	row, _ := catalog.Find("sincos_float")
	one := num.Float.One()
	l := Case{
		Source: target.Source{Dialect: dialect.OpenCL}, Shape: row.Shape(4), Options: sweep.Options{Level: inputs.Quick},
		Result: result.Result{Examples: []result.Mismatch{{Index: 1_000_002, Where: "out2, lane 2", Args: []result.Value{result.NewValue(num.Float, one)}}}},
	}.opLaunch()
	if len(l.Checks) != 1 || len(l.Args) != 4 || !l.Args[2].Kept {
		t.Fatalf("%d checks, %d arguments", len(l.Checks), len(l.Args))
	}
	const cos1 = 0x3f0a5140 // a little below the exact value
	if c := l.Checks[0]; c.Arg != 1 || num.Float.Load(l.Args[2].Bytes, c.Index) != one || c.Want != cos1 || !slices.Equal(c.Allowed, [][2]uint64{{cos1 - 3, cos1 + 4}}) {
		t.Errorf("%+v", c)
	}
}

func TestTextStaysInsideItsLiteral(t *testing.T) {
	if got := cString("a\"\\??/\né"); got != `"a\042\134\077\077/\012\303\251"` {
		t.Error(got)
	}
}
