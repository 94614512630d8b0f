package gen

import (
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

const toy dialect.Dialect = "toy"

// addToy is all that a new dialect takes: its facts, and its printer.
func addToy(t *testing.T) {
	table := dialect.Table
	t.Cleanup(func() {
		dialect.Table = table
		delete(printers, toy)
	})
	dialect.Table = append(slices.Clone(table), &dialect.Facts{
		Name: toy, Title: "Toy", Suffix: ".toy", C: true, Specification: "Toy Manual", FunctionsIn: "Toy Library",
		Types: func(t num.Type) dialect.Type { return dialect.Type{Name: "toy_" + t.String()} },
	})
	words := cudaWords(toy, "")
	words.kernel = "play "
	printers[toy] = printer{print: words.print}
}

// inToy returns a copy of an op that has a form in the toy dialect.
func inToy(name string, form op.Form) *op.Row {
	row := builtIn(name).Clone()
	row.Set(form, toy)
	return row
}

func builtIn(name string) *op.Row {
	row, _ := catalog.Find(name)
	return row
}

func TestANewDialectHasKernelsOfItsOwnFormsAlone(t *testing.T) {
	addToy(t)
	if d, _ := dialect.OfFile("k.TOY"); d != toy {
		t.Errorf("its file is taken for %q", d)
	}
	row := inToy("popc_uint", op.Call("ones", 1))
	text := string(Source(toy, Kernel{Entry: "k", Shape: row.Shape(1)}))
	for _, want := range []string{"play void k(", "toy_uint", "ones(a"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
	if clause := catalog.ClauseOfOp(toy, row, "scalar"); clause != "Toy Library, ones" {
		t.Errorf("its op cites %q", clause)
	}
	if clause := catalog.ClauseOfTest(toy, "warp", "shfl"); clause != "Toy Manual" {
		t.Errorf("its test cites %q", clause)
	}
	if text := Source(toy, Kernel{Entry: "k", Shape: builtIn("popc_uint").Shape(1)}); text != nil {
		t.Errorf("an op without a form has the kernel\n%s", text)
	}
	for _, row := range catalog.All() {
		if row.In(toy) || row.Form(toy).Rule.Text != "" {
			t.Fatalf("%s has a form or a rule that nobody gave it", row.Name)
		}
	}
}

func TestANewDialectIsJudgedByItsOwnRule(t *testing.T) {
	addToy(t)
	const minusSeven, down, up = 0xffff_fff9, 0xffff_fffc, 0xffff_fffe // -7 / 2 is -3
	roundsUp := op.Rule{Allows: func(o op.Outcome) bool { return o.Got == o.Want+1 }}
	plain, own := builtIn("div_int"), inToy("div_int", op.Spelled("$0 / $1").Under(roundsUp))
	for _, c := range []struct {
		row     *op.Row
		in      dialect.Dialect
		allowed uint64 // beside the reference's result
	}{{own, dialect.PTX, down}, {own, toy, up}, {plain, toy, 0}} {
		rule := judge.NewRule(c.row, judge.Env{Dialect: c.in}, false)
		call := rule.Expect(op.Args{minusSeven, 2})
		for _, call.Got = range []uint64{down, up} {
			if wrong := rule.Check(call) == judge.Wrong; wrong == (call.Got == c.allowed) {
				t.Errorf("in %s, %#x is wrong: %t", c.in, call.Got, wrong)
			}
		}
	}
}
