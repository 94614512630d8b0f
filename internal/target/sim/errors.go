package sim

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/target/sim/verify"
)

// Refusal is PTX that is illegal.
type Refusal struct{ message string }

func (r *Refusal) Error() string { return r.message }

// Lack is PTX that may well be legal, and that the interpreter cannot run: it lacks a feature, or has reached a limit of its own.
type Lack struct{ message string }

func (l *Lack) Error() string { return l.message }

// Fault is a kernel's illegal act.
type Fault struct {
	Message string
	// Overrun marks an access just outside a buffer or a variable.
	Overrun bool
}

func (f *Fault) Error() string { return f.Message }

func (m *Module) lack(line int, format string, args ...any) error {
	return &Lack{fmt.Sprintf("%s:%d: the interpreter lacks %s", m.name, line, fmt.Sprintf(format, args...))}
}

func (m *Module) errorOf(p *verify.Problem) error {
	switch {
	case p == nil:
		return nil
	case p.Doubt:
		return m.lack(p.Line, "%s", p.Message)
	}
	return &Refusal{fmt.Sprintf("%s:%d: %s", m.name, p.Line, p.Message)}
}

// stop is the panic that abandons decoding.
type stop struct{ error }

func stopOn(err error) {
	if err != nil {
		panic(stop{err})
	}
}

// catch turns the panic of stopOn into an error.
func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case stop:
		*err = p.error
	default:
		panic(p)
	}
}
