package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Show returns the definition of the op with a name, its form in each dialect, and what else the name can mean.
func Show(name string) (string, error) {
	row, err := catalog.Lookup(name)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n    %s\n\nSuite: %s\n", row.Signature(), row.Doc, row.Family)
	if needs := row.Requires(); needs != nil {
		fmt.Fprintf(&b, "Needs: %s\n", strings.Trim(fmt.Sprint(needs), "[]"))
	}
	if others := slices.DeleteFunc(slices.Clone(catalog.Meanings(name)), func(r *op.Row) bool { return r == row }); len(others) > 0 {
		fmt.Fprintf(&b, "Other meanings of %s: %s\n", strings.ToLower(name), catalog.Names(others))
	}
	for _, d := range []dialect.Dialect{dialect.OpenCL, dialect.CUDA, dialect.HIP, dialect.PTX} {
		fmt.Fprintf(&b, "%s: %s\n", d.Title(), describe(row, d, 1))
		if row.Form(d).Pair != nil {
			fmt.Fprintf(&b, "    on a pair: %s\n", describe(row, d, 2))
		}
		for i, r := range row.Results() {
			for rule := &r.Form(d).Rule; rule != nil; rule = rule.Should {
				text := rule.String()
				if rule != &r.Form(d).Rule {
					text = "advisory: " + text
				}
				if i > 0 && text != "" {
					text = op.ResultName(i) + ": " + text
				}
				if text != "" {
					fmt.Fprintf(&b, "    %s\n", text)
				}
			}
		}
	}
	if row.In(dialect.PTX) {
		fmt.Fprintf(&b, "\n%s", gen.Source(dialect.PTX, gen.Kernel{Entry: row.Name, Shape: row.Shape(1)}))
	}
	if row.Form(dialect.PTX).Pair != nil {
		fmt.Fprintf(&b, "\n%s", gen.Source(dialect.PTX, gen.Kernel{Entry: row.Name + "__" + gen.Pair.Label, Shape: row.Shape(2)}))
	}
	return b.String(), nil
}

func describe(row *op.Row, d dialect.Dialect, lanes int) string {
	form := row.Written(d, lanes)
	var parts []string
	for _, s := range form.Spellings() {
		parts = append(parts, s.Plain())
	}
	switch text := strings.Join(parts, " or "); {
	case form == nil:
		return "none"
	case form.SM != 0 && d != dialect.PTX:
		return text + ", from " + form.Target()
	case form.SM != 0:
		return fmt.Sprintf("the kernel below, from version %d.%d and %s", form.Version.Major, form.Version.Minor, form.Target())
	case d == dialect.PTX:
		return "the kernel below"
	case form.OpenCLC != 0:
		return fmt.Sprintf("%s, from version %d.%d", text, form.OpenCLC/100, form.OpenCLC/10%10)
	default:
		return text
	}
}

// Spellings lists each op with each dialect that has it, and each spelling there: the function's name,
// or else the expression, or in PTX the instructions.
func Spellings() (lines [][3]string) {
	for _, row := range catalog.All() {
		for _, d := range gen.Dialects {
			for _, s := range slices.Concat(row.Form(d).Spellings(), row.Form(d).Pair.Spellings()) {
				lines = append(lines, [3]string{row.Name, string(d), cmp.Or(s.Function(), s.Plain())})
			}
			for lanes := 1; lanes <= 2; lanes++ {
				if d == dialect.PTX && row.Written(d, lanes) != nil {
					lines = append(lines, [3]string{row.Name, string(d), cmp.Or(strings.Join(catalog.Instructions(row, lanes), "; "), "no instruction")})
				}
			}
		}
	}
	return lines
}
