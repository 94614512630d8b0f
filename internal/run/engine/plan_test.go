package engine

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/suite"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/target"
)

var device = target.Device{
	Dialects: []dialect.Dialect{dialect.OpenCL, dialect.PTX}, OpenCLC: 120,
	Extensions: []target.Extension{{Name: ext.FP16, Present: true}},
}

func TestEachKernelRunsOrSaysWhyNot(t *testing.T) {
	cl := []string{"k.cl"}
	s := &suite.Suite{Suite: manifest.Suite{Name: "s",
		Tests: []manifest.Test{{Name: "t", Op: "clz_uint", Kernels: []manifest.Kernel{
			{Label: "both", Files: []string{"k.ptx"}}, {Label: "cuda", Files: []string{"k.cu"}},
			{Label: "both", Files: cl},
			{Label: "v2", Files: []string{"k.cu"}, Width: 2}, {Label: "newer", Files: cl, OpenCLC: 200},
			{Label: "unchosen", Files: cl},
			{Label: "double", Files: cl, Requires: []ext.Name{ext.FP64}},
			{Label: "half", Files: cl, Requires: []ext.Name{ext.FP16}},
		}}}}}
	p := NewPlan(s, device, Choice{Filter: regexp.MustCompile("/t/[^u]"), Without: []ext.Name{ext.FP16}})
	var got []string
	for _, k := range p.Tests[0].Kernels {
		got = append(got, fmt.Sprintf("%s %s %s", k.Shape.Label, k.File, k.Planned.Skip))
	}
	want := []string{
		"both k.cl ", "cuda  dialect", "v2  dialect", "newer k.cl dialect", "double k.cl extension", "half k.cl user",
	}
	if !slices.Equal(got, want) || p.Matched != 1 || len(p.Runnable["k.cl"]) != 2 {
		t.Errorf("got %q, of which %d match, and %d could run", got, p.Matched, len(p.Runnable["k.cl"]))
	}
}

func TestAKernelThatHasNoFormNeedsNothingOfAnotherVendor(t *testing.T) {
	s := &suite.Suite{Suite: manifest.Suite{Name: "s",
		Tests: []manifest.Test{{Name: "t", Op: "clz_uint", Kernels: []manifest.Kernel{
			{Label: "cuda", Files: []string{"k.cu"}, Requires: []ext.Name{ext.FP64, ext.FP8, ext.SM90}},
		}}}}}
	if got := NewPlan(s, device, Choice{}).Results()[0].Requires; !slices.Equal(got, []ext.Name{ext.FP64}) {
		t.Error(got)
	}
}

func TestShardsDivideASuite(t *testing.T) {
	s, err := suite.Load("commonfns", nil)
	testenv.Must(t, err)
	whole, seen := NewPlan(s, device, Choice{}).Results(), map[result.ID]int{}
	for i := range 3 {
		part := NewPlan(s, device, Choice{Shard: Shard{i + 1, 3}}).Results()
		if len(part) < len(whole)/6 {
			t.Errorf("shard %d has %d of %d kernels", i+1, len(part), len(whole))
		}
		for _, r := range part {
			seen[r.ID]++
		}
	}
	for _, r := range whole {
		if seen[r.ID] != 1 {
			t.Errorf("%s is in %d shards", r.ID, seen[r.ID])
		}
	}
}

func TestRulesOutOnlyWhatCannotMatch(t *testing.T) {
	rulesOut := func(filter, name string) bool { return Choice{Filter: regexp.MustCompile(filter)}.RulesOut(name) }
	for filter, want := range map[string]bool{
		"^integer/clz": true, "^(integer|math)/": true, `\Ainteger`: true, "^floats": true, "^a|^b": true,
		"integer/": false, "^integer|x": false, "(?i)^FLOAT/": false, "^fl": false, "^.*/clz": false,
		"(?m)^integer": false, "^": false, "^?x": false,
	} {
		if rulesOut(filter, "float") != want {
			t.Errorf("%s: want %v", filter, want)
		}
	}
	random, parts := rand.New(rand.NewPCG(1, 2)), strings.Fields(`^ ^ ^ a b / . * ? | ( ) $ \b [^a] (?i)A`)
	for range 5000 {
		var filter string
		for range 1 + random.IntN(6) {
			filter += parts[random.IntN(len(parts))]
		}
		if re, err := regexp.Compile(filter); err == nil && rulesOut(filter, "ab") {
			if slices.ContainsFunc([]string{"ab/a/a", "ab/b/ab", "ab/ba/c"}, re.MatchString) {
				t.Errorf("%s is ruled out, and matches", filter)
			}
		}
	}
}

// Comparing each of these kernels with every other would take minutes.
func TestManyKernelsOfOneOpArePlannedInLinearTime(t *testing.T) {
	const count = 100_000
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, "kernel void clz_uint__%d(){}\n", i)
	}
	dir := t.TempDir()
	testenv.Must(t, archives.Tree{"k.cl": text}.WriteFolder(dir))
	start := testenv.CPUTime(t)
	s, err := suite.Load(dir, nil)
	testenv.Must(t, err)
	p := NewPlan(s, device, Choice{})
	if spent := testenv.CPUTime(t) - start; p.Matched != count || spent > 30*time.Second {
		t.Errorf("%d kernels took %v", p.Matched, spent)
	}
}
