package entry

import (
	"strings"

	"github.com/bitexact/bitexact/internal/target/source"
	"github.com/bitexact/bitexact/ptx"
)

// Definition is a function of a PTX module that has code.
type Definition struct {
	*ptx.Func
	// Aliasee is set in an alias, which has that function's parameters and body.
	Aliasee ptx.Symbol
}

// Definitions lists a module's entry points and functions that have a body, and then their aliases.
func Definitions(module *ptx.Module) (all []Definition) {
	byName := map[string]*ptx.Func{}
	for _, f := range module.Funcs() {
		if f.Body != nil {
			all = append(all, Definition{Func: f})
		}
		if known := byName[string(f.Name)]; known == nil || known.Body == nil {
			byName[string(f.Name)] = f
		}
	}
	for _, decl := range module.Decls {
		d, ok := decl.(*ptx.Directive)
		if !ok || d.Name != "alias" {
			continue
		}
		name, other, _ := strings.Cut(d.Args, ",")
		declared, aliasee := byName[strings.TrimSpace(name)], byName[strings.TrimSpace(other)]
		if declared != nil && aliasee != nil {
			alias := *aliasee
			alias.Name, alias.Linkage = declared.Name, declared.Linkage
			all = append(all, Definition{&alias, aliasee.Name})
		}
	}
	return all
}

// ExportsOfPTX lists the symbols of the functions that other modules can call.
func ExportsOfPTX(module *ptx.Module) (symbols []string) {
	for _, d := range Definitions(module) {
		if !d.Entry && d.Linkage != "" {
			symbols = append(symbols, string(d.Name))
		}
	}
	return symbols
}

// ExportsOfIR is ExportsOfPTX for LLVM IR.
func ExportsOfIR(text string) (symbols []string) {
	for _, e := range source.ReadIR(text) {
		keyword, ofFunction := e.Alias()
		if (e.Defines() && !e.IsKernel() || keyword == "alias" && ofFunction) && !e.IsPrivate() {
			symbols = append(symbols, source.IRSymbol(e.Name))
		}
	}
	return symbols
}
