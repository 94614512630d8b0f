package result

import (
	"cmp"
	"fmt"

	"github.com/bitexact/bitexact/internal/usertext"
)

// ReasonKind is how a reason begins, where that is with something that the result's other fields say too.
type ReasonKind string

// The kinds of reason.
const (
	ReasonCount      ReasonKind = "count"       // how many results are wrong
	ReasonNotChecked ReasonKind = "not-checked" // that the kernel was not checked
)

// detail is what only the reason says.
func (r Result) detail() string {
	if r.ReasonKind == "" {
		return r.Reason
	}
	return r.Detail
}

// MarkWrong fails a kernel for its Mismatches, in words such as "inputs wrong", and for any further faults.
func (r *Result) MarkWrong(words string, further ...string) {
	r.Status, r.ReasonKind, r.Detail = Fail, ReasonCount, join("; ", further...)
	r.Reason = join("; ", fmt.Sprintf("%d of %d %s", r.Mismatches, r.Inputs, words), r.Detail)
}

// MarkNotChecked says why bitexact can give a kernel no verdict.
func (r *Result) MarkNotChecked(why string) {
	r.Status, r.Blame, r.ReasonKind, r.Detail = Error, BlameTool, ReasonNotChecked, why
	r.Reason = join(": ", string(NotChecked), why)
}

// MarkFlaky notes that a kernel which did not pass has passed when it was run again.
func (r *Result) MarkFlaky() {
	const again = "then passed when run again"
	status := fmt.Sprintf(" (%s), ", r.Status)
	r.Status, r.Reason = Flaky, r.Reason+status+again
	if r.Detail != "" {
		r.Detail += status
	}
	if r.ReasonKind != "" {
		r.Detail += again
	}
}

// Headline says in a line what went wrong with a kernel.
func Headline(r Result) string {
	if r.Shown() == NotChecked {
		return join(": ", string(NotChecked), r.detail())
	}
	if r.Mismatches == 0 || r.ReasonKind == ReasonCount {
		return cmp.Or(r.Reason, string(r.Status))
	}
	count := fmt.Sprintf("%d of %s", r.Mismatches, usertext.Plural(r.Inputs, "input"))
	if r.Mismatches > r.Inputs {
		count = usertext.Plural(r.Mismatches, "result")
	}
	if r.Status == Advised {
		return "on " + count + ": " + r.Reason
	}
	return join("; ", count+" wrong", r.Reason)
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
