package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

func wantFiles(t *sandbox, dir, want string) {
	t.Helper()
	entries, _ := os.ReadDir(t.Path(dir))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("%s holds %q, not %q", dir, got, want)
	}
}

// unfinish takes the last result out of a report, as if its run had been killed.
func unfinish(t *sandbox, dir string) {
	t.Helper()
	r := load(t, dir)
	r.Results[len(r.Results)-1].Status = result.Missing
	testenv.Must(t, result.WriteReport(t.Path(dir), r))
}

func popcounts(t *sandbox, labels ...string) (text string) {
	for _, label := range labels {
		text += kernel(t, dialect.PTX, "popc_uchar", label)
	}
	return ptxHead + text
}

func TestOnlyOneBuildOfACompilerMakesARun(test *testing.T) {
	t := parallel(test)
	const parameters = "(global uint *out, global uint *a, uint n) {}\n"
	scratch(t, "k.cl", "kernel void clz_uint__a"+parameters+"kernel void clz_uint__b"+parameters,
		"cc.sh", `echo "$1" >> calls.log; exec sh "$(dirname "$0")/real.sh" "$@"`, "real.sh", planted,
		"head.txt", ptxHead, "clz.txt", kernel(t, dialect.PTX, "clz_uint", "NAME"))
	run := func(status int, args string, texts ...string) {
		t.Helper()
		words := []string{"run", "k.cl", "--target=custom+sim", "--source=opencl", "--compiler=sh cc.sh {in} {out}"}
		finish(t, command(t, append(words, strings.Fields(args)...)...), status, texts...)
	}
	run(0, "--resume --out nightly --timeout 90s")
	run(0, "--shard 1/2 --out s1")
	run(0, "--out killed")
	unfinish(t, "killed")
	run(0, "--resume --out killed", "kept 1 result, with 1 kernel left")
	if kept, timeout := load(t, "killed").Kept, load(t, "nightly").Timeout.String(); kept != 1 || timeout != "1m30s" {
		t.Errorf("the reports say that %d are kept, and that the timeout is %q", kept, timeout)
	}
	bitexact(t, 0, "report nightly --format markdown", "1m30s")

	write(t, "real.sh", strings.Replace(planted, `sed "s/`, `sed "s/clz.b32/popc.b32/; s/`, 1))
	run(1, "--resume --out nightly", "is finished", "2 fail")
	unfinish(t, "killed")
	run(1, "--resume --out killed", "starts anew", "build of the compiler", "2 fail")
	run(min(1, 2-len(results(t, "s1"))), "--shard 2/2 --out s2") // one shard has the one test
	bitexact(t, 2, "report s1 s2", "build of the compiler")
}

func TestADriverHasOneDigestWhateverItHasCached(test *testing.T) {
	t := parallel(test)
	testenv.PoCL(t)
	scratch(t, "k.cl", kernel(t, dialect.OpenCL, "popc_uchar", "x"))
	t.Setenv("POCL_CACHE_DIR", t.TempDir())
	bitexact(t, 0, "run k.cl --target opencl --out cold")
	bitexact(t, 0, "run k.cl --target opencl --out warm")
	if cold, warm := load(t, "cold").Tools, load(t, "warm").Tools; cold == "" || cold != warm {
		t.Errorf("the digests are %q and %q", cold, warm)
	}
}

func TestNoRunLosesAnEarlierReport(test *testing.T) {
	t := parallel(test)
	scratch(t, "k.ptx", popcounts(t, "a", "b", "c"))
	for _, filter := range []string{".", "/a", "/b", "/c"} {
		bitexact(t, 0, "run k.ptx --out out --filter "+filter)
	}
	for name, want := range map[string]string{"previous.1.": "a b c", "previous.2.": "a", "previous.": "b", "": "c"} {
		ids := strings.Join(slices.Sorted(maps.Keys(results(t, "out/report."+name+"json"))), " ")
		if got := strings.ReplaceAll(ids, "k/popc_uchar/", ""); got != want {
			t.Errorf("report.%sjson holds %q", name, got)
		}
	}
	// A merged report has no id by which to tell it from the next.
	for seed := range 2 {
		bitexact(t, 0, fmt.Sprint("run k.ptx --out s1 --shard 1/2 --seed ", seed))
		bitexact(t, 0, fmt.Sprint("run k.ptx --out s2 --shard 2/2 --seed ", seed))
		bitexact(t, 0, "report s1 s2 --out site")
		bitexact(t, 0, "report s1 s2 --out site")
	}
	if kept, _ := filepath.Glob(t.Path("site/report.previous*")); len(kept) != 1 || load(t, kept[0]).Seed != 0 {
		t.Errorf("the site keeps %q", kept)
	}
}

