package compilers

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
)

func sourceOf(text string) target.Source { return target.Source{Name: "k", Text: []byte(text)} }

func TestBF16(t *testing.T) {
	testenv.CUDA(t)
	src := sourceOf(`#include <cuda_bf16.h>
__global__ void k(__nv_bfloat16 *h, float x) { *h = __hadd(*h, __float2bfloat16_rn(x)); }`)
	for capability, inHardware := range map[int]bool{75: false, 86: true} {
		c, err := OpenNVRTC(target.SM{}, capability)
		testenv.Must(t, err)
		text, err := c.Compile(t.Context(), src)
		testenv.Must(t, err)
		if !c.Describe().Extension(ext.BF16).Present || bytes.Contains(text, []byte("cvt.rn.bf16.f32")) != inHardware {
			t.Errorf("sm_%d has %+v, and gives\n%s", capability, c.Describe().Extensions, text)
		}
	}
}

func TestNVRTCArchitecture(t *testing.T) {
	testenv.CUDA(t)
	c, err := OpenNVRTC(target.SM{}, 999)
	testenv.Must(t, err)
	if arch, err := c.chooseArch(target.SM{}, 79); arch.Capability != 75 || err != nil {
		t.Errorf("sm_79 gets %v, %v", arch, err)
	}
	if _, err := OpenNVRTC(target.SM{}, 35); err == nil || !strings.Contains(err.Error(), "older toolkit") {
		t.Errorf("sm_35 gives %v", err)
	}
}

func TestWhoIsBlamed(t *testing.T) {
	testenv.HIP(t)
	c, err := OpenHIPRTC()
	testenv.Must(t, err)
	if _, err := c.Bitcode(sourceOf(""), "--offload-arch=gfx90a", "--no-such-option"); !errors.As(err,
		new(*target.Unimplemented)) {
		t.Errorf("a compiler that builds nothing gives %v", err)
	}
	for text, isTheSources := range map[string]bool{
		"#include <hip/hip_bf16.h>":               false,
		"#include <hip/hip_typo.h>":               true,
		"no_such_name; // as in <hip/hip_fp16.h>": true,
	} {
		_, err := c.Bitcode(sourceOf(text), "--offload-arch=gfx90a")
		if errors.As(err, new(*target.BuildError)) != isTheSources ||
			errors.As(err, new(*target.Unimplemented)) == isTheSources {
			t.Errorf("%s gives %T: %[2]v", text, err)
		}
	}
}
