package report

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

var plainly = strings.NewReplacer("$0", "a", "$1", "b", "$2", "c", "$N", "")

// Show returns an op's definition, and its lowering in each dialect.
func Show(row *op.Row) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n  %s\n\nSuite: %s\n", row.Signature(), row.Doc, row.Family)
	if needs := row.Requires(); needs != nil {
		fmt.Fprintf(&b, "Needs: %s\n", strings.Trim(fmt.Sprint(needs), "[]"))
	}
	for _, d := range []dialect.Dialect{dialect.OpenCL, dialect.CUDA, dialect.HIP, dialect.PTX} {
		form, spelling := row.Form(d), "none"
		if d == dialect.PTX {
			spelling = "the kernel below"
		} else if row.In(d) {
			spelling = plainly.Replace(form.Expr)
		}
		if form.OpenCLC != 0 {
			spelling += fmt.Sprintf(", from version %d.%d", form.OpenCLC/100, form.OpenCLC/10%10)
		}
		fmt.Fprintf(&b, "%s: %s\n", d.Title(), spelling)
		if form.Rule.Text != "" {
			fmt.Fprintf(&b, "  %s\n", form.Rule.Text)
		}
	}
	fmt.Fprintf(&b, "\n%s", gen.Source(dialect.PTX, gen.Kernel{Entry: row.Name, Row: row, Shape: gen.Scalar}))
	return b.String()
}
