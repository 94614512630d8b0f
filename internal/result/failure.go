package result

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// failure is a result that did not pass, as evidence of a cause.
type failure struct {
	*Result
	// origin is the suite if that is a user's, whose code is at fault apart from any other.
	origin  string
	dialect dialect.Dialect
	// stem is what the built-in's tests share across types, rounding modes and address spaces.
	stem, builtIn, typ, label string
	clause                    string
	// inSection means that the op is defined along with others, so that its clause holds across types.
	inSection bool
	rank      rank
	// telling lists the claimed traits that tell one fault from another, as they hold of the op's own results.
	telling []Trait
	logLine string
	// expression is set if the kernel has one, and this bitexact knows its ops.
	expression *op.Expr
	// follows, if set, is a failure whose cause is this one's too.
	follows *failure
}

func newFailure(run Run, r *Result) *failure {
	suite, test, label := r.ID.Parts()
	if r.Incomplete() {
		return &failure{Result: r, builtIn: suite}
	}
	f := &failure{Result: r, dialect: r.dialectIn(run), label: label, rank: rankOf(r), logLine: tellingLine(r.Log)}
	if run.isOwn(suite) {
		f.origin = suite
	}
	for _, t := range r.claimed() {
		t.Before = ""
		if !traitKinds[t.Kind].incidental {
			f.telling = append(f.telling, t)
		}
	}
	if r.Expression != "" {
		f.expression, _ = op.ParseExpr(r.Expression, catalog.Lookup)
	}
	f.stem = catalog.Stem(r.Function())
	f.builtIn, f.typ = catalog.CutType(r.Function())
	row, isOp := catalog.Find(r.Op)
	switch {
	case f.origin != "":
		f.builtIn = f.origin + "'s " + f.builtIn
	case suite == "api": // each test is named for a list of parameters
		f.stem, f.builtIn, f.typ = suite, "kernel arguments", ""
	case isOp:
		f.builtIn = cmp.Or(catalog.Function(row, f.dialect, label), f.builtIn)
	}
	f.clause = f.definition(row, suite, test)
	f.inSection = isOp && f.clause == catalog.SectionOf(f.dialect, row)
	if len(r.Examples) > 0 {
		f.clause = cmp.Or(r.Examples[0].Clause, f.clause)
	}
	return f
}

// dialectIn returns the dialect that a kernel was held to, which is the device's own unless the result names one.
func (r Result) dialectIn(run Run) dialect.Dialect {
	if r.Dialect == "" && len(run.Device.Dialects) > 0 {
		return run.Device.Dialects[0]
	}
	return r.Dialect
}

// definition cites what defines the kernel's op, or those of its expression, or its test.
func (f *failure) definition(row *op.Row, suite, test string) string {
	switch {
	case row != nil:
		return catalog.ClauseOfOp(f.dialect, row, f.label)
	case f.expression != nil:
		return catalog.JoinClauses(Map(calls(f.expression), func(call *op.Expr) string {
			return catalog.ClauseOfOp(f.dialect, call.Op, "")
		}))
	case f.origin != "" || f.Op != "":
		return "what the suite " + suite + " expects"
	}
	return catalog.ClauseOfTest(f.dialect, suite, test)
}

var unwritten = Trait{Kind: NeverWritten}

// has reports whether a trait holds of the op's own wrong results, even if they are too few to claim it.
func (f *failure) has(t Trait) bool {
	return slices.ContainsFunc(f.Traits, func(own Trait) bool {
		return own.Kind == t.Kind && own.Of == t.Of && own.AdvisoriesAside == t.AdvisoriesAside
	})
}

// failureMode is how a kernel failed, whatever it computes and whichever inputs it fails on.
func (f *failure) failureMode() key {
	return key{
		suite: f.origin, dialect: f.dialect, status: f.Shown(), known: f.Known, wrong: f.Mismatches > 0,
		reason: symbol.ReplaceAllString(f.detail(), ""),
	}
}

// outcome is what all of the examples got, if that is no number.
func (f *failure) outcome() string {
	kinds := slices.Compact(Map(f.Examples, func(m Mismatch) string {
		if m.Unwritten {
			return noteUnwritten
		}
		if got, _ := strconv.ParseFloat(m.Got.Value, 64); math.IsNaN(got) || math.IsInf(got, 0) {
			return fmt.Sprint(math.Abs(got))
		}
		return ""
	}))
	if len(kinds) != 1 {
		return ""
	}
	return kinds[0]
}

// rank is lower for a kernel that shows a fault more plainly.
type rank int

const (
	plainScalar rank = iota
	plainVector
	inContext
	inExpression
)

func rankOf(r *Result) rank {
	switch {
	case r.Expression != "":
		return inExpression
	case r.ID.IsScalar():
		return plainScalar
	case r.ID.IsVector():
		return plainVector
	}
	return inContext
}
