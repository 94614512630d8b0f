package usertext

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var hiddenCommands = map[string]string{
	`env KEY=hunter2 cc {in}`:                         `env KEY=${KEY} cc {in}`,
	`nice /usr/bin/env -i -u X key="a b" N=1 cc -O1`:  `nice /usr/bin/env -i -u X key=${key} N=${N} cc -O1`,
	`env KEY=hunter2 cc --token=hunter2 -Dxhunter2`:   `env KEY=${KEY} cc --token=${KEY} -Dxhunter2`,
	`docker run -e A=hunter2 --env=B=hunter3 image`:   `docker run -e A=${A} --env=B=${B} image`,
	`sudo -E KEY=hunter2 cc`:                          `sudo -E KEY=${KEY} cc`,
	`sh -c "export A='x y'; B=2 cc -D C=3 {in}"`:      `sh -c 'export A="${A}"; B="${B}" cc -D C=3 {in}'`,
	`env -S 'KEY=hunter2 cc' {in}`:                    `env -S 'KEY="${KEY}" cc' {in}`,
	`env LIB=/home/me/lib /home/me/cc -I/home/me`:     `env LIB=${LIB} ${HOME}/cc -I${HOME}`,
	`env SRC={in} EMPTY= cc /home/mes /home/me.old`:   "",
	`nvcc -gencode arch=compute_90,code=sm_90 -D X=1`: "",
	`sh -c 'T=$(mktemp); OUT="$2" cc -DX=1'`:          "",
}

func TestACommandsValuesAreHidden(t *testing.T) {
	t.Setenv("HOME", "/home/me/")
	for command, want := range hiddenCommands {
		if want == "" {
			want = command
		}
		if got := SecretsOf(command).HideWords(command); got != want {
			t.Errorf("%s gives %s", command, got)
		}
		if again := SecretsOf(want).HideWords(want); again != want {
			t.Errorf("%s gives %s the second time", command, again)
		}
	}
}

func TestAShortHomeIsHiddenOnlyWhereAPathStartsWithIt(t *testing.T) {
	t.Setenv("HOME", "/root")
	const text = "/root/a -I/root '/root'. mine/root/k /rooted"
	const want = "${HOME}/a -I${HOME} '${HOME}'. mine/root/k /rooted"
	if got := SecretsOf("").Hide(text); got != want {
		t.Errorf("got %s", got)
	}
	for _, home := range []string{"", "/"} {
		if t.Setenv("HOME", home); SecretsOf("").Hide(text) != text {
			t.Errorf("the home %q changes a text", home)
		}
	}
}

func TestAHiddenCommandGetsAnyValueBackFromTheEnvironment(t *testing.T) {
	t.Setenv("HOME", "/home/it's me")
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{" ", "'", `"`, `\`, "$", "`", "|", "#", "=", "\n", "é",
		"a", "(", "*"}
	for range 20 {
		value := "zq7w"
		for range 4 + random.IntN(6) {
			value += pieces[random.IntN(len(pieces))]
		}
		words := []string{"env", "KEY=" + value, "/home/it's me/cc", "--key=" + value}
		s := SecretsOf(Command(words...))
		hidden := s.HideWords(Command(words...))
		t.Setenv("KEY", value)
		expanded, err := SecretsOf(hidden).Expand(hidden)
		if got, _ := Split(expanded); err != nil || strings.Contains(hidden, "zq7w") || !slices.Equal(got, words) {
			t.Fatalf("%q is hidden as %s, which gives %q: %v", words, hidden, got, err)
		}
		if s.Digest() != SecretsOf(hidden).Digest() {
			t.Fatalf("%q has another digest when it comes from the environment", value)
		}
		line := s.Command(append([]string{"printf", `%s\0`}, words...)...)
		out, err := exec.CommandContext(t.Context(), "sh", "-c", line).Output()
		if err != nil || strings.Contains(line, "zq7w") || string(out) != strings.Join(words, "\x00")+"\x00" {
			t.Fatalf("%s passes %q: %v", line, out, err)
		}
	}
}

func FuzzSecrets(f *testing.F) {
	for command := range hiddenCommands {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		s := SecretsOf(command)
		if _, err := Split(command); err != nil {
			return
		}
		if _, err := Split(s.HideWords(command)); err != nil {
			t.Errorf("%q is hidden as %q, which cannot be read", command, s.HideWords(command))
		}
	})
}
