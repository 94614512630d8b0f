package main

import (
	"os"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

func TestReportFailsOnLessThanAWholeRun(test *testing.T) {
	t := parallel(test)
	scratch(t)
	pass, shard := result.Result{ID: "s/t/a", Status: result.Pass}, func(i int) result.Run {
		return result.Run{Shards: &result.Shards{Have: []int{i}, Of: 2}}
	}
	for dir, r := range map[string]*result.Report{
		"whole":  result.NewReport(result.Run{}, []result.Result{pass, {ID: "s/t/b", Status: result.Fail}}),
		"s1":     result.NewReport(shard(1), []result.Result{pass}),
		"s2":     result.NewReport(shard(2), []result.Result{{ID: "s/t/b", Status: result.Missing}}),
		"killed": result.NewReport(result.Run{}, []result.Result{pass, {ID: "s/t/b", Status: result.Missing}}),
		"empty":  result.NewReport(result.Run{}, []result.Result{{ID: "s/t/a", Status: result.Skip}}),
	} {
		testenv.Must(t, result.WriteReport(t.Path(dir), r))
	}
	bitexact(t, 0, "report whole", "not conformant")
	bitexact(t, 1, "report s1", "missing shard 2 of 2")
	bitexact(t, 1, "report s1 s2 --out merged", "no result for 1 planned kernel", "wrote merged/report.html")
	bitexact(t, 1, "report whole killed --format html", "killed: no result")
	bitexact(t, 1, "report empty", "nothing was checked")
	bitexact(t, 1, "diff whole killed", "fail -> missing")
	bitexact(t, 1, "diff whole empty", "pass -> skip")
	bitexact(t, 1, "diff empty empty", "nothing was checked")
	bitexact(t, 0, "diff s1 s1")
}

func TestAWorseFailureFailsTheJob(test *testing.T) {
	t := parallel(test)
	wrongBelow := func(limit string, changes ...string) string {
		return ptxHead + kernel(t, dialect.PTX, "popc_uchar", "x",
			append(changes, "\tpopc.b32", "setp.lt.u32 %p0, %r5, "+limit+"; @%p0 xor.b32 %r5, %r5, 1; popc.b32")...)
	}
	scratch(t, "mine.ptx", wrongBelow("26"), "flake.csv", "mine/popc_uchar/x,Flake\n")
	bitexact(t, 1, "run mine.ptx --write-baseline known.csv --out old", "26 of 256")
	bitexact(t, 0, "run mine.ptx --baseline known.csv --seed 3")
	bitexact(t, 1, "run mine.ptx --baseline flake.csv", "failed every time")
	for text, says := range map[string]string{
		wrongBelow("256"):                      "up from 26 of 256",
		wrongBelow("26", "setp.ge", "setp.gt"): "now writes outside",
		wrongBelow(",,"):                       "new error",
	} {
		write(t, "mine.ptx", text)
		bitexact(t, 1, "run mine.ptx --baseline known.csv --out new", says)
		bitexact(t, 1, "diff old new", "1 regressed")
	}
}

func TestAnUnwritableOutputIsRefusedBeforeTheRun(test *testing.T) {
	t := parallel(test)
	scratch(t, "file", "")
	for _, flag := range []string{"--write-baseline", "--out"} {
		if out := finish(t, command(t, "run", "geometrics", flag, "file/x"), 2,
			"not a directory"); strings.Contains(out, "PASSED") {
			t.Errorf("with %s the run went ahead:\n%s", flag, out)
		}
	}
	if left, _ := os.ReadDir(t.dir); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}
