package stated_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

const copyCase = `{"args": [
	{"name": "out", "kind": "buffer", "type": "uint", "want": [{"from": "in", "count": 4}, "any", "kept"]},
	{"name": "in", "kind": "buffer", "type": "uint", "count": 6, "data": "random"}]}`

func copyFour(l launch) { copy(l.words(0, 0)[:4], l.words(1, 0)) }

func TestVerdicts(t *testing.T) {
	for name, test := range map[string]struct {
		also func(launch)
		want string // in the reason or the first example; empty for a pass
	}{
		"right":            {func(launch) {}, ""},
		"padding written":  {func(l launch) { l.words(0, 0)[4] = 0 }, ""},
		"one bit wrong":    {func(l launch) { l.words(0, 0)[2] ^= 1 << 31 }, "1 of 4 elements are wrong out[2]"},
		"kept written":     {func(l launch) { l.words(0, 0)[5]++ }, "out[5] must not be written"},
		"input written":    {func(l launch) { l.words(1, 0)[0]++ }, "in[0] must not be written"},
		"past the end":     {func(l launch) { l.words(0, 1)[7] = 0 }, "wrote past the end of out, at byte 24 of 24"},
		"before the start": {func(l launch) { l.words(1, 1024)[0] = 0 }, "wrote before the start of in, at byte -4093"},
		"guard copied":     {func(l launch) { l.words(0, 1)[7] = l.words(1, 1)[7] }, "wrote past the end of out"},
	} {
		r := run(t, mustParse(t, copyCase), func(l launch) { copyFour(l); test.also(l) })
		said := r.Reason
		if len(r.Examples) > 0 {
			said += " " + r.Examples[0].Where + " " + r.Examples[0].Note
		}
		if (r.Status == result.Pass) != (test.want == "") || !strings.Contains(said, test.want) || r.Status == result.Pass && r.Inputs != 4 {
			t.Errorf("%s: %s after %d inputs: %s", name, r.Status, r.Inputs, said)
		}
	}
}

// Among so many bytes, a poison that ignored the wanted values would equal some.
func TestUnwrittenElementsAllFail(t *testing.T) {
	for _, typ := range []string{"uchar", "half"} {
		r := run(t, mustParse(t, `{"args": [
			{"name": "out", "kind": "buffer", "type": "`+typ+`", "want": [{"from": "in", "count": 200000}, "0xff"]},
			{"name": "in", "kind": "buffer", "type": "`+typ+`", "count": 200000, "data": "random"}]}`), func(launch) {})
		if r.Mismatches != 200001 || len(r.Examples) != judge.MaxExamples || r.Examples[0].Note != "never written" {
			t.Errorf("%s: %d mismatches, %v", typ, r.Mismatches, r.Examples)
		}
	}
}

func TestContents(t *testing.T) {
	for data, want := range map[string][]uint32{
		`"count": 3, "data": 5`:                                                                   {5, 5, 5},
		`"data": [1, "-2", "0xFF", {"is": 7, "count": 2}]`:                                        {1, 0xfffffffe, 0xff, 7, 7},
		`"count": 4, "data": {"is": 1, "step": -1}`:                                               {1, 0, 0xffffffff, 0xfffffffe},
		`"count": 2, "data": {"from": "bytes", "start": 1}`:                                       {0x07060504, 0x0b0a0908},
		`"count": 4, "data": {"of": [{"from": "bytes", "start": 2}, 9], "step": -2}`:              {0x0b0a0908, 9, 0x03020100, 9},
		`"data": {"of": {"of": {"from": "bytes"}, "count": 2, "step": 2}, "count": 2, "step": 1}`: {0x03020100, 0x0b0a0908, 0x07060504, 0x0f0e0d0c},
	} {
		var got []uint32
		run(t, mustParse(t, `{"args": [
			{"name": "bytes", "kind": "value", "type": "uchar", "count": 16, "data": {"is": 0, "step": 1}},
			{"name": "in", "kind": "buffer", "type": "int", `+data+`},
			{"name": "out", "kind": "buffer", "type": "int", "want": 0}]}`), func(l launch) { got = slices.Clone(l.words(1, 0)) })
		if !slices.Equal(got, want) {
			t.Errorf("%s gave %#x", data, got)
		}
	}
}

func TestFloatsCompareByBitsButNaNsByClass(t *testing.T) {
	c := mustParse(t, `{"args": [{"name": "out", "kind": "buffer", "type": "float", "want": ["nan", 0, 0.1]}]}`)
	for got, want := range map[[3]uint32]uint64{
		{0xffc12345, 0, 0x3dcccccd}:          0,
		{0x7f800000, 0x80000000, 0x3dcccccc}: 3,
	} {
		if r := run(t, c, func(l launch) { copy(l.words(0, 0), got[:]) }); r.Mismatches != want {
			t.Errorf("%#x: %d mismatches", got, r.Mismatches)
		}
	}
}

