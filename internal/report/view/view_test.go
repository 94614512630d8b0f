package view

import (
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

const hostile = "=cmd|'x'!A1 </script><img src=x onerror=alert(1)> ]]> \"q\" `t` | [l](u) \x1b[31m\x00\n```\n# h"

func render(t *testing.T, format string) string {
	results := []result.Result{
		{ID: "=evil/<b>/k", Status: result.Error, Reason: hostile, Log: hostile, Replay: hostile},
		{ID: "s/t/advised", Status: result.Pass, Op: hostile, Advisories: []result.Advisory{{Text: hostile, Count: 1}},
			Worst: &result.Worst{Args: []result.Value{{Bits: hostile, Value: hostile}}, Got: result.Value{Bits: hostile}, Curve: []result.Point{{1, 1, 1}}}},
		{ID: "s/t/skipped", Status: result.Skip, Skip: result.SkipDialect, Reason: hostile},
	}
	run := result.Run{Vendor: hostile, Ignored: []string{hostile}, Level: inputs.Quick, Device: target.Device{Target: "opencl", Name: hostile, Driver: hostile, Note: hostile}}
	f, err := Lookup(format)
	var out []byte
	if err == nil {
		out, err = f.Render([]result.Source{{Path: "r", Report: result.NewReport(run, results)}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestTextStaysText(t *testing.T) {
	for _, format := range Names() {
		if out := render(t, format); strings.ContainsAny(out, "\x1b\x00") {
			t.Errorf("%s holds a control character", format)
		}
	}
	for line := range strings.Lines(render(t, "csv")) {
		if strings.Count(line, ",") != 2 || strings.HasPrefix(line, "=") {
			t.Errorf("the CSV has the line %q", line)
		}
	}
	var junit struct {
		Errors []string `xml:"testsuite>testcase>error"`
	}
	if err := xml.Unmarshal([]byte(render(t, "junit")), &junit); err != nil || len(junit.Errors) != 1 || !strings.Contains(junit.Errors[0], "</script><img") {
		t.Errorf("JUnit gives %q, %v", junit.Errors, err)
	}
	var cts struct{ Results map[string]string }
	if err := json.Unmarshal([]byte(render(t, "cts")), &cts); err != nil || cts.Results["=evil/<b>/k"] != "fail" {
		t.Errorf("the CTS file gives %v, %v", cts, err)
	}
	var page strings.Builder
	github := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := github.Convert([]byte(render(t, "markdown")), &page); err != nil || !strings.Contains(page.String(), "&lt;img") {
		t.Errorf("the Markdown gives %s, %v", &page, err)
	}
	for _, live := range []string{"<img", "</script", "<a ", "<b>", "<h1"} {
		if strings.Contains(page.String(), live) {
			t.Errorf("the Markdown gives a live %s in %s", live, &page)
		}
	}
}
