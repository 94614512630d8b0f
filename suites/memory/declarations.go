package memory

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// addDeclaration adds a test that an external array is declared in the right space
// and with the right size. Nothing defines the array, so the kernel cannot touch it.
func addDeclaration(suite *gen.Draft, space gen.Space, t num.Type) {
	const count = 10
	name, bytes := fmt.Sprintf("declare_%s_%s", space.InPTX(), t), count*t.Size()
	f := &gen.Func{Globals: []*gen.Var{{Name: name, Type: gen.Of(t).In(space), Len: count, Extern: true}}}
	size := fmt.Sprintf("getelementptr [%d x %s], ptr null, i32 1; ptrtoint ptr %%1 to i32", count,
		dialect.LLVM.Type(t).Name)
	f.Set(gen.At(f.Output("out", gen.Of(num.Int)), gen.Int(0)),
		gen.Builtin{Result: gen.Of(num.Int), Forms: gen.Forms{dialect.LLVM: op.Spelled(size)}})

	test := manifest.Test{Name: name, Absent: map[dialect.Dialect]string{}}
	for _, d := range dialect.All {
		test.Absent[d] = "it checks the PTX that LLVM IR is compiled to"
	}
	delete(test.Absent, dialect.LLVM)
	want := stated.All(stated.Word(fmt.Sprint(bytes)))
	k := manifest.Kernel{Label: "extern", Requires: ext.ForTypes(t), Case: &stated.Case{
		Args: []stated.Arg{{Name: "size", Kind: stated.Buffer, Type: num.Int, Want: want}},
		PTX: []string{fmt.Sprintf(`^\.extern \.%s .*\.(b8 %s\[%d\]|[bsuf]%d %[2]s\[%[5]d\]);`,
			space.InPTX(), name, bytes, t.Bits(), count)},
	}}
	suite.Print(&test, k, "extern", f, dialect.LLVM)
	suite.Add(test)
}
