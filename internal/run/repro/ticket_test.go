package repro

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"
	"text/template"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/report/view"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// rendered returns the text that a reader of some Markdown sees.
func rendered(t *testing.T, markdown []byte) string {
	var page bytes.Buffer
	testenv.Must(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert(markdown, &page))
	return html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page.String(), ""))
}

func TestATicketsCommandIsTheSameInTheFileAndOnThePage(t *testing.T) {
	for _, text := range []string{`a\|b`, `a|b`, `\\|\|`, "a\tb  c", "``` `", "a\nb", `<b>&amp;*x*\`} {
		command, options := "bitexact run --filter '"+text+"'", "-DX="+strings.ReplaceAll(text, "\n", "")
		files, err := Reproducer{
			Run:    result.Run{Device: target.Device{Target: "sim", Options: options}},
			Result: result.Result{ID: "s/t/k", Status: result.Fail, Replay: command},
			Source: target.Source{Dialect: dialect.PTX},
		}.Files()
		testenv.Must(t, err)
		for _, want := range []string{command, options} {
			ticket := files[Ticket]
			if !bytes.Contains(ticket, []byte(want)) || !strings.Contains(rendered(t, ticket), want) {
				t.Errorf("no %q in\n%s", want, ticket)
			}
		}
	}
}

func TestATablesCellKeepsItsText(t *testing.T) {
	page, err := template.New("").Funcs(view.MarkdownFuncs).Parse("| a | b |\n|---|---|\n| {{cell .}} | end |\n")
	testenv.Must(t, err)
	for _, text := range []string{`a\|b`, `\|`, `a\\|\|`, "|`|", ` a `, `a\`} {
		var markdown bytes.Buffer
		testenv.Must(t, page.Execute(&markdown, text))
		if got := rendered(t, markdown.Bytes()); !strings.Contains(got, "\n"+text+"\nend\n") {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}
