package verify

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

// maxConstants is the size of the bank that holds a module's .const variables.
const maxConstants = 64 << 10

func (c *checker) declarations(m *ptx.Module) *Problem {
	c.push()
	var constants int64
	for _, decl := range m.Decls {
		var p *Problem
		switch decl := decl.(type) {
		case *ptx.Var:
			p = c.variable(decl, inModule)
			if decl.Space == ptx.Const && decl.Linkage != ptx.Extern {
				constants += sizeOf(decl)
				if constants > maxConstants {
					p = illegal("%s takes the module past %d KiB of constants", decl.Name, maxConstants>>10).
						at(decl.Line)
				}
			}
		case *ptx.Func:
			p = c.function(decl).at(decl.Line)
		case *ptx.Prototype:
			p = illegal(".callprototype belongs in a function")
		case *ptx.Directive:
			p = c.directive(decl, "file section pragma alias")
		}
		if p != nil {
			return p.at(1)
		}
	}
	for _, f := range m.Funcs() {
		if f.Linkage != ptx.Extern && c.lookup(string(f.Name)).fn.Body == nil && !FromDriver(f) {
			return illegal("%s is declared, and not defined", f.Name).at(f.Line)
		}
	}
	return nil
}

var driverFunction = regexp.MustCompile(`^(vf?printf|malloc|free|__assertfail|__profile|(cnp|cuda)[A-Z].*|__cuda.*)$`)

// FromDriver reports whether a driver, or CUDA's device runtime, may define a function that a module only declares.
func FromDriver(f *ptx.Func) bool { return driverFunction.MatchString(string(f.Name)) }

func (c *checker) function(f *ptx.Func) *Problem {
	if p := c.note(f, f.Line, cmp.Or(c.heading(f), c.redeclaration(f))); p != nil {
		return p
	}
	c.here().names[string(f.Name)] = &symbol{fn: f}
	return c.inside(f, f.Results, f.Params)
}

// prototype stands for the function that a .callprototype describes.
var prototype = new(ptx.Func)

// inside checks a function's results, parameters and body.
func (c *checker) inside(f *ptx.Func, results, params []*ptx.Var) *Problem {
	defer func(outer *ptx.Func) { c.fn = outer }(c.fn)
	c.fn = f
	c.push()
	defer c.pop()
	for i, v := range slices.Concat(results, params) {
		r := asParameter
		if i < len(results) {
			r = asResult
		}
		if p := c.variable(v, r); p != nil {
			return p
		}
	}
	if f.Body == nil {
		return nil
	}
	return c.statements(f.Body)
}

func (c *checker) heading(f *ptx.Func) *Problem {
	allowed, has := "pragma local_maxnreg noreturn abi_preserve abi_preserve_control", map[string]bool{}
	if f.Entry {
		allowed = "pragma local_maxnreg maxnreg maxntid reqntid minnctapersm explicitcluster reqnctapercluster " +
			"maxclusterrank blocksareclusters"
	}
	for _, d := range f.Directives {
		if p := c.directive(d, allowed); p != nil {
			return p
		}
		has[d.Name] = true
	}
	var size int64
	for _, v := range f.Params {
		size += sizeOf(v)
	}
	switch inParam := func(v *ptx.Var) bool { return v.Space == ptx.Param }; {
	case f.Linkage == ptx.Common || f.Linkage == ptx.Extern && f.Body != nil:
		return illegal("%s cannot be .%s", f.Name, f.Linkage)
	case len(f.Results) > 0 && (f.Entry || has["noreturn"]):
		return illegal("%s cannot have a result", f.Name)
	case len(f.Results) > 1 && slices.ContainsFunc(f.Results, inParam):
		return illegal("%s has several results, which must be registers", f.Name)
	case has["maxntid"] && has["reqntid"] || has["reqnctapercluster"] && has["maxclusterrank"]:
		return illegal("the directives of %s conflict", f.Name)
	case f.Entry && (size > 32764 || size > 4352 && (c.level.version < 81 || c.level.sm < 70)):
		return illegal("%s has too many bytes of parameters", f.Name)
	case f.Attribute != "":
		return doubt("the attribute %s", f.Attribute)
	case has["explicitcluster"] || has["reqnctapercluster"] || has["blocksareclusters"]:
		return doubt("clusters")
	}
	return nil
}

// redeclaration compares a function with what its name already stands for.
func (c *checker) redeclaration(f *ptx.Func) *Problem {
	alike := func(a, b *ptx.Var) bool { return a.Space == b.Space && sizeOf(a) == sizeOf(b) }
	same := func(a, b *ptx.Var) bool { return a.Type == b.Type && a.Align == b.Align }
	switch old := c.here().find(string(f.Name)); {
	case old == nil:
	case old.fn == nil || old.fn.Body != nil:
		return illegal("%s is defined twice", f.Name)
	case old.fn.Entry != f.Entry || !slices.EqualFunc(old.fn.Params, f.Params, alike) ||
		!slices.EqualFunc(old.fn.Results, f.Results, alike),
		old.fn.Linkage != f.Linkage && (old.fn.Linkage == "" || old.fn.Linkage == ptx.Extern && f.Linkage != ptx.Weak):
		return illegal("%s differs from its earlier declaration", f.Name)
	case !slices.EqualFunc(old.fn.Params, f.Params, same) || !slices.EqualFunc(old.fn.Results, f.Results, same) ||
		old.fn.Linkage != f.Linkage && f.Linkage != "":
		return doubt("%s, which differs from its earlier declaration", f.Name)
	}
	return nil
}

