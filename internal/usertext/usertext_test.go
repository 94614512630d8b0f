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
	for _, saved := range []string{"a\nb", "a\r\nb", "a\rb", "\xef\xbb\xbfa\r\nb", "\xff\xfea\x00\r\x00\n\x00b\x00", "\xfe\xff\x00a\x00\n\x00b"} {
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
	out, err := exec.CommandContext(t.Context(), "sh", "-c", Command(append([]string{"printf", "%s|"}, words...)...)).Output()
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

func TestUnknownNamesTheNearest(t *testing.T) {
	if got := Unknown("suite", "INTGER", []string{"float", "integer"}).Error(); got != `unknown suite "INTGER"; did you mean "integer"?` {
		t.Error(got)
	}
}
