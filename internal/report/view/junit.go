package view

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

// junitMessage has its text twice over, since some readers show only the attribute and some only the body.
type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Body    string `xml:",chardata"`
}

func renderJUnit(r *result.Report) ([]byte, error) {
	properties := []junitProperty{{"Verdict", string(r.Verdict)}}
	for _, fact := range result.Facts(r.Run) {
		properties = append(properties, junitProperty{fact.Name, usertext.Line(fact.Value)})
	}
	for _, gap := range r.Gaps {
		properties = append(properties, junitProperty{"Left out", usertext.Line(gap)})
	}
	bySuite := result.Split(r.Results, func(res result.Result) string { return res.ID.Suite() })
	causes := result.CauseOf(r.Causes)
	file := junitFile{Name: "bitexact: " + usertext.Line(result.Title(r.Run))}
	for _, row := range result.BySuite(r.Results) {
		file.Suites = append(file.Suites, newJUnitSuite(row.Name, bySuite[row.Name], causes))
	}
	if whole := wholeRun(r); whole != nil {
		file.Suites = append(file.Suites, newJUnitSuite("bitexact", whole, nil))
	}
	for i, suite := range file.Suites {
		file.Suites[i].Properties = properties
		file.Tests += suite.Tests
		file.Failures += suite.Failures
		file.Errors += suite.Errors
	}
	text, err := xml.MarshalIndent(file, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text), err
}

// wholeRun stands in for what fails a job and is no kernel's result, since a CI server reads only the cases.
func wholeRun(r *result.Report) (cases []result.Result) {
	add := func(name, reason string) {
		cases = append(cases,
			result.Result{ID: result.NewID("bitexact", "run", name), Status: result.Missing, Reason: reason})
	}
	if gaps := r.Unfinished(); len(gaps) > 0 && result.Count(r.Results)[result.Missing] == 0 {
		add("whole", strings.Join(gaps, "; "))
	}
	if err := r.StrictError(); err != nil {
		add("ignored", err.Error())
	}
	if len(r.Unmet) > 0 {
		add("unmet", strings.Join(r.Unmet, "; "))
	}
	return cases
}

// junitOutput is what a case has to tell, whatever its status.
func junitOutput(r result.Result) string {
	lines := report.Advisories([]result.Result{r})
	if r.Worst != nil {
		lines = append(lines, report.Worst(*r.Worst))
	}
	if r.Loosened {
		lines = append(lines, result.LoosenedText)
	}
	return strings.Join(lines, "\n")
}

func newJUnitSuite(name string, results []result.Result, causes map[result.ID]*result.Cause) junitSuite {
	suite := junitSuite{Name: usertext.Line(name)}
	var total float64
	for _, r := range results {
		c := junitCase{
			Class: suite.Name, Name: usertext.Line(string(r.ID)), Time: seconds(r.Seconds), Output: junitOutput(r),
		}
		failure := func() *junitMessage {
			body := report.Failure(r)
			if cause := causes[r.ID]; cause != nil && r.Failed() {
				body += "\n  cause: " + usertext.Line(cause.Title) + "\n  clause: " + usertext.Line(cause.Clause)
			}
			return &junitMessage{usertext.Line(result.Headline(r)), string(r.Shown()), body}
		}
		switch {
		case r.Fixed:
			const message = "passes, but the baseline lists it as a failure"
			c.Failure = &junitMessage{message, "unexpected pass", message}
			suite.Failures++
		case r.Status == result.Pass:
		case r.Status == result.Skip:
			c.Skipped = &junitMessage{Message: usertext.Line(r.Reason), Body: usertext.Line(r.Reason)}
			suite.Skipped++
		case r.Known && r.Failed():
			c.Skipped = &junitMessage{Message: "known failure: " + failure().Message, Body: failure().Body}
			suite.Skipped++
		case r.Status == result.Fail || r.Status == result.Flaky:
			c.Failure = failure()
			suite.Failures++
		default:
			c.Error = failure()
			suite.Errors++
		}
		suite.Cases = append(suite.Cases, c)
		total += r.Seconds
	}
	suite.Tests, suite.Time = len(results), seconds(total)
	return suite
}
