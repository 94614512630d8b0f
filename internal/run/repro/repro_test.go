package repro

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/internal/target"
)

func TestAnArrayIsWrittenAsShortAsItCanBe(t *testing.T) {
	for data, want := range map[string]string{
		"\x01\x02\x01\x02\x01\x02\x01":                 "{0x01, 0x02}",
		"\x01\x02\x03":                                 "{0x01, 0x02, 0x03}",
		"\x01\x00\x00\x00\x00\x00\x00\x02\x00\x03":     "{0x01, [7] = 0x02, 0x00, 0x03}",
		"\x01\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00": "{0x01, 0x02, [10] = 0x00}",
	} {
		if got := cArray("a", num.UChar, []byte(data)); got != "static const uint8_t a[] = "+want+";\n" {
			t.Errorf("%q gives %s", data, got)
		}
	}
}

func TestOthersTextStaysText(t *testing.T) {
	testenv.Tool(t, "make")
	const hostile = "*/ ```|<b>\"\\??/ $(shell touch x) 'é\x1b"
	files, err := Reproducer{
		Run: result.Run{
			Device: target.Device{Target: "custom+sim", Via: dialect.PTX, Name: hostile + "\n# a", Driver: hostile},
		},
		Result:   result.Result{ID: "s/" + hostile + "/k", Status: result.Error, Reason: hostile},
		Source:   target.Source{Dialect: dialect.OpenCL, Text: []byte("// " + hostile)},
		Compiled: worker.Compiled{Commands: [][]string{{"printf", "%s", hostile}}},
		Launch: judge.Launch{
			Entry: hostile, Global: []int{1}, Local: []int{1},
			Args: []judge.Arg{{Name: hostile, Type: num.UChar, Data: []byte{1}}},
		},
		Failure: Failure{Symptom: Symptom{Status: result.Error}, Reason: hostile, Log: "```\n# b"},
	}.Files()
	if err != nil {
		t.Fatal(err)
	}
	ticket := string(files[Ticket])
	if !strings.Contains(ticket, "Driver:\n\n````\n*/ ```|<b>") ||
		!strings.Contains(ticket, "````\n```\n# b\n````") || strings.Contains(ticket, "\n# a") ||
		strings.Contains(ticket, "\x1b") {
		t.Errorf("the ticket is\n%s", ticket)
	}
	if text := string(files["main.c"]); strings.Contains(text, "??/") ||
		!strings.Contains(text, "entry[] = \"*/ ```|<b>\\042\\134\\077\\077/") {
		t.Errorf("the program is\n%s", text)
	}
	dir := t.TempDir()
	if err := files.WriteFolder(dir); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.CommandContext(t.Context(), "make", "-s", "--no-print-directory", "-C", dir, "kernel.ptx").
		Output(); err != nil || string(out) != hostile {
		t.Errorf("make passes %q: %v", out, err)
	}
}

func TestOnlyNeighboursThatAllowTheSameShareACheck(t *testing.T) {
	var r Reproducer
	for i, open := range []uint64{0, 0, 1} {
		r.Add(Check{Index: i, Count: 1, Allowed: judge.Exactly(num.UChar, 0, open)})
	}
	if len(r.Checks) != 2 || r.Checks[0].Count != 2 {
		t.Errorf("the checks are %+v", r.Checks)
	}
}
