package result

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
	rank                      rank
	// diagnosis speaks of the op's own results, and traits is the part of it that tells one fault from another.
	diagnosis, traits []string
	// reason is the result's, without its counts.
	reason, logLine string
	// expression is set if the kernel has one, and this bitexact knows its ops.
	expression *op.Expr
	// follows, if set, is a failure whose cause is this one's too.
	follows *failure
}

var (
	counts   = regexp.MustCompile(`^\d+ of \d+ \w+ (are )?wrong(; | \(fail\), |$)`)
	noNumber = regexp.MustCompile(`nan|inf`)
	// incidental matches a diagnosis that differs between the types and widths of one fault.
	incidental = regexp.MustCompile(`^(every wrong result is|only lane|only in the call|only at this width)|match`)
)

func newFailure(run Run, r *Result) *failure {
	suite, test, label := r.ID.Parts()
	f := &failure{Result: r, dialect: dialect.PTX, reason: strings.TrimPrefix(r.Reason, "not checked: ")}
	if r.Incomplete() {
		f.builtIn = suite
		return f
	}
	f.label, f.rank, f.reason = label, rankOf(r, label), counts.ReplaceAllString(r.Reason, "")
	if slices.ContainsFunc(run.Archives, func(a Archive) bool { return a.Own && a.Name == suite }) {
		f.origin = suite
	}
	switch {
	case r.Dialect != "":
		f.dialect = r.Dialect
	case strings.HasSuffix(label, ".ir"):
		f.dialect = dialect.LLVM
	case len(run.Device.Dialects) > 0:
		f.dialect = run.Device.Dialects[0]
	}
	for _, line := range r.Diagnosis {
		line, _, _ = strings.Cut(line, Before)
		if f.diagnosis = append(f.diagnosis, line); !incidental.MatchString(line) {
			f.traits = append(f.traits, line)
		}
	}
	if r.Expression != "" {
		f.expression, _ = op.ParseExpr(r.Expression, catalog.Lookup)
	}
	f.stem, f.logLine = catalog.Stem(r.Function()), tellingLine(r.Log)
	f.builtIn, f.typ = catalog.CutType(r.Function())
	row, isOp := catalog.Find(r.Op)
	if isOp && f.origin == "" {
		f.builtIn = cmp.Or(catalog.Function(row, f.dialect, label), f.builtIn)
	} else if f.origin != "" {
		f.builtIn = f.origin + "'s " + f.builtIn
	}
	if suite == "api" && f.origin == "" { // each test is named for a list of parameters
		f.stem, f.builtIn, f.typ = suite, "kernel arguments", ""
	}
	f.clause = cmp.Or(f.brokenRule(), f.definition(row, suite, test))
	return f
}

// The text of a rule has one of these if its bound is a user's, which no specification sets.
const ownBound, givenBound = "the test's own bound", "--max-ulp"

// brokenRule cites the rule that the first wrong result broke, where that is more than the op's definition.
func (f *failure) brokenRule() string {
	if len(f.Examples) == 0 {
		return ""
	}
	switch note := f.Examples[0].Note; {
	case strings.HasSuffix(note, ownBound):
		return ownBound
	case strings.Contains(note, givenBound):
		return "the bound of " + givenBound
	case strings.Contains(note, "prescribes") && (f.dialect == dialect.OpenCL || f.dialect == dialect.SPIRV):
		return catalog.EdgeClause
	case strings.Contains(note, " ulp"), strings.HasPrefix(note, "allowed: correctly rounded ("):
		return catalog.CitedClause(note)
	}
	return catalog.CitedClause(f.reason) // an advisory's, under --strict
}

// definition cites what defines the kernel's op, or those of its expression, or its test.
func (f *failure) definition(row *op.Row, suite, test string) string {
	switch {
	case row != nil:
		return catalog.ClauseOfOp(f.dialect, row, f.label)
	case f.expression != nil:
		var all []string
		for _, call := range calls(f.expression) {
			all = append(all, catalog.ClauseOfOp(f.dialect, call.Op, ""))
		}
		return catalog.JoinClauses(all)
	case f.origin != "" || f.Op != "":
		return "what the suite " + suite + " expects"
	}
	return catalog.ClauseOfTest(f.dialect, suite, test)
}

var (
	errorLine = regexp.MustCompile(`(?i)error|assert|undefined|unresolved|cannot (find|select)|unimplemented`)
	// stockLine matches what logs say whatever the fault is.
	stockLine = regexp.MustCompile(`(?i)errors? generated|signal|failed to build|error\(s\) while|internal error!|build_program_failure`)
	position  = regexp.MustCompile(`^\S*:\d+(:\d+)?: |^\S+\(\d+\): `)
	number    = regexp.MustCompile(`\b(0x[0-9a-f]+|[a-z]?\d+)\b`)
	symbol    = regexp.MustCompile(`\w*[\d_]\w*|'[^']*'|"[^"]*"`)
)

