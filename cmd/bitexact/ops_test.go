package main

import (
	"strings"
	"testing"
)

func TestEvalTakesEveryLineEnd(test *testing.T) {
	t := parallel(test)
	for _, end := range []string{"\n", "\r\n", "\r"} {
		cmd := command(t, "eval", "-")
		cmd.Stdin = strings.NewReader(strings.Join([]string{"# a comment", "clz_uint 1", "", "frexpf 8", "clz_uint"},
			end))
		finish(t, cmd, 2, "0x0000001f (31)\n0x3f000000 (0.5) 0x00000004 (4)\n", "line 5")
	}
}

func TestOpsListsEachSpelling(test *testing.T) {
	t := parallel(test)
	got := finish(t, command(t, "ops", "^(frexp|fdim|isnan)_float$"), 0)
	for _, line := range []string{"frexp_float\topencl\tfrexp\n", "frexp_float\tcuda\tfrexpf\n",
		"fdim_float\thip\tfdimf\n", "isnan_float\tptx\ttestp.notanumber.f32; selp.s32\n"} {
		if !strings.Contains(got, line) || strings.Contains(got, "fdim_float\tptx") {
			t.Errorf("no %q, or a PTX form of fdim, in:\n%s", line, got)
		}
	}
	bitexact(t, 0, "ops ^__umul24$", "mul24_uint\tcuda\t__umul24\nmul24_uint\thip\t__umul24\n")
	bitexact(t, 2, "ops no_such_op", "no op or spelling matches")
}

func TestASpellingWithSeveralMeanings(test *testing.T) {
	t := parallel(test)
	bitexact(t, 0, "show sin", "double sin_double(double a)", "Other meanings of sin: sin_float, sin_half")
	bitexact(t, 0, "show __hadd", "int hadd_int(")
	bitexact(t, 0, "eval native_sqrt 4", "(2)")
	bitexact(t, 0, "eval fmod_float 5 3", "(2)")
	bitexact(t, 2, "eval clz 1", "a meaning for each type", "clz_uint")
}
