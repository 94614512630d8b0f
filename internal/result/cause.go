package result

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/usertext"
)

// Cause is results that did not pass, and that a vendor would file as one ticket.
type Cause struct {
	// Title names the built-in and its types, and says what is wrong with all of the kernels.
	Title string `json:"title"`
	// Clause is where the specification says what is right. It is empty if the kernels were not checked.
	Clause string `json:"clause"`
	IDs    []ID   `json:"ids"`
	// Example is the kernel that shows the cause most plainly, and Call is one of its wrong
	// calls with what it got and what was wanted, or else the telling line of its log.
	Example ID     `json:"example"`
	Call    string `json:"call,omitempty"`
	// Known means that the run's baseline expects every one of the results.
	Known bool `json:"known,omitempty"`
	// Status is that of the results, as it is shown.
	Status Status `json:"-"`

	results []Result
}

// String is the cause in one line that is safe for a terminal.
func (c Cause) String() string {
	line := join(". ", strings.ToUpper(string(c.Status))+" "+c.Title, c.Call)
	kernels := string(c.Example)
	if len(c.IDs) > 1 {
		kernels += fmt.Sprintf(" and %d more", len(c.IDs)-1)
	}
	return usertext.Line(line + " [" + join("; ", c.Clause, kernels) + "]")
}

// Causes groups every result that is neither a pass nor a skip, across types, widths and contexts.
// Faults come first, in the order of their titles, and then what was not checked.
func Causes(run Run, results []Result) []Cause {
	failed := Where(results, func(r Result) bool { return !r.Status.OK() })
	failures := Map(failed, func(r Result) *failure { return newFailure(run, &r) })
	slices.SortFunc(failures, func(a, b *failure) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), len(a.label)-len(b.label), cmp.Compare(a.ID, b.ID))
	})
	traceContexts(failures)
	traceExpressions(failures)
	followers := Where(failures, func(f *failure) bool { return f.follows != nil })
	leaders := Where(failures, func(f *failure) bool { return f.follows == nil })
	groups := group(append(leaders, followers...), (*failure).causeKeys)
	causes := append([]Cause{}, Map(groups, newCause)...) // never nil
	order := func(c Cause) int {
		return slices.Index([]Status{NotChecked, Missing}, c.Status)
	}
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(order(a)-order(b), cmp.Compare(a.Title, b.Title), cmp.Compare(a.Example, b.Example))
	})
	return causes
}

// Findings splits a cause into its findings. That of its example comes first.
func (c Cause) Findings() []Finding {
	all := Findings(c.results)
	return toFront(all, slices.IndexFunc(all, func(f Finding) bool { return slices.Contains(f.Kernels, c.Example) }))
}

// CauseOf finds the cause of each result that has one.
func CauseOf(causes []Cause) map[ID]*Cause {
	of := map[ID]*Cause{}
	for i, c := range causes {
		for _, id := range c.IDs {
			of[id] = &causes[i]
		}
	}
	return of
}

// causeKeys returns the ways in which a failure may be like the others of a cause.
func (f *failure) causeKeys() []key {
	if f.follows != nil {
		return f.follows.causeKeys()[:1]
	}
	own, k := key{kernel: f.ID}, f.failureMode()
	if f.Incomplete() {
		return []key{own, {status: f.Shown(), reason: f.detail()}}
	}
	k.function, k.evidence, k.log = f.stem, fmt.Sprintf("%#v", f.telling), symbol.ReplaceAllString(f.logLine, "")
	if f.logLine != "" && f.Status != Fail {
		return []key{own, k, f.logKey()}
	}
	if f.Expression != "" { // whose traits come of the ops around the faulty one
		k.evidence = ""
	} else if f.telling == nil {
		k.evidence = f.outcome()
	}
	if f.inSection {
		k.clause = f.clause
	}
	return []key{own, k}
}

// logKey is what the failures of several built-ins share where a compiler says the very same of them,
// or where a library lacks functions of one clause and extension.
func (f *failure) logKey() key {
	k := f.failureMode()
	k.log = number.ReplaceAllString(f.logLine, "")
	if strings.Contains(f.logLine, "_Z") {
		k.log, k.clause, k.evidence = symbol.ReplaceAllString(f.logLine, ""), f.clause, fmt.Sprint(f.Requires)
	}
	return k
}

func newCause(members []*failure) Cause {
	first := members[0]
	c := Cause{Example: first.ID, Call: first.call(), Known: first.Known, Status: first.Shown()}
	var own []*failure
	var clauses []string
	for _, f := range members {
		c.IDs, c.results = append(c.IDs, f.ID), append(c.results, *f.Result)
		if f.follows == nil || f.Expression == "" {
			own = append(own, f)
		}
		if f.follows == nil && len(clauses) < mostClauses && !slices.Contains(clauses, f.clause) {
			clauses = append(clauses, f.clause)
		}
	}
	slices.Sort(c.IDs)
	c.Title, c.Clause = subject(own)+": "+complaint(own), catalog.JoinClauses(clauses)
	if n := len(members) - len(own); n > 0 {
		c.Title += "; also through " + usertext.Plural(n, "expression")
	}
	return c
}
