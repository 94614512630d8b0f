package combined

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
)

// A formula is an expression for any type, in Go's syntax and with Go's precedence. Each operator, and each
// function, is the catalog's op of that name on its operands' type. A type's name converts, and
// sel(c, x, y) is C's c ? x : y. The operands a, b and c have the type T, and w has the type W.
//
//	T        the type
//	S, U     the signed and the unsigned integer as wide as T
//	W, H     the types that are twice and half as wide, or T if there is none
//	BITS     T's width, and HALF half of that
//	MIN, MAX the limits of the integer T
//	N        the number in a kernel's label
type formula string

var (
	placeholder = regexp.MustCompile(`[A-Z]+`)
	operandName = regexp.MustCompile(`\b[abcw]\b`)
	operators   = map[token.Token]string{
		token.ADD: "add", token.SUB: "sub", token.MUL: "mul", token.QUO: "div", token.REM: "rem",
		token.AND: "and", token.OR: "or", token.XOR: "xor", token.SHL: "shl", token.SHR: "shr",
		token.EQL: "eq", token.NEQ: "ne", token.LSS: "lt", token.LEQ: "le", token.GTR: "gt", token.GEQ: "ge",
	}
)

// resized returns the type of t's kind that has some width, or t if there is none.
func resized(t num.Type, bits int) num.Type {
	for _, other := range num.Types {
		if other.Bits() == bits && other.IsFloat() == t.IsFloat() && other.Signed() == t.Signed() {
			return other
		}
	}
	return t
}

// on returns the formula's expression on a type. A formula is part of the program, so a mistake in one is a panic.
func (f formula) on(t num.Type, n int) *op.Expr {
	wide := resized(t, 2*t.Bits())
	words := map[string]any{
		"T": t, "S": num.IntegerOf(t.Bits(), true), "U": t.Unsigned(), "W": wide, "H": resized(t, t.Bits()/2),
		"BITS": t.Bits(), "HALF": t.Bits() / 2, "N": fmt.Sprintf("(%d)", n),
	}
	if !t.IsFloat() {
		words["MIN"], words["MAX"] = "("+t.Decimal(t.Min())+")", t.Decimal(t.Max())
	}
	text := placeholder.ReplaceAllStringFunc(string(f), func(word string) string { return fmt.Sprint(words[word]) })
	tree, err := parser.ParseExpr(text)
	if err != nil {
		panic(fmt.Sprintf("%s: %v", f, err))
	}
	loads := operands{}
	for _, name := range operandName.FindAllString(text, -1) {
		loads[name] = nil
	}
	for i, name := range slices.Sorted(maps.Keys(loads)) {
		loads[name] = op.Load(t, i)
		if name == "w" {
			loads[name] = op.Load(wide, i)
		}
	}
	return loads.expr(tree)
}

// operands holds a formula's operands by name.
type operands map[string]*op.Expr

// expr translates a part of a formula. It returns nil for a constant, whose type is not yet known.
func (o operands) expr(node ast.Expr) *op.Expr {
	if !operandName.MatchString(types.ExprString(node)) {
		return nil
	}
	switch node := node.(type) {
	case *ast.Ident:
		return o[node.Name]
	case *ast.ParenExpr:
		return o.expr(node.X)
	case *ast.BinaryExpr:
		return o.call(operators[node.Op], node.X, node.Y)
	case *ast.UnaryExpr:
		if node.Op == token.XOR {
			return o.call("not", node.X)
		}
		if o.expr(node.X).Type.IsFloat() {
			return o.call("neg", node.X)
		}
		return o.call("sub", ast.NewIdent("0"), node.X)
	}
	call := node.(*ast.CallExpr)
	name := types.ExprString(call.Fun)
	var t num.Type
	switch {
	case name == "sel":
		return o.call("select", call.Args[2], call.Args[1], call.Args[0])
	case t.UnmarshalText([]byte(name)) == nil:
		return converted(o.expr(call.Args[0]), t)
	}
	return o.call(name, call.Args...)
}

func converted(e *op.Expr, t num.Type) *op.Expr {
	if e.Type == t {
		return e
	}
	return find("convert_"+t.String(), e.Type).Of(e)
}

// call finds an op by the type of the first operand that is no constant.
func (o operands) call(name string, nodes ...ast.Expr) *op.Expr {
	var args []*op.Expr
	for _, node := range nodes {
		args = append(args, o.expr(node))
	}
	row := find(name, args[slices.IndexFunc(args, func(e *op.Expr) bool { return e != nil })].Type)
	for j, t := range row.Args {
		switch {
		case args[j] == nil:
			args[j] = literal(t, types.ExprString(nodes[j]))
		case name == "select" && j == 2: // a comparison gives an int
			args[j] = converted(args[j], t)
		}
	}
	return row.Of(args...)
}

// find takes float arithmetic to be that which rounds to nearest.
func find(name string, t num.Type) *op.Row {
	if row, ok := catalog.Find(name + "_rte_" + t.String()); ok && !strings.HasPrefix(name, "convert_") {
		return row
	}
	if row, ok := catalog.Find(name + "_" + t.String()); ok {
		return row
	}
	panic(fmt.Sprintf("there is no op %s on %s", name, t))
}

func literal(t num.Type, text string) *op.Expr {
	if bits, err := softfloat.Parse(t, text); err == nil && t.IsFloat() { // which knows -0.0 and inf
		return op.Literal(t, bits)
	}
	value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, text)
	if err != nil {
		panic(err)
	}
	if t.IsFloat() {
		double, _ := constant.Float64Val(value.Value) // it may be rounded
		return op.Literal(t, softfloat.FromReal(t, num.RTE, num.Real{Hi: double}))
	}
	masked := constant.BinaryOp(value.Value, token.AND, constant.MakeUint64(t.Mask()))
	bits, _ := constant.Uint64Val(masked) // the mask makes it fit
	return op.Literal(t, bits)
}
