package page_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/report/view/page"
	"github.com/bitexact/bitexact/internal/result"
)

const many = 50_000

func bytesOf(t testing.TB, address string) int64 {
	info, err := os.Stat(strings.TrimPrefix(address, "file://"))
	testenv.Must(t, err)
	return info.Size()
}

// What keeps the page quick is that its elements are few and its file is small. The benchmarks have the times.
func TestThePageOfManyResultsIsSmall(t *testing.T) {
	if size := bytesOf(t, publish(t, large(many, 100))); size > 120*many {
		t.Errorf("with few failures it has %d bytes", size)
	}
	r := large(many, 1)
	address, last := publish(t, r), r.Results[many-1]
	if size := bytesOf(t, address); size > 350*many {
		t.Errorf("with nothing but failures it has %d bytes", size)
	}
	b := open(t, address+"#at=kernel:"+string(last.ID), laptop)
	bounded := func(when string) {
		if n := eval[int](b, `document.querySelectorAll("*").length`); n > 8000 {
			t.Errorf("%s it has %d elements", when, n)
		}
	}
	b.wantSeen("#results .finding summary", string(last.ID))
	b.wantText("#results .finding", result.Headline(last), last.Replay, "report.json has them")
	bounded("at the last kernel")
	b.click("#results a", "Go to its finding")
	b.wantSeen("#findings .finding[open] summary", last.ID.Test())
	b.wantText("#findings .finding[open]", "input ")
	b.click("#findings .earlier", "")
	bounded("at the last finding")
	if b.search("double"); b.count("#results") != many {
		t.Errorf("the search finds %d", b.count("#results"))
	}
	b.click("#results .more", "")
	bounded("after a search")
}

func BenchmarkManyResults(b *testing.B) {
	for _, every := range []int{100, 1} {
		r := large(many, every)
		address := publish(b, r)
		b.Run(fmt.Sprintf("1 in %d fails/write", every), func(b *testing.B) {
			for b.Loop() {
				_, err := page.Render([]result.Source{{Report: r}})
				testenv.Must(b, err)
			}
			b.ReportMetric(float64(bytesOf(b, address))/1e6, "MB")
		})
		b.Run(fmt.Sprintf("1 in %d fails/open", every), func(b *testing.B) {
			inBrowser(b, address, func(reader tab, _ int) { reader.reload() })
		})
		b.Run(fmt.Sprintf("1 in %d fails/search", every), func(b *testing.B) {
			inBrowser(b, address, func(reader tab, i int) { reader.search(fmt.Sprint("function0", i%10)) })
		})
	}
}

// inBrowser also reports the processor time of the page's process, which other work on the machine does not add to.
func inBrowser(b *testing.B, address string, act func(reader tab, i int)) {
	reader := open(b, address, laptop)
	testenv.Must(b, proto.PerformanceEnable{}.Call(reader.page))
	seconds := func() float64 {
		got, err := proto.PerformanceGetMetrics{}.Call(reader.page)
		testenv.Must(b, err)
		return got.Metrics[slices.IndexFunc(got.Metrics, func(m *proto.PerformanceMetric) bool { return m.Name == "ProcessTime" })].Value
	}
	start := seconds()
	for i := 0; b.Loop(); i++ {
		act(reader, i)
		reader.count("#results") // which waits for the layout
	}
	b.ReportMetric(1000*(seconds()-start)/float64(b.N), "cpu-ms/op")
}