func TestRoundsDifferAndReplay(t *testing.T) {
	c := mustParse(t, strings.Replace(copyCase, "{", `{"rounds": 3,`, 1))
	var firsts []uint32
	for range 2 {
		if r := run(t, c, func(l launch) { copyFour(l); firsts = append(firsts, l.words(1, 0)[0]) }); r.Inputs != 12 {
			t.Errorf("%d inputs", r.Inputs)
		}
	}
	if !slices.Equal(firsts[:3], firsts[3:]) || firsts[0] == firsts[1] {
		t.Errorf("two runs began their rounds with %#x", firsts)
	}
}

func TestLimits(t *testing.T) {
	c := mustParse(t, `{"global": [96], "local": [32], "args": [
		{"name": "out", "kind": "buffer", "type": "uint", "want": 1},
		{"name": "a", "kind": "constant", "type": "uint", "data": 1},
		{"name": "b", "kind": "constant", "type": "uint", "data": 1},
		{"name": "v", "kind": "value", "type": "float", "count": 4, "data": 1},
		{"name": "l", "kind": "local", "type": "uint", "count": 100}]}`)
	for limits, fits := range map[target.Limits]bool{
		{GroupSize: 32, LocalMemory: 400, ConstantArgs: 2, ParameterSize: 56}: true,
		{GroupSize: 31}: false, {LocalMemory: 399}: false, {ConstantArgs: 1}: false, {ParameterSize: 55}: false,
	} {
		f := &fake{device: target.Device{Limits: limits, AddressBits: 64}, kernel: func(launch) {}}
		_, err := c.Run(t.Context(), stated.Kernel{Target: f, Program: f}, 1)
		if _, skipped := errors.AsType[*target.Unsupported](err); skipped == fits || fits != (f.rounds == 1) {
			t.Errorf("%+v: %v", limits, err)
		}
	}

	c.Local = nil
	var chosen []int
	f := &fake{device: target.Device{Limits: target.Limits{GroupSize: 20}}, kernel: func(l launch) { chosen = l.Local }}
	if _, err := c.Run(t.Context(), stated.Kernel{Target: f, Program: f}, 1); err != nil || !slices.Equal(chosen, []int{16}) {
		t.Errorf("chose %v: %v", chosen, err)
	}
}

func TestFaultIsTheCallers(t *testing.T) {
	f := &fake{kernel: copyFour, fault: &target.Fault{Message: "misaligned"}}
	if _, err := mustParse(t, copyCase).Run(t.Context(), stated.Kernel{Target: f, Program: f}, 1); !errors.Is(err, f.fault) || f.live != 0 {
		t.Errorf("error %v, with %d buffers not freed", err, f.live)
	}
}

type compiled struct{ *fake }

func (compiled) Describe(string) target.Description {
	return target.Description{PTX: `.version 6.0
.target sm_53
.extern   .global .align 2 .b8 table[20];
.entry other() { st.shared.u8 [0], 0; }
.entry k() {
	ld.const.u16 	%rs1, [%rd1]; // ld.local.u8
}`}
}

func TestPatterns(t *testing.T) {
	c := mustParse(t, copyCase)
	for pattern, want := range map[string]result.Status{
		`^ld\.const\.u16 %rs`:                result.Pass,
		`^\.extern \.global .* table\[20\];`: result.Pass,
		`ld.const.u32`:                       result.Fail,
		`st.shared.u8`:                       result.Fail,
		`ld.local.u8`:                        result.Fail,
	} {
		c.PTX = []string{pattern}
		r := run(t, c, copyFour, func(f *fake) target.Program { return compiled{f} })
		if r.Status != want || want == result.Fail && (!strings.Contains(r.Reason, pattern) || !strings.Contains(r.Log, "ld.const.u16")) {
			t.Errorf("%s: %s: %s", pattern, r.Status, r.Reason)
		}
	}
}

func TestCheckCannotPassAnUnwrittenFloat(t *testing.T) {
	c := mustParse(t, `{"check": "vload_half", "args": [
		{"name": "out", "kind": "buffer", "type": "float", "count": 1, "want": "checked"},
		{"name": "a", "kind": "buffer", "type": "ushort", "data": "0x7e00"}]}`)
	if r := run(t, c, func(launch) {}); r.Status != result.Fail {
		t.Errorf("unwritten: %s", r.Status)
	}
	if r := run(t, c, func(l launch) { l.words(0, 0)[0] = 0x7fc00000 }); r.Status != result.Pass || r.Inputs != 1 {
		t.Errorf("written: %s after %d inputs", r.Status, r.Inputs)
	}
}
