package result

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/usertext"
)

// Finding is a set of kernels that fail alike, most likely through one fault.
type Finding struct {
	// Result speaks for them all. It is the scalar kernel or else the first, unless another is much worse.
	Result
	// Kernels lists them all, that one included.
	Kernels []ID
}

// likeness is what the kernels of a finding have in common.
type likeness struct {
	suite, subject string
	status, alone  Status
	known          bool
	symptom        string
}

// Findings groups the results that are neither a pass nor a skip, in the order of
// their ids. Kernels of one op (or one test, if it has no op) belong together when
// they have the same status and the same diagnosis or, for want of one, the same
// first wrong result or reason. So do the kernels of a suite that are unchecked
// for one reason, or that failed to build with the very same log.
func Findings(results []Result) []Finding {
	return group(slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Status.OK() }), likenesses)
}

// group sorts results, and makes a finding of those that share a likeness.
func group(results []Result, likenesses func(Result) []likeness) []Finding {
	Sort(results)
	var findings []Finding
	index := map[likeness]int{}
	for _, r := range results {
		keys := likenesses(r)
		at := len(findings)
		for _, key := range keys {
			if i, ok := index[key]; ok {
				at = i
			}
		}
		if at == len(findings) {
			findings = append(findings, Finding{Result: r})
		}
		if speaksBetter(r, findings[at].Result) {
			findings[at].Result = r
		}
		findings[at].Kernels = append(findings[at].Kernels, r.ID)
		for _, key := range keys {
			index[key] = at
		}
	}
	return findings
}

// speaksBetter reports whether a kernel shows a finding better than another: it is the
// scalar one of the test, unless one of the two has a much worse example.
func speaksBetter(r, other Result) bool {
	const muchWorse = 16
	worst := func(r Result) float64 {
		if len(r.Examples) == 0 {
			return 0
		}
		return max(r.Examples[0].ULP, 1)
	}
	_, _, label := r.ID.Parts()
	scalar := label == "scalar" && r.ID.Test() == other.ID.Test()
	return worst(r)/muchWorse > worst(other) || scalar && worst(other)/muchWorse <= worst(r)
}

// likenesses returns the ways in which r may be like another result. One is enough.
func likenesses(r Result) []likeness {
	alike := func(subject string, symptom ...any) likeness {
		return likeness{r.ID.Suite(), subject, r.Shown(), r.Alone, r.Known, fmt.Sprintf("%q", symptom)}
	}
	subject := r.Function()
	switch {
	case r.Incomplete():
		return []likeness{alike("", r.Reason)}
	case r.Status == Error && r.Log != "":
		return []likeness{alike(subject, r.Reason), alike("", r.Reason, r.Log)}
	case len(r.Examples) == 0:
		return []likeness{alike(subject, r.Reason)}
	case len(r.Diagnosis) > 0:
		return []likeness{alike(subject, r.Diagnosis)}
	}
	first := r.Examples[0]
	return []likeness{alike(subject, first.Args, first.Got, first.Want)}
}

// Title names the finding's kernels: by their test if they share one, else by their suite.
func (f Finding) Title() string {
	if len(f.Kernels) == 1 {
		return string(f.ID)
	}
	if f.oneTest() {
		return f.ID.Test()
	}
	return f.ID.Suite()
}

func (f Finding) oneTest() bool {
	return !slices.ContainsFunc(f.Kernels, func(id ID) bool { return id.Test() != f.ID.Test() })
}

// Members lists the first few kernels, without the part of their ids that Title has.
// It is empty for a finding of one kernel.
func (f Finding) Members() string {
	if len(f.Kernels) == 1 {
		return ""
	}
	prefix := f.Title() + "/"
	var names []string
	for _, id := range f.Kernels {
		names = append(names, strings.TrimPrefix(string(id), prefix))
	}
	return usertext.Plural(len(f.Kernels), "kernel") + ": " + Abridge(names, 8)
}

// Headline says in a line what went wrong with a kernel.
func Headline(r Result) string {
	if r.Shown() == NotChecked && !strings.Contains(r.Reason, string(NotChecked)) {
		return strings.TrimSuffix("not checked: "+r.Reason, ": ")
	}
	if r.Mismatches == 0 || r.reasonIsCount() {
		return cmp.Or(r.Reason, string(r.Status))
	}
	count := fmt.Sprintf("%d of %s", r.Mismatches, usertext.Plural(r.Inputs, "input"))
	if r.Mismatches > r.Inputs {
		count = usertext.Plural(r.Mismatches, "result")
	}
	switch {
	case r.Status == Advised:
		return "on " + count + ": " + r.Reason
	case r.Reason == "":
		return count + " wrong"
	}
	return count + " wrong; " + r.Reason
}

// reasonIsCount reports whether the reason starts with the number of mismatches.
func (r Result) reasonIsCount() bool {
	return strings.HasPrefix(r.Reason, fmt.Sprint(r.Mismatches, " "))
}

// Alone says what became of a kernel when it was built as its own entry point, if it was.
func Alone(r Result) string {
	switch r.Alone {
	case "":
		return ""
	case Pass:
		return "passes when built alone: the fault needs the entry point that it shares with other kernels"
	case r.Status:
		return "fails when built alone too"
	}
	return "when built alone: " + string(r.Alone)
}

// TrimLog keeps the start of a long log, which is where a compiler or a dying driver names the cause.
func TrimLog(log string) string {
	const mostLines, mostRunes = 12, 240
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(log, "\r\n", "\n")), "\n")
	more := len(lines) - mostLines
	lines = lines[:min(mostLines, len(lines))]
	for i, line := range lines {
		if runes := []rune(line); len(runes) > mostRunes {
			lines[i] = string(runes[:mostRunes]) + "..."
		}
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("... (%s in report.json)", usertext.Plural(more, "more line")))
	}
	return strings.Join(lines, "\n")
}
