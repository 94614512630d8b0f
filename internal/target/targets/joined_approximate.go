package targets

import "github.com/bitexact/bitexact/internal/target"

type approximator struct {
	*program
	inner target.Approximator
}

func (a approximator) Approximations(name string) []target.Approximation {
	return a.inner.Approximations(a.Symbol(name))
}
