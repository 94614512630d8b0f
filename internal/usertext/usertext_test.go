package usertext

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestCleanReadsWhatEditorsSave(t *testing.T) {
	for _, saved := range []string{"a\nb", "a\r\nb", "a\rb", "\xef\xbb\xbfa\r\nb", "\xff\xfea\x00\r\x00\n\x00b\x00",
		"\xfe\xff\x00a\x00\n\x00b"} {
		if got := string(Clean([]byte(saved))); got != "a\nb" {
			t.Errorf("%q gives %q", saved, got)
		}
	}
}

func TestLinesEndInAnyWay(t *testing.T) {
	const text = "a\r\nb\rc\n\nd"
	for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		var got []string
		scanner := bufio.NewScanner(r)
		for scanner.Split(ScanLines()); scanner.Scan(); {
			got = append(got, scanner.Text())
		}
		if !slices.Equal(got, []string{"a", "b", "c", "", "d"}) {
			t.Errorf("%q", got)
		}
	}
}

func TestTextCannotSteerATerminal(t *testing.T) {
	const text = "é\x1b[2J\r\u202e\n"
	if got := Lines(text); got != `é\x1b[2J\r\u202e`+"\n" {
		t.Errorf("%q", got)
	}
	if got := Line(text); got != `é\x1b[2J\r\u202e\n` {
		t.Errorf("%q", got)
	}
}

func TestAShellKeepsEachWord(t *testing.T) {
	words := []string{"plain", "", "two words", "it's", "$HOME", "`true`", "*", "a\nb", "~", "a;b"}
	out, err := exec.CommandContext(t.Context(), "sh", "-c", Command(append([]string{"printf", "%s|"}, words...)...)).
		Output()
	if err != nil || string(out) != strings.Join(words, "|")+"|" {
		t.Errorf("%q, %v", out, err)
	}
}

func TestReadFileRefusesWhatIsTooLarge(t *testing.T) {
	path := filepath.Join(t.TempDir(), "text")
	if err := os.WriteFile(path, []byte("a\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadFile(path, 3); err != nil || string(got) != "a\n" {
		t.Errorf("%q, %v", got, err)
	}
	for _, large := range []string{path, "/dev/zero"} {
		if _, err := ReadFile(large, 2); err == nil || !strings.Contains(err.Error(), "larger than the limit") {
			t.Errorf("%s: %v", large, err)
		}
	}
}

func TestUnknownOffersOnlyWhatIsClose(t *testing.T) {
	known := []string{"__brev", "__popc", "float", "fp16", "fp64", "hadd_int", "integer", "sim", "x"}
	for name, want := range map[string]string{
		"INTGER": "integer", "smi": "sim", "fp46": "fp64", "hadd_itn": "hadd_int", "hadd_int32": "hadd_int",
		"__pop": "__popc", "si": "sim",
		"__dp4a": "", "__pick": "", "helper": "", "gpu": "", "y": "", "": "", "hadd_float": "",
	} {
		if _, got, _ := strings.Cut(Unknown("op", name, known).Error(), "; did you mean "); strings.Trim(got,
			`"?`) != want {
			t.Errorf("%q gets %s, not %q", name, got, want)
		}
	}
	for want, known := range map[string][]string{
		`unknown level "deep"; the choices are "quick", "full"`: {"quick", "full"},
		`unknown level "deep"`: make([]string, fewNames+1),
	} {
		if got := Unknown("level", "deep", known).Error(); got != want {
			t.Error(got)
		}
	}
}
