package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// data is what the page's script draws from. All of its text has been made safe to show.
type data struct {
	Tags     []string  `json:"tags"`
	Kernels  []kernel  `json:"kernels"`
	Findings []finding `json:"findings"` // and advisories
	// Notes holds each distinct remark on an outcome once. The first is empty.
	Notes []string `json:"notes"`
}

// kernel is a row of the table of results. The keys are short because there are so many.
type kernel struct {
	ID         string     `json:"id"`
	Extensions []string   `json:"x"`
	Pair       string     `json:"p,omitempty"`
	Function   string     `json:"w,omitempty"` // if it has a worst error
	Outcomes   []*outcome `json:"o"`           // by run, and nil where a run did not plan the kernel
}

type outcome struct {
	Status     result.Status `json:"s"`
	Inputs     uint64        `json:"i,omitempty"`
	Exhaustive bool          `json:"e,omitempty"`
	Seconds    float32       `json:"t,omitempty"`
	MaxULP     float64       `json:"u,omitempty"`
	Note       int           `json:"n,omitempty"`
	Finding    int           `json:"f,omitempty"` // from 1
	Advisories []int         `json:"a,omitempty"` // likewise, among the findings
}

type finding struct {
	Run       int           `json:"run"`
	Status    result.Status `json:"status"`
	Known     bool          `json:"known,omitempty"`
	Title     string        `json:"title"`
	Members   string        `json:"members,omitempty"`
	Shown     string        `json:"shown"` // the kernel that the rest is about
	Headline  string        `json:"headline"`
	Examples  []example     `json:"examples,omitempty"`
	Diagnosis []string      `json:"diagnosis,omitempty"`
	Log       string        `json:"log,omitempty"`
	Replay    string        `json:"replay,omitempty"`
}

type example struct {
	Place string       `json:"place"`
	Got   result.Value `json:"got"`
	Want  result.Value `json:"want"`
	Note  string       `json:"note,omitempty"`
}

func newData(runs []run) data {
	d := data{Kernels: []kernel{}, Findings: []finding{}, Notes: []string{""}}
	rows, notes := map[result.ID]int{}, map[string]int{"": 0}
	for i, run := range runs {
		d.Tags = append(d.Tags, run.Tag)
		findingOf := map[result.ID]int{}
		for _, f := range run.Findings {
			d.Findings = append(d.Findings, newFinding(i, f))
			for _, id := range f.Kernels {
				findingOf[id] = len(d.Findings)
			}
		}
		advisoriesOf := map[result.ID][]int{}
		for _, f := range run.Advisories {
			d.Findings = append(d.Findings, newFinding(i, f))
			for _, id := range f.Kernels {
				advisoriesOf[id] = append(advisoriesOf[id], len(d.Findings))
			}
		}
		for _, r := range run.Results {
			if _, ok := rows[r.ID]; !ok {
				rows[r.ID] = len(d.Kernels)
				d.Kernels = append(d.Kernels, kernel{usertext.Line(string(r.ID)), lines(result.Extensions(r)), conversion(r), "", make([]*outcome, len(runs))})
			}
			if r.Worst != nil {
				d.Kernels[rows[r.ID]].Function = usertext.Line(r.Function())
			}
			note := usertext.Line(remark(r))
			if _, ok := notes[note]; !ok {
				notes[note] = len(d.Notes)
				d.Notes = append(d.Notes, note)
			}
			d.Kernels[rows[r.ID]].Outcomes[i] = &outcome{
				r.Shown(), r.Inputs, r.Exhaustive, float32(r.Seconds), worstULP(r), notes[note], findingOf[r.ID], advisoriesOf[r.ID],
			}
		}
	}
	slices.SortFunc(d.Kernels, func(a, b kernel) int { return cmp.Compare(a.ID, b.ID) })
	return d
}

// worstULP is measured from the exact value where that is known, and otherwise from the reference's.
func worstULP(r result.Result) float64 {
	if r.Worst != nil {
		return r.Worst.ULP
	}
	return r.MaxULP
}

func remark(r result.Result) string {
	switch {
	case r.Fixed:
		return "the baseline lists it as a failure"
	case r.Status == result.Pass && r.Loosened:
		return result.LoosenedText
	case r.Status == result.Pass:
		return ""
	case r.Known:
		return fmt.Sprint("known: ", result.Headline(r))
	}
	return result.Headline(r)
}

func newFinding(run int, f result.Finding) finding {
	shown := finding{
		Run: run, Status: f.Shown(), Known: f.Known,
		Title: usertext.Line(f.Title()), Members: usertext.Line(f.Members()), Shown: usertext.Line(string(f.ID)),
		Headline: usertext.Line(result.Headline(f.Result)), Diagnosis: lines(f.Diagnosis),
		Log: usertext.Lines(result.TrimLog(f.Log)), Replay: usertext.Line(f.Replay),
	}
	if f.Expression != "" {
		shown.Diagnosis = append(shown.Diagnosis, usertext.Line("computes: "+f.Expression))
	}
	if alone := result.Alone(f.Result); alone != "" {
		shown.Diagnosis = append(shown.Diagnosis, usertext.Line(alone))
	}
	value := func(v result.Value) result.Value {
		return result.Value{Bits: usertext.Line(v.Bits), Value: usertext.Line(v.Value)}
	}
	for _, m := range f.Examples {
		shown.Examples = append(shown.Examples, example{usertext.Line(m.Place()), value(m.Got), value(m.Want), usertext.Line(m.Note)})
	}
	return shown
}

func lines(texts []string) []string {
	safe := make([]string, len(texts))
	for i, text := range texts {
		safe[i] = usertext.Line(text)
	}
	return safe
}
