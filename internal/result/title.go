package result

import (
	"cmp"
	"fmt"
	"strings"
)

// This file puts a cause into words.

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
	builtIns := distinct(failures, func(f *failure) string { return f.builtIn })
	types := distinct(failures, func(f *failure) string { return f.typ })
	text := join(" on ", Abridge(builtIns, mostNames), Abridge(types, mostTypes))
	switch labels := distinct(failures, func(f *failure) string { return f.label }); {
	case len(failures) == 1, len(labels) == 0, failures[0].ID.IsScalar():
	case len(labels) == 1:
		text += ", in " + labels[0]
	case every(failures, func(f *failure) bool { return f.ID.IsVector() }):
		text += ", in vectors"
	}
	return text
}

// complaint says only what is true of every one of the failures.
func complaint(failures []*failure) string {
	first := failures[0]
	shared := func(t Trait) bool { return every(failures, func(f *failure) bool { return f.has(t) }) }
	var parts []string
	switch {
	case shared(unwritten):
		parts = append(parts, "results are never written")
	case first.Mismatches > 0:
		parts = append(parts, "wrong results")
	}
	for _, t := range first.claimed() {
		t.Before = ""
		if t != unwritten && shared(t) {
			parts = append(parts, t.String())
		}
	}
	switch {
	case first.detail() == "":
	case every(failures, func(f *failure) bool { return f.detail() == first.detail() }):
		parts = append(parts, first.detail())
	default:
		parts = append(parts, "in the first, "+first.detail())
	}
	if every(failures, func(f *failure) bool { return f.Alone == Pass }) {
		parts = append(parts, "passes when built alone")
	}
	return cmp.Or(strings.Join(parts, ", "), string(first.Shown()))
}

// call writes the first wrong call, or else the telling line of the log.
func (f *failure) call() string {
	if len(f.Examples) == 0 {
		return f.logLine
	}
	m := f.Examples[0]
	text, operands := f.Function(), joinValues(m.Args)
	if f.Expression != "" {
		text = f.Expression + " of (" + operands + ")"
	} else if operands != "" {
		text += "(" + operands + ")"
	}
	if m.Numbered { // which says nothing without the kernel
		m.Where = m.Part
	}
	got, off := m.Got.String(), ""
	if m.Unwritten {
		got = "no store"
	}
	if m.Error != 0 {
		off = fmt.Sprintf(", %.4g ulp off", m.Error)
	}
	return fmt.Sprintf("%s: got %s, want %s%s", join(", ", text, m.Where), got, m.Want, off)
}
