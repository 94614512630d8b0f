package joined

import "github.com/bitexact/bitexact/internal/target"

type approximator struct {
	*program
	inner target.Approximator
}

func (a approximator) Approximates(name string) bool { return a.inner.Approximates(a.Symbol(name)) }

func (a approximator) Inexact(name string) []string {
	if reporter, ok := a.inner.(target.InexactReporter); ok {
		return reporter.Inexact(a.Symbol(name))
	}
	return nil
}
