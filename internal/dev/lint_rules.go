//go:build ruleguard

// Package gorules holds the project's own rules for gocritic, which golangci-lint runs.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

// hiddenStatement finds a statement in the head of an if or a switch whose effect outlasts it.
func hiddenStatement(m dsl.Matcher) {
	m.Match(
		`if $s; $_ { $*_ }`, `if $s; $_ { $*_ } else { $*_ }`,
		`if $s; $_ { $*_ } else if $*_ { $*_ }`, `if $s; $_ { $*_ } else if $*_ { $*_ } else { $*_ }`,
		`switch $s; { $*_ }`, `switch $s; $_ { $*_ }`,
	).
		Where(!m["s"].Text.Matches(`^([\w\s,]+:=|err = )`)).
		Report("put this statement on a line of its own")
}
