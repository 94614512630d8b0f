package page

import (
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// data is what the page's script draws from. All of its text has been made safe to show.
// js/data.js reads it. The keys of what there is one of for each result are short.
type data struct {
	Tags     []string     `json:"tags"`
	Texts    pool[string] `json:"texts"`
	Facets   pool[facets] `json:"facets"`
	Causes   []causeData  `json:"causes"`
	Findings []finding    `json:"findings"` // and advisories
	Kernels  []kernel     `json:"kernels"`
}

// kernel is a row of the table of results.
type kernel struct {
	ID       string     `json:"id"`
	Function text       `json:"f,omitempty"` // if that is not its test's name
	Outcomes []*outcome `json:"o"`           // by run, and nil where a run did not plan the kernel
}

// outcome is a kernel's result in one run.
type outcome struct {
	Status     text      `json:"s"`
	Facets     int       `json:"k"`
	Inputs     uint64    `json:"i,omitempty"`
	Exhaustive bool      `json:"e,omitempty"`
	Millis     int64     `json:"t,omitempty"`
	ULP        text      `json:"u,omitempty"`
	Remark     text      `json:"r,omitempty"`
	Accounts   []account `json:"a,omitempty"`
}

func newData(runs []run) *data {
	d := &data{Causes: []causeData{}, Findings: []finding{}, Kernels: []kernel{}}
	d.line("")
	rows, accounts := map[result.ID][]result.Result{}, make([]map[result.ID][]account, len(runs))
	for i, run := range runs {
		d.Tags, accounts[i] = append(d.Tags, run.Tag), d.addFindings(i, run)
		for _, r := range run.Results {
			if rows[r.ID] == nil {
				rows[r.ID] = make([]result.Result, len(runs))
			}
			rows[r.ID][i] = r
		}
	}
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		k := kernel{ID: usertext.Line(string(id)), Outcomes: make([]*outcome, len(runs))}
		for i, r := range rows[id] {
			if r.Status == "" {
				continue
			}
			if _, test, _ := id.Parts(); r.Function() != test {
				k.Function = d.line(r.Function())
			}
			f := newFacets(runs[i], r, rows[id])
			k.Outcomes[i] = &outcome{
				Status: d.line(string(r.Shown())), Facets: d.Facets.add(f.key(), f), Inputs: r.Inputs,
				Exhaustive: r.Exhaustive,
				Millis:     int64(r.Seconds*1000 + 0.5), ULP: d.line(worstULP(r)), Remark: d.line(remark(r)),
				Accounts: accounts[i][id],
			}
		}
		d.Kernels = append(d.Kernels, k)
	}
	return d
}

// worstULP is measured from the exact value where that is known, and otherwise from the reference's.
func worstULP(r result.Result) string {
	switch {
	case r.Worst != nil:
		return r.Worst.ErrorText()
	case r.MaxULP > 0:
		return result.FormatULP(r.MaxULP)
	}
	return ""
}

func remark(r result.Result) string {
	switch {
	case r.Fixed:
		return "the baseline lists it as a failure"
	case r.Status == result.Pass && r.Loosened:
		return result.LoosenedText
	case r.Status == result.Pass:
		return ""
	}
	return result.Headline(r)
}
