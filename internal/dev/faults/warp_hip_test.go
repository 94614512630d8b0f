package faults

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/compilers"
	"github.com/bitexact/bitexact/runner"
)

// Making machine code of every kernel takes ten seconds, so only AMD's own instructions, whose literals
// the back end checks, go that far. The files that need the same options are compiled as one.
func TestHiprtcCompilesEveryKernel(t *testing.T) {
	testenv.HIP(t)
	compiler, err := compilers.OpenHIPRTC()
	testenv.Must(t, err)
	read := func(name string) target.Source {
		text, err := builtIn(t).Read(name)
		testenv.Must(t, err)
		return target.Source{Name: name, Dialect: dialect.HIP, Text: text}
	}
	texts, entries, seen := map[bool][]byte{}, map[bool][]string{}, map[string]bool{}
	for _, test := range builtIn(t).Tests {
		for _, k := range test.Kernels {
			name, ok := k.File(dialect.HIP)
			if !ok {
				continue
			}
			synced := slices.Contains(k.Requires, ext.HIP62)
			if entries[synced] = append(entries[synced], test.EntryName(k)); !seen[name] {
				texts[synced], seen[name] = append(texts[synced], read(name).Text...), true
			}
		}
	}
	for _, synced := range []bool{false, true} {
		code, err := compiler.Bitcode(target.Source{Name: "all.hip", Dialect: dialect.HIP, Text: texts[synced]},
			"--offload-arch=gfx90a", "-O0")
		testenv.Must(t, err)
		if len(entries[synced]) == 0 || slices.ContainsFunc(entries[synced],
			func(entry string) bool { return !bytes.Contains(code, []byte(entry)) }) {
			t.Errorf("not all of these were compiled: %v", entries[synced])
		}
	}
	_, err = compiler.CodeObject(read("hip/amd.hip"), "--offload-arch=gfx1100")
	testenv.Must(t, err)
}

func TestHIPHostSkipsEveryKernel(t *testing.T) {
	testenv.HIP(t)
	_, err := runner.Run(t.Context(), runner.Options{Target: "hip-host"}, "warp")
	if err == nil || !strings.Contains(err.Error(), "every kernel is skipped") ||
		!strings.Contains(err.Error(), "lacks sub_groups (warps)") {
		t.Error(err)
	}
}
