package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// madeUpKey has what each kind of quoting must take care of. Any form of it holds keyMark.
const keyMark, madeUpKey = "zq7w", `zq7w 'x" $y\|zq7w`

// talkative is a compiler that needs the key, and prints it with its own path.
const talkative = `[ "$KEY" = "$(cat "$HOME/key")" ] && [ "$PIN" = 42 ] || { echo "no licence for $KEY"; exit 1; }
printf '%s\n' "$0: KEY is $KEY, PIN=$PIN"; sh -xc ': "$KEY"'
` + planted

// homeWithACompiler makes a home folder the working one, and returns it with the arguments that name its compiler.
func homeWithACompiler(t *sandbox) (home string, target []string) {
	const source = "kernel void clz_uint__good(global uint *out, global uint *a, uint n) {}\n" +
		"kernel void clz_uint__bad(global uint *out, global uint *a, uint n) { REFUSE; }\n"
	scratch(t, "k.cl", source, "key", madeUpKey, "tools/cc.sh", talkative,
		"head.txt", ptxHead, "clz.txt", kernel(t, dialect.PTX, "clz_uint", "NAME"))
	home = t.dir
	t.Setenv("HOME", home)
	quoted := "'" + strings.ReplaceAll(madeUpKey, "'", `'\''`) + "'"
	return home, []string{
		"--target=custom+sim", "--source=opencl", "--build-options=-I" + home + "/include",
		"--compiler=env KEY=" + quoted + " PIN=42 sh " + home + "/tools/cc.sh {in} {out}",
	}
}

// inShell returns the command for a line of the shell, in which bitexact is the one under test.
func inShell(t *sandbox, line string, variables ...string) *exec.Cmd {
	self := command(t)
	cmd := t.Command("sh", "-c", `bitexact() { "$0" "$@"; }; `+line, self.Path)
	cmd.Env = append(self.Env, variables...)
	return cmd
}

func TestNothingWrittenHoldsAVariablesValueOrTheHomeFolder(test *testing.T) {
	t := parallel(test)
	home, target := homeWithACompiler(t)
	run := append([]string{"run", home + "/k.cl", "--details", "--out=all/out", "--write-baseline=all/known.csv"},
		target...)
	printed := finish(t, command(t, run...), 1, "${HOME}/tools/cc.sh: KEY is ${KEY}, PIN=${PIN}")
	printed += finish(t, command(t, "report", "all/out", "--out=all/site", "--details"), 0)
	printed += finish(t, command(t, append(run, "--only-failed="+home+"/all/out", "--out=all/again",
		"--write-baseline=")...), 1)
	both := finish(t, command(t, "report", home+"/all/out", home+"/all/again", "--format=html"), 0)
	printed += both + finish(t, command(t, "report", home+"/all/out", home+"/all/again", "--format=markdown"), 0)
	printed += finish(t, command(t, append([]string{"repro", "k/clz_uint/bad", home + "/k.cl", "--out=all/bug"},
		target...)...), 0)
	printed += finish(t, command(t, append(run, strings.Replace(target[3], "PIN=42", "PIN=43", 1), "--out=")...), 2,
		"no licence")
	printed += finish(t, command(t, append(run, target[3]+" | tee", "--out=")...), 2, "no shell")
	write(t, "all/printed.txt", printed)
	lacks(t, "all", keyMark, "PIN=42", home)

	replay, secrets := results(t, "all/out")["k/clz_uint/bad"].Replay, []string{"KEY=" + madeUpKey, "PIN=42"}
	finish(t, inShell(t, replay+" --details", secrets...), 1, "k.cl: no", replay)
	finish(t, inShell(t, replay, "PIN=42"), 2, "export KEY")
	if ticket := read(t, "all/bug/ticket.md"); !strings.Contains(ticket, "\n"+replay+"\n") {
		t.Errorf("the ticket lacks %s:\n%s", replay, ticket)
	}
	testenv.Tool(t, "make")
	finish(t, inShell(t, "make -sC all/bug kernel.ptx", secrets...), 2, "kernel.cl: no")
	finish(t, inShell(t, "make -sC all/bug kernel.ptx"), 2, "KEY: parameter not set")
}

func TestShardsWithOtherValuesDoNotMerge(test *testing.T) {
	t := parallel(test)
	_, target := homeWithACompiler(t)
	for out, settings := range map[string]string{"a": "1/2 MODE=1", "b": "2/2 MODE=1", "c": "2/2 MODE=2"} {
		shard, mode, _ := strings.Cut(settings, " ")
		compiler := strings.Replace(target[3], "env ", "env "+mode+" ", 1)
		finish(t, command(t, "run", "k.cl", "--filter=good", target[0], target[1], compiler, "--shard="+shard,
			"--out="+out), 0)
	}
	bitexact(t, 0, "report a b")
	out, err := command(t, "report", "a", "c").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "variables") {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestViewsOfAnOlderReportDoNotRepeatItsSecrets(test *testing.T) {
	t := parallel(test)
	const home, compiler = "/home/someone", `env KEY=zq7w-zq7w /home/someone/cc {in} {out}`
	t.Setenv("HOME", home)
	const failure = `"status": "error", "reason": "does not build",` +
		`"log": "/home/someone/cc: no licence for zq7w-zq7w",` +
		`"replay": "bitexact run /home/someone/k.cl --compiler '` + compiler + `'"`
	scratch(t, "old/report.json", `{"format": 1, "run": "R", "compiler": "`+compiler+`",
		"device": {"target": "custom+sim", "options": "'KEY=zq7w-zq7w' /home/someone/cc '{in}' '{out}'"},
		"results": [{"id": "k/clz_uint/a", `+failure+`}, {"id": "k/clz_uint/b", "status": "missing"}]}`,
		"old/journal.jsonl", `{"run": "R", "result": {"id": "k/clz_uint/b", `+failure+`}}`)
	const replay = `bitexact run "${HOME}"/k.cl --compiler 'env KEY=${KEY} ${HOME}/cc {in} {out}'`
	write(t, "site/printed.txt", finish(t, command(t, "report", "old", "--out=site", "--details"), 0, replay))
	lacks(t, "site", keyMark, home)
}