// directives gives the arguments that each directive takes, and what it needs.
var directives = func() map[string]directiveRule {
	const count, name, text = `(0*[1-9]\d*|0[xXbB]0*[1-9a-fA-F][\da-fA-F]*)U?`, `[\w$%]+`, `"(\\.|[^"])*"`
	rules := map[string]directiveRule{}
	for _, r := range []struct {
		names, args string
		needs       level
	}{
		{"maxntid reqntid", count + `(,` + count + `){0,2}`, level{}},
		{"maxnreg minnctapersm", count, level{}},
		{"local_maxnreg", count, level{version: 88}},
		{"reqnctapercluster", count + `(,` + count + `){0,2}`, level{version: 78, sm: 90}},
		{"maxclusterrank", count, level{version: 78, sm: 90}},
		{"explicitcluster", ``, level{version: 78, sm: 90}},
		{"blocksareclusters", ``, level{version: 90, sm: 90}},
		{"abi_preserve abi_preserve_control", `\w+`, level{version: 90, sm: 80}},
		{"noreturn", ``, level{version: 64, sm: 30}},
		{"pragma", text + `(,` + text + `)*`, level{version: 20}},
		{"alias", name + `,` + name, level{version: 63, sm: 30}},
		{"branchtargets", `.+`, level{version: 60, sm: 30}},
		{"calltargets", name + `(,` + name + `)*`, level{version: 21, sm: 20}},
		{"file", `\w+ ?` + text + `(,\w+){0,2}`, level{}},
		{"loc", `\d\w* \d\w* \d\w*(,.+)?`, level{}},
		{"section", `.*`, level{}},
	} {
		for name := range strings.FieldsSeq(r.names) {
			rules[name] = directiveRule{regexp.MustCompile(`^(` + r.args + `)$`), r.needs}
		}
	}
	return rules
}()

type directiveRule struct {
	args  *regexp.Regexp // with no space beside a comma
	needs level
}

var commas = strings.NewReplacer(" , ", ",", ", ", ",", " ,", ",")

// directive checks one that stands where only those allowed may.
func (c *checker) directive(d *ptx.Directive, allowed string) *Problem {
	if !slices.Contains(strings.Fields(allowed), d.Name) {
		return c.unknown(".%s cannot stand here", d.Name)
	}
	rule, args := directives[d.Name], commas.Replace(strings.Join(strings.Fields(d.Args), " "))
	if d.Name != "section" && !rule.args.MatchString(args) {
		if d.Name == "file" && strings.Contains(args, `" "`) {
			return c.unknown(
				".file cannot take both a directory and a name; give Clang -fno-dwarf-directory-asm beside -g")
		}
		return c.unknown(".%s cannot take %q", d.Name, d.Args)
	}
	names := strings.Split(args, ",")
	for _, name := range names {
		s := c.lookup(name)
		if (d.Name == "alias" || d.Name == "calltargets") && (s == nil || s.fn == nil) ||
			d.Name == "branchtargets" && !strings.Contains(name, "<") && (s == nil || s.role != asLabel) {
			return illegal(".%s cannot name %s", d.Name, name)
		}
	}
	switch number, _, _ := strings.Cut(args, `"`); {
	case d.Name == "alias":
		c.lookup(names[0]).fn = c.lookup(names[1]).fn
	case d.Name == "file" && c.files[number]:
		return illegal("there are two of .file %s", number)
	case d.Name == "file":
		c.files[number] = true
	}
	return c.needs("."+d.Name, rule.needs)
}

// statements checks a block in the innermost scope. Labels may be used before they are defined, and other names not.
func (c *checker) statements(b *ptx.Block) *Problem {
	var last *symbol
	for _, stmt := range b.Stmts {
		switch stmt := stmt.(type) {
		case ptx.Label:
			last = &symbol{role: asLabel}
			if p := c.define(string(stmt), last); p != nil {
				return p
			}
		case ptx.Comment:
		default:
			d, _ := stmt.(*ptx.Directive)
			if _, ok := stmt.(*ptx.Prototype); ok || d != nil && strings.HasSuffix(d.Name, "targets") {
				if last == nil {
					return illegal("%s needs a label", stmt)
				}
				last.marks = stmt
			}
			last = nil
		}
	}
	for _, stmt := range b.Stmts {
		if p := c.statement(stmt); p != nil {
			return p
		}
	}
	return nil
}

func (c *checker) statement(stmt ptx.Stmt) *Problem {
	switch stmt := stmt.(type) {
	case ptx.Label:
		c.lookup(string(stmt)).reached = true
	case *ptx.Prototype:
		return c.inside(prototype, stmt.Results, stmt.Params)
	case *ptx.Var:
		return c.variable(stmt, inBlock)
	case *ptx.Instr:
		return c.note(stmt, stmt.Line, c.instruction(stmt))
	case *ptx.Directive:
		if stmt.Name == "target" {
			c.level.sm = math.MaxInt // so that nothing is refused for want of it
			return c.note(c.fn, c.fn.Line, doubt("a .target inside a function"))
		}
		return c.note(c.fn, c.fn.Line, c.directive(stmt, "loc pragma branchtargets calltargets"))
	case *ptx.Block:
		c.push()
		defer c.pop()
		return c.statements(stmt)
	case *ptx.Func:
		if stmt.Body != nil {
			return illegal("%s is defined inside a function", stmt.Name).at(stmt.Line)
		}
		c.here().names[string(stmt.Name)] = &symbol{fn: stmt}
		return c.note(c.fn, stmt.Line, doubt("a function that is declared inside another"))
	}
	return nil
}
