package result

import (
	"cmp"
	"fmt"
	"regexp"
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
}

// String is the cause in one line that is safe for a terminal.
func (c Cause) String() string {
	line := strings.ToUpper(string(c.Status)) + " " + c.Title
	if c.Call != "" {
		line += ". " + c.Call
	}
	kernels := string(c.Example)
	if len(c.IDs) > 1 {
		kernels += fmt.Sprintf(" and %d more", len(c.IDs)-1)
	}
	return usertext.Line(line + " [" + strings.TrimPrefix(c.Clause+"; ", "; ") + kernels + "]")
}

// Causes groups every result that is neither a pass nor a skip, across types, widths and contexts.
// Faults come first, in the order of their titles, and then what was not checked.
func Causes(run Run, results []Result) []Cause {
	var failures []*failure
	for i, r := range results {
		if !r.Status.OK() {
			failures = append(failures, newFailure(run, &results[i]))
		}
	}
	slices.SortFunc(failures, func(a, b *failure) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), len(a.label)-len(b.label), cmp.Compare(a.ID, b.ID))
	})
	widen(failures)
	traceExpressions(failures)
	causes := []Cause{}
	for _, members := range gather(failures) {
		causes = append(causes, newCause(members))
	}
	order := func(c Cause) int {
		return slices.Index([]Status{NotChecked, Missing}, c.Status)
	}
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(order(a)-order(b), cmp.Compare(a.Title, b.Title), cmp.Compare(a.Example, b.Example))
	})
	return causes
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

// gather puts together the failures that share a symptom, and then those that follow them. It keeps their order.
func gather(failures []*failure) (groups [][]*failure) {
	index, of := map[symptom]int{}, map[*failure]int{}
	for _, f := range failures {
		if f.follows != nil {
			continue
		}
		at, symptoms := len(groups), f.symptoms()
		for _, s := range symptoms {
			if i, ok := index[s]; ok {
				at = i
			}
		}
		if at == len(groups) {
			groups = append(groups, nil)
		}
		groups[at], of[f] = append(groups[at], f), at
		for _, s := range symptoms {
			index[s] = at
		}
	}
	for _, f := range failures {
		leader := f
		for leader.follows != nil {
			leader = leader.follows
		}
		if leader != f {
			groups[of[leader]] = append(groups[of[leader]], f)
		}
	}
	return groups
}

func newCause(members []*failure) Cause {
	first := members[0]
	c := Cause{Example: first.ID, Call: first.call(), Known: first.Known, Status: first.Shown()}
	var own []*failure
	var clauses []string
	for _, f := range members {
		if c.IDs = append(c.IDs, f.ID); f.follows == nil || f.Expression == "" {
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

// A line has room for this many of each.
const mostClauses, mostNames, mostTypes = 3, 3, 8

// distinct lists the texts that failures have, each once, in the order in which they come.
func distinct(failures []*failure, of func(*failure) string) (all []string) {
	seen := map[string]bool{"": true}
	for _, f := range failures {
		if text := of(f); !seen[text] {
			all, seen[text] = append(all, text), true
		}
	}
	return all
}

// subject names the built-ins, their types, and what the labels of several kernels share.
func subject(failures []*failure) string {
	text := Abridge(distinct(failures, func(f *failure) string { return f.builtIn }), mostNames)
	if types := distinct(failures, func(f *failure) string { return f.typ }); types != nil {
		text += " on " + Abridge(types, mostTypes)
	}
	switch labels := distinct(failures, func(f *failure) string { return f.label }); {
	case len(failures) == 1, len(labels) == 0, labels[0] == "scalar":
	case len(labels) == 1:
		text += ", in " + labels[0]
	case !slices.ContainsFunc(labels, func(label string) bool { return !widthLabel.MatchString(label) }):
		text += ", in vectors"
	}
	return text
}

// complaint says only what is true of every one of the failures.
func complaint(failures []*failure) string {
	first := failures[0]
	every := func(holds func(*failure) bool) bool {
		return !slices.ContainsFunc(failures, func(f *failure) bool { return !holds(f) })
	}
	var parts []string
	switch {
	case every(func(f *failure) bool { return slices.Contains(f.diagnosis, NeverWritten) }):
		parts = append(parts, "results are never written")
	case first.Mismatches > 0:
		parts = append(parts, "wrong results")
	}
	for _, line := range first.diagnosis {
		if line != NeverWritten && every(func(f *failure) bool { return slices.Contains(f.diagnosis, line) }) {
			parts = append(parts, line)
		}
	}
	switch {
	case first.reason == "":
	case every(func(f *failure) bool { return f.reason == first.reason }):
		parts = append(parts, first.reason)
	default:
		parts = append(parts, "in the first, "+first.reason)
	}
	if every(func(f *failure) bool { return f.Alone == Pass }) {
		parts = append(parts, "passes when built alone")
	}
	return cmp.Or(strings.Join(parts, ", "), string(first.Shown()))
}

var ulpOff = regexp.MustCompile(`^\S+ ulp off`)

// call writes the first wrong call, or else the telling line of the log.
func (f *failure) call() string {
	if len(f.Examples) == 0 {
		return f.logLine
	}
	m := f.Examples[0]
	args := make([]string, len(m.Args))
	for i, arg := range m.Args {
		args[i] = cmp.Or(arg.Value, arg.Bits)
	}
	text, operands := f.Function(), strings.Join(args, ", ")
	if f.Expression != "" {
		text = f.Expression + " of (" + operands + ")"
	} else if operands != "" {
		text += "(" + operands + ")"
	}
	// The number of a lane or of a variant says nothing without the kernel.
	if where := strings.Trim(numbered.ReplaceAllString(m.Where, ""), ", "); where != "" {
		text += ", " + where
	}
	got := "got " + m.Got.String()
	if m.Note == NoteUnwritten {
		got = "got no store"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s: %s, want %s, %s", text, got, m.Want, ulpOff.FindString(m.Note)), ", ")
}

var numbered = regexp.MustCompile(`(lane|variant) \d+$`)
