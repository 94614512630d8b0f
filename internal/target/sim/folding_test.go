package sim_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

// ptxas folds an instruction on literals into a move of its result. So the machine
// code that it makes of the instruction must be what it makes of our answer.
func TestResultsMatchPtxasConstantFolding(t *testing.T) {
	ptxas, r := filepath.Join(testenv.CUDA(t), "bin/ptxas"), rand.New(rand.NewPCG(1, 2))
	// ptxas leaves sad, div, rem, prmt, lop3 and fma unfolded. W is any word, C a small count and F a float.
	forms := strings.Split(
		`add.s32 W, W;sub.s32 W, W;mul.lo.s32 W, W;mul.hi.s32 W, W;mul.hi.u32 W, W;mad.lo.s32 W, W, W;mul24.lo.s32 W, W;
		mul24.hi.u32 W, W;mul24.hi.s32 W, W;min.s32 W, W;max.u32 W, W;abs.s32 W;
		popc.b32 W;clz.b32 C;brev.b32 W;bfind.s32 W;bfe.s32 W, C, C;bfe.u32 W, C, C;bfi.b32 W, W, C,`+
			` C;shl.b32 W, C;shr.s32 W, C;
		shf.l.wrap.b32 W, W, C;shf.r.clamp.b32 W, W, C;
		add.rn.f32 F, F;mul.rn.f32 F, F;min.f32 F, F;cvt.rn.f32.s32 W;cvt.rzi.s32.f32 F;cvt.rni.s32.f32 F`, ";")
	var lines, asked, answered []string
	for range 8 {
		for _, form := range forms {
			words := strings.Fields(form)
			for i, word := range words[1:] {
				words[i+1] = strings.NewReplacer("W", fmt.Sprint(r.Uint32()), "C", fmt.Sprint(1+r.IntN(40)),
					"F", fmt.Sprintf("0f%08X", r.Uint32()&0x87ffffff|0x40000000)).Replace(word)
			}
			line := words[0] + " %r0, " + strings.Join(words[1:], " ") + ";"
			got, err := run(t.Context(), module(64, "", line), 1)
			if err != nil {
				t.Fatal(err)
			}
			entry := fmt.Sprintf(".entry k%d(.param .u64 p) { .reg .b32 %%r0; .reg .b64 %%a; ld.param.u64 %%a, [p]; ",
				len(lines))
			lines = append(lines, fmt.Sprintf("%s = %#x", line, got[0]))
			asked = append(asked, entry+line+" st.global.u32 [%a], %r0; ret; }")
			answered = append(answered,
				entry+fmt.Sprintf("mov.b32 %%r0, %d;", got[0])+" st.global.u32 [%a], %r0; ret; }")
		}
	}
	assemble := func(entries []string) *elf.File {
		path := filepath.Join(t.TempDir(), "k.ptx")
		if err := os.WriteFile(path,
			[]byte(".version 7.8\n.target sm_75\n.address_size 64\n"+strings.Join(entries, "\n")), 0o644); err != nil {
			t.Fatal(err)
		}
		if out, err := exec.Command(ptxas, "-arch=sm_75", path, "-o", path+".cubin").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		data, err := os.ReadFile(path + ".cubin")
		if err != nil {
			t.Fatal(err)
		}
		binary.LittleEndian.PutUint32(data[20:], uint32(elf.EV_CURRENT)) // a cubin has CUDA's version there
		cubin, err := elf.NewFile(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		return cubin
	}
	theirs, ours := assemble(asked), assemble(answered)
	for i, line := range lines {
		name := fmt.Sprint(".text.k", i)
		folded, _ := theirs.Section(name).Data()
		moved, _ := ours.Section(name).Data()
		if len(folded) == 0 || !bytes.Equal(folded, moved) {
			t.Errorf("ptxas does not fold %s (%d and %d bytes)", line, len(folded), len(moved))
		}
	}
}