// tellingLine returns the first line of a log that names a fault, without its place in the source.
func tellingLine(log string) string {
	for line := range strings.Lines(log) {
		if errorLine.MatchString(line) && !stockLine.MatchString(line) {
			return TrimLog(position.ReplaceAllString(strings.TrimSpace(line), ""))
		}
	}
	return ""
}

// symptom is what the failures of one cause have in common.
type symptom struct {
	origin               string
	dialect              dialect.Dialect
	status               Status
	known, wrong         bool
	stem, traits, clause string
	reason, logLine      string
}

// manner is how a kernel failed, whatever it computes and whichever inputs it fails on.
func (f *failure) manner() symptom {
	return symptom{
		origin: f.origin, dialect: f.dialect, status: f.Shown(), known: f.Known, wrong: f.Mismatches > 0,
		reason: symbol.ReplaceAllString(f.reason, ""),
	}
}

// symptoms returns the ways in which a failure may be like another. One is enough.
func (f *failure) symptoms() []symptom {
	if f.Incomplete() {
		return []symptom{{status: f.Shown(), reason: f.reason}}
	}
	s := f.manner()
	// A compiler that says the very same of two built-ins has one fault.
	shared := s
	shared.logLine = number.ReplaceAllString(f.logLine, "")
	if strings.Contains(f.logLine, "_Z") { // so has a library that lacks functions of one clause and extension
		shared.logLine, shared.clause, shared.traits = symbol.ReplaceAllString(f.logLine, ""), f.clause, fmt.Sprint(f.Requires)
	}
	s.stem, s.traits, s.logLine = f.stem, strings.Join(f.traits, "\n"), symbol.ReplaceAllString(f.logLine, "")
	if f.logLine != "" && f.Status != Fail {
		return []symptom{s, shared}
	}
	if f.Expression != "" { // whose traits come of the ops around the faulty one
		s.traits = ""
	} else if f.traits == nil {
		s.traits = f.outcome()
	}
	if f.dialect == dialect.OpenCL && f.Op != "" { // elsewhere the clause names the type
		s.clause = f.clause
	}
	return []symptom{s}
}

// outcome is the kind of result that all of the examples got, if that is no number.
func (f *failure) outcome() string {
	kind := func(m Mismatch) string {
		if m.Note == NoteUnwritten {
			return m.Note
		}
		return noNumber.FindString(m.Got.Value)
	}
	if len(f.Examples) == 0 || slices.ContainsFunc(f.Examples, func(m Mismatch) bool { return kind(m) != kind(f.Examples[0]) }) {
		return ""
	}
	return kind(f.Examples[0])
}

var widthLabel = regexp.MustCompile(`^v\d+$`)

// rank is lower for a kernel that shows a fault more plainly.
type rank int

const (
	plainScalar rank = iota
	plainVector
	inContext
	inExpression
)

func rankOf(r *Result, label string) rank {
	switch {
	case r.Expression != "":
		return inExpression
	case label == "scalar":
		return plainScalar
	case widthLabel.MatchString(label):
		return plainVector
	}
	return inContext
}

// mostLeaders bounds the kernels of one op that each other one is compared with.
const mostLeaders = 32

// widen lets a kernel follow another of its op whose traits it has too. A kernel in a context sees few
// of the inputs, so its wrong results have more in common than the fault explains. A plain one sees
// them all, and follows only a kernel with which it shares a wrong call.
func widen(failures []*failure) {
	type key struct {
		op        string
		manner    symptom
		unwritten bool
	}
	leaders := map[key][]*failure{}
	for _, f := range slices.SortedStableFunc(slices.Values(failures), func(a, b *failure) int { return len(a.traits) - len(b.traits) }) {
		if f.Op == "" || f.Mismatches == 0 || f.Incomplete() {
			continue
		}
		k := key{f.Op, f.manner(), slices.Contains(f.traits, NeverWritten)}
		i := slices.IndexFunc(leaders[k], func(leader *failure) bool {
			narrower := !slices.ContainsFunc(leader.traits, func(t string) bool { return !slices.Contains(f.traits, t) })
			return narrower && (f.rank == inContext && leader.rank < inContext && f.origin == "" || sharesCall(f, leader))
		})
		if i >= 0 {
			f.follows = leaders[k][i]
		} else if len(leaders[k]) < mostLeaders {
			leaders[k] = append(leaders[k], f)
			slices.SortStableFunc(leaders[k], func(a, b *failure) int { return len(b.traits) - len(a.traits) }) // the closest first
		}
	}
}

func sharesCall(a, b *failure) bool {
	return slices.ContainsFunc(a.Examples, func(m Mismatch) bool {
		return slices.ContainsFunc(b.Examples, func(n Mismatch) bool { return m.Got == n.Got && slices.Equal(m.Args, n.Args) })
	})
}
