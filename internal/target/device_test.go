package target

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op/ext"
)

func TestADeviceUnderBuildOptions(t *testing.T) {
	plain := Device{OpenCLC: 300, Note: "Own.", Extensions: []Extension{{Name: ext.FP64, Present: true}}}
	with := func(options string) Device { return plain.With(strings.Fields(options)) }
	if d := with("-O0 -cl-opt-disable"); d.Note != "Own." || d.Float != plain.Float || d.StandardOption(0) != "" {
		t.Errorf("options that change no rule give %+v", d)
	}
	if d := with("-cl-fast-relaxed-math"); !strings.HasPrefix(d.Note, "Own. The build options relax") ||
		!d.Float.Double.NoInfNaN || d.StandardOption(0) != "-cl-std=CL3.0" {
		t.Errorf("relaxed math gives %+v", d)
	}
	if d := with("-cl-fast-relaxed-math -cl-std=CL1.2"); d.OpenCLC != 120 || d.StandardOption(0) != "" {
		t.Errorf("relaxed math at 1.2 gives %+v", d)
	}
	if with("-cl-std=CL3.1").OpenCLC != 300 {
		t.Error("an option raises the version that the device claims")
	}
	if with("-cl-single-precision-constant").Extension(ext.FP64).Present || !plain.Extension(ext.FP64).Present {
		t.Error("single-precision constants must take doubles from that device alone")
	}
}
