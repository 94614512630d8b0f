package main

import (
	"os"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

func TestALooserRuleOrANaNIsARegression(test *testing.T) {
	t := parallel(test)
	testenv.PoCL(t)
	scratch(t, "worse.cl", read(t, "testdata/worse.cl"))
	const run = "run worse.cl --target opencl --build-options -DW="
	bitexact(t, 1, run+"'exp(a[i])*1.000002f' --out old --write-baseline known.csv")
	bitexact(t, 1, run+"NAN --out nan --baseline known.csv", "new fail", "NaN")
	bitexact(t, 1, "diff old nan", "1 regressed", "NaN")
	bitexact(t, 0, "diff nan old", "0 regressed")

	bitexact(t, 1, run+"'exp(a[i])' --build-options -cl-fast-relaxed-math --out relaxed --baseline known.csv",
		"against the baseline: OpenCL's relaxed bounds")
	bitexact(t, 1, "diff old relaxed", "OpenCL's relaxed bounds", "shows no fix", "1 regressed, 0 fixed")
}

func TestAskingLessIsARegression(test *testing.T) {
	t := parallel(test)
	scratch(t, "k.ptx", popcounts(t, "a"))
	bitexact(t, 0, "run k.ptx --out less")
	for flags, says := range map[string]string{
		"--strict": "--strict is dropped", "--max-ulp 0.5": "--max-ulp 0.5 is dropped",
		"--level full": "down from full",
	} {
		bitexact(t, 0, "run k.ptx --out more "+flags)
		bitexact(t, 1, "diff more less", says)
		bitexact(t, 0, "diff less more")
	}
}

func TestCheckingLessThanTheBaselineIsNews(test *testing.T) {
	t := parallel(test)
	scratch(t, "k.ptx", popcounts(t, "a", "b"))
	bitexact(t, 0, "run k.ptx --strict --write-baseline known.csv")
	bitexact(t, 0, "run k.ptx --strict --baseline known.csv --filter /a")
	bitexact(t, 1, "run k.ptx --baseline known.csv", "--strict is dropped")
	bitexact(t, 1, "run k.ptx --strict --baseline known.csv --without fp64 --out out", "fp64 is lost")
	bitexact(t, 0, "report out --format junit", `errors="1"`, "fp64 is lost")
	write(t, "images.csv", strings.Replace(read(t, "known.csv"), "extensions=", "extensions=images+", 1))
	bitexact(t, 1, "run k.ptx --strict --baseline images.csv", "images is lost")
	write(t, "k.ptx", popcounts(t, "a"))
	bitexact(t, 1, "run k.ptx --strict --baseline known.csv", "down from 2 to 1")
	bitexact(t, 0, "run k.ptx --write-baseline known.csv")
	bitexact(t, 0, "run k.ptx --baseline known.csv")
}

func TestRequireFailsARunThatLacksTheExtension(test *testing.T) {
	t := parallel(test)
	scratch(t, "k.ptx", popcounts(t, "a"))
	bitexact(t, 0, "run k.ptx --require FP64 --require int64")
	bitexact(t, 1, "run k.ptx --require fp64 --require images --out out", "the target lacks images")
	bitexact(t, 0, "report out --format html", "the target lacks images")
	bitexact(t, 2, "run k.ptx --require fp46", `did you mean "fp64"`)
	bitexact(t, 2, "run k.ptx --require fp64 --without fp64", "both name fp64")
}

func TestARetryIsNoGreenerForWritingItsBaseline(test *testing.T) {
	t := parallel(test)
	right, wrong := popcounts(t, "x"), ptxHead+kernel(t, dialect.PTX, "popc_uchar", "x", "popc.b32", "clz.b32")
	scratch(t, "k.ptx", right)
	const both = "run k.ptx --baseline known.csv --write-baseline "
	bitexact(t, 0, both+"known.csv")
	testenv.Must(t, os.Symlink("known.csv", t.Path("link.csv")))
	write(t, "k.ptx", wrong)
	for _, name := range []string{"known.csv", "link.csv", "./known.csv"} {
		bitexact(t, 1, both+name, "1 new failure", "is left as it is")
	}
	bitexact(t, 1, "run k.ptx --write-baseline known.csv")
	bitexact(t, 0, both+"known.csv", "1 known failure")
	write(t, "k.ptx", right)
	bitexact(t, 1, both+"known.csv", "1 passed unexpectedly")
	bitexact(t, 0, both+"known.csv", "0 known failures")
}

func TestARerunThatAsksLessShowsNoFix(test *testing.T) {
	t := parallel(test)
	text := func(changes ...string) string {
		return ptxHead + kernel(t, dialect.PTX, "popc_uint", "x", changes...) +
			kernel(t, dialect.PTX, "clz_ulong", "x", "clz.b64", "popc.b64")
	}
	scratch(t, "k.ptx", text("popc.b32", "clz.b32"))
	bitexact(t, 1, "run k.ptx --strict --out bad")
	write(t, "k.ptx", text())
	bitexact(t, 0, "run k.ptx --strict --only-failed bad --filter popc")
	bitexact(t, 1, "run k.ptx --only-failed bad --filter popc", "--strict is dropped")
	bitexact(t, 1, "run k.ptx --strict --only-failed bad --without int64", "now skipped: k/clz_ulong/x")
	write(t, "k.ptx", ptxHead+kernel(t, dialect.PTX, "popc_uint", "x"))
	bitexact(t, 1, "run k.ptx --strict --only-failed bad", "now gone: k/clz_ulong/x")
}
