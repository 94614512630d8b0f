package target

import (
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/ext"
)

func TestStandardOption(t *testing.T) {
	for needed, want := range map[int]string{0: "", 120: "", 200: "-cl-std=CL3.0"} {
		if got := (Device{OpenCLC: 300}).StandardOption(needed); got != want {
			t.Errorf("the option for version %d is %q, want %q", needed, got, want)
		}
	}
}

func TestUnlistedExtensionIsAbsent(t *testing.T) {
	d := Device{Extensions: []Extension{{Name: ext.FP64, Present: true}}}
	if !d.Extension(ext.FP64).Present || d.Extension(ext.BF16) != (Extension{Name: ext.BF16}) {
		t.Errorf("fp64 is %+v, and bf16 %+v", d.Extension(ext.FP64), d.Extension(ext.BF16))
	}
}

func TestFloatEnvOf(t *testing.T) {
	e := FloatEnv{
		Half: FloatConfig{NoInfNaN: true}, Float: FloatConfig{FlushesSubnormals: true},
		Double: FloatConfig{RoundsToZero: true},
	}
	if e.Of(num.Half) != e.Half || e.Of(num.Float) != e.Float || e.Of(num.Double) != e.Double ||
		e.Of(num.Int) != (FloatConfig{}) {
		t.Error("a type has another's liberties")
	}
}

type wrapper struct{ Target }

func (w wrapper) Unwrap() Target { return w.Target }

func TestSPIRLoaderIsFoundThroughWrappers(t *testing.T) {
	type loader struct {
		Target
		SPIRLoader
	}
	if _, ok := SPIRLoaderOf(wrapper{wrapper{loader{}}}); !ok {
		t.Error("a wrapped loader is not found")
	}
	if _, ok := SPIRLoaderOf(wrapper{struct{ Target }{}}); ok {
		t.Error("a plain target loads SPIR")
	}
}
