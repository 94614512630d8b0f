package engine

import (
	"bytes"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

func TestAKhronosTestIsOrderedWholeEvenWithoutASource(t *testing.T) {
	files := archives.Tree{
		"two.cl":   []byte("#include \"absent.h\"\nkernel void a() {}\nkernel void b() {}"),
		"two.bc64": []byte("BC\xc0\xde"), "lone.bc32": []byte("BC\xc0\xde"),
	}
	p := planOf(t, files, dialect.OpenCL)
	if len(p.Tests) != 2 {
		t.Fatalf("%d tests are planned", len(p.Tests))
	}
	for i, file := range []string{"lone.bc32", "two.cl"} {
		order, err := new(Engine).Order(p, p.Tests[i].Kernels[0], false)
		testenv.Must(t, err)
		if order.SPIR == nil || order.Unit.Dialect != dialect.OpenCL || !bytes.Equal(order.Unit.Text, files[file]) {
			t.Errorf("%s is ordered as %+v", file, order.Unit)
		}
	}
}