func TestARefusalLeavesNothingToPublish(test *testing.T) {
	t := parallel(test)
	scratch(t, "k.ptx", popcounts(t, "a"))
	bitexact(t, 0, "run k.ptx --out green")
	for i, args := range []string{
		"run k.ptx --target nonsense", "run k.ptx --depth full", "run k.ptx --seed x", "run absent.ptx",
		"run k.ptx --filter zz", "run k.ptx --baseline absent.csv", "report absent",
	} {
		out := fmt.Sprint("out", i)
		bitexact(t, 0, "report green --out "+out)
		bitexact(t, 2, args+" --out "+out, "set aside as report.previous.json")
		wantFiles(t, out, "report.previous.json")
	}
	bitexact(t, 2, "report out0", "was refused")
	bitexact(t, 0, "report green --out green")
	bitexact(t, 2, "report green absent --out green")
	bitexact(t, 0, "run k.ptx --out green")
	wantFiles(t, "green", "report.json report.previous.json")
}

func TestReportsThatDoNotMergeLeaveNoEarlierView(test *testing.T) {
	t := parallel(test)
	scratch(t, "k.ptx", popcounts(t, "a"), "l.ptx", popcounts(t, "a"))
	bitexact(t, 0, "run k.ptx --out k")
	bitexact(t, 0, "run l.ptx --out l")
	bitexact(t, 0, "report k l --out site", "junit.xml")
	bitexact(t, 0, "run l.ptx --out l --seed 1")
	bitexact(t, 1, "report k l --out site", "l is not merged with k", "seed")
	wantFiles(t, "site", "report.html report.md report.previous.json")
	bitexact(t, 0, "report l l/report.previous.json --out site")
}

func TestAUsersOwnFileIsNeverReplaced(test *testing.T) {
	t := parallel(test)
	scratch(t, "k.ptx", popcounts(t, "a"), "config.h", "#define N 1\n")
	bitexact(t, 0, "run k.ptx --out green")
	for name, text := range map[string]string{
		"report.json": `{"format": 1, "sales": []}`, "journal.jsonl": `{"run":"a","loss":1}` + "\n",
		"report.html": "<!doctype html>\n<title>Mine</title>", "report.md": "## Mine\n",
		"cts.json":  `{"cmd": "test_basic"}`,
		"junit.xml": "<?xml version=\"1.0\"?>\n<testsuites name=\"mine\"/>", "results.csv": "dEQP-VK.api,Pass,0.1\n",
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, name), text)
		bitexact(t, 2, "report green --out "+dir, name+" is not bitexact's")
		wantFiles(t, dir, name)
		bitexact(t, map[bool]int{true: 2}[name == "report.json" || name == "journal.jsonl"], "run k.ptx --out "+dir)
		if got := read(t, filepath.Join(dir, name)); got != text {
			t.Errorf("%s now holds %.80q", name, got)
		}
	}
	bitexact(t, 2, "run k.ptx --write-baseline config.h", "is no baseline")
	bitexact(t, 2, "report green --write-baseline config.h", "is no baseline")
}

func TestAnUnknownVariableIsRefused(test *testing.T) {
	t := parallel(test)
	scratch(t, "k.ptx", popcounts(t, "a"))
	t.Setenv("BITEXACT_JOBS", "1") // which list does not take
	bitexact(t, 0, "list k.ptx")
	for _, name := range []string{"BITEXACT_LEVLE", "bitexact_level"} { //nolint:misspell // on purpose
		cmd := command(t, "run", "k.ptx")
		cmd.Env = append(cmd.Env, name+"=full")
		finish(t, cmd, 2, name, `did you mean "BITEXACT_LEVEL"`)
	}
}
