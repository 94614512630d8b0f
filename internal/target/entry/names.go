package entry

import (
	"cmp"
	"context"

	"github.com/ianlancetaylor/demangle"

	"github.com/bitexact/bitexact/internal/target"
)

// Demangled is a program of C++ whose entry points go by their names in the source, as well as by their symbols.
type Demangled struct {
	target.Program
	names   []string
	symbols map[string]string
}

// Demangle gives each entry point the shortest name that is its alone: f, then
// space::f<int>, then that with the types of its parameters, and last its symbol.
func Demangle(p target.Program) *Demangled {
	d := &Demangled{Program: p, symbols: map[string]string{}}
	symbols, owners := p.Entries(), map[string]int{}
	forms := make([][]string, len(symbols))
	for i, symbol := range symbols {
		forms[i] = spellings(symbol)
		for j, form := range forms[i] {
			if j == 0 || form != forms[i][j-1] {
				owners[form]++
			}
		}
	}
	for i, symbol := range symbols {
		name := ""
		for _, form := range forms[i] {
			if owners[form] == 1 {
				name, d.symbols[form] = cmp.Or(name, form), symbol
			}
		}
		d.names = append(d.names, cmp.Or(name, symbol))
	}
	return d
}

// spellings lists a symbol's names, the shortest first.
func spellings(symbol string) []string {
	tree, err := demangle.ToAST(symbol, demangle.NoParams)
	if err != nil {
		return []string{symbol}
	}
	return []string{demangle.ASTToString(Unqualified(tree)), demangle.ASTToString(tree), demangle.Filter(symbol)}
}

// Unqualified returns a name without its namespace and its template arguments.
func Unqualified(name demangle.AST) demangle.AST {
	switch name := name.(type) {
	case *demangle.Template:
		return Unqualified(name.Name)
	case *demangle.Qualified:
		return Unqualified(name.Name)
	}
	return name
}

// Entries lists the entry points by name.
func (d *Demangled) Entries() []string { return d.names }

// Symbol returns the symbol of an entry point, given that or its name.
func (d *Demangled) Symbol(name string) string { return cmp.Or(d.symbols[name], name) }

// Describe describes an entry point, given its name or its symbol.
func (d *Demangled) Describe(name string) target.Description {
	e := d.Program.Describe(d.Symbol(name))
	e.Symbol = d.Symbol(name)
	return e
}

// Launch queues a kernel.
func (d *Demangled) Launch(ctx context.Context, l target.Launch) error {
	l.Entry = d.Symbol(l.Entry)
	return d.Program.Launch(ctx, l)
}
