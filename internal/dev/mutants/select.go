package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
)

// test selects mutants.
type test func(mutant) bool

// of selects the mutants of some functions. It panics if the catalog lacks one, so call it as the program starts.
func of(functions ...string) test {
	for _, function := range functions {
		if !slices.ContainsFunc(catalog.All(), func(r *op.Row) bool { return r.Key.Function == function }) {
			panic("there is no function " + function)
		}
	}
	return func(m mutant) bool { return slices.Contains(functions, m.row.Key.Function) }
}

// on narrows a test to the ops on some types.
func (t test) on(types ...num.Type) test {
	return func(m mutant) bool { return t(m) && slices.Contains(types, m.row.Key.Type) }
}

// matching narrows a test as the function of that name selects.
func (t test) matching(patterns ...string) test {
	matches := matching(patterns...)
	return func(m mutant) bool { return t(m) && matches(m) }
}

func anyOf(tests ...test) test {
	return func(m mutant) bool { return slices.ContainsFunc(tests, func(t test) bool { return t(m) }) }
}

var registers = regexp.MustCompile(`\s*%\w+|[,;]`)

// matching selects the mutants whose change, written without its registers, matches a pattern.
func matching(patterns ...string) test {
	pattern := regexp.MustCompile(strings.Join(patterns, "|"))
	return func(m mutant) bool {
		change := registers.ReplaceAllString(fmt.Sprintf("%s: %v => %v", m.kind, m.before, m.after), "")
		return pattern.MatchString(strings.Join(strings.Fields(change), " "))
	}
}
