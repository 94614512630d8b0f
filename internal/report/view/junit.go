package view

import (
	"encoding/xml"
	"io"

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
}

// junitMessage has its text twice over, since some readers show only the attribute and some only the body.
type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Body    string `xml:",chardata"`
}

func writeJUnit(w io.Writer, r *result.Report) error {
	properties := []junitProperty{{"Verdict", string(r.Verdict)}}
	for _, fact := range result.Facts(r.Run) {
		properties = append(properties, junitProperty{fact.Name, usertext.Line(fact.Value)})
	}
	bySuite := map[string][]result.Result{}
	for _, res := range r.Results {
		bySuite[res.ID.Suite()] = append(bySuite[res.ID.Suite()], res)
	}
	file := junitFile{Name: "bitexact: " + usertext.Line(result.Title(r.Run))}
	for _, row := range result.BySuite(r.Results) {
		suite := newJUnitSuite(row.Name, bySuite[row.Name])
		suite.Properties = properties
		file.Suites = append(file.Suites, suite)
		file.Tests += suite.Tests
		file.Failures += suite.Failures
		file.Errors += suite.Errors
	}
	text, err := xml.MarshalIndent(file, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

func newJUnitSuite(name string, results []result.Result) junitSuite {
	suite := junitSuite{Name: usertext.Line(name)}
	var total float64
	for _, r := range results {
		c := junitCase{Class: suite.Name, Name: usertext.Line(string(r.ID)), Time: seconds(r.Seconds)}
		failure := func() *junitMessage {
			return &junitMessage{usertext.Line(result.Headline(r)), string(r.Status), report.Failure(r)}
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
		case r.Known:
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
