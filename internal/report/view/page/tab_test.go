package page_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/report/view/page"
	"github.com/bitexact/bitexact/internal/result"
)

type size struct{ width, height int }

var (
	laptop = size{1280, 800}
	phone  = size{390, 844}
	a4     = size{703, 1017} // within the margins
)

// publish writes the page of some reports, and returns its address.
func publish(t testing.TB, reports ...*result.Report) string {
	t.Helper()
	var sources []result.Source
	for i, r := range reports {
		sources = append(sources, result.Source{Path: fmt.Sprint("run", i), Report: r})
	}
	html, err := page.Render(sources)
	testenv.Must(t, err)
	path := filepath.Join(t.TempDir(), "report.html")
	testenv.Must(t, os.WriteFile(path, html, 0o644))
	return "file://" + path
}

// tab is a page as a reader has it. Clicks and keys are real events.
type tab struct {
	testing.TB
	page *rod.Page
}

// open fails the test if the page throws, breaks its own security policy, or loads anything.
func open(t testing.TB, address string, window size) tab {
	t.Helper()
	p, err := chromium(t).Page(proto.TargetCreateTarget{})
	testenv.Must(t, err)
	b := tab{t, p.Timeout(5 * time.Minute)}
	t.Cleanup(func() {
		defer p.MustClose()
		if faults := b.strings(`[...faults, ...performance.getEntriesByType("resource").map(r => r.name)]`); len(faults) > 0 {
			t.Errorf("the page has faults: %q", faults)
		}
	})
	_, err = p.EvalOnNewDocument(`var faults = [];
		addEventListener("error", e => faults.push(e.message));
		addEventListener("unhandledrejection", e => faults.push(String(e.reason)));
		addEventListener("securitypolicyviolation", e => faults.push(e.violatedDirective));`)
	testenv.Must(t, err)
	b.resize(window)
	testenv.Must(t, b.page.Navigate(address))
	testenv.Must(t, b.page.WaitLoad())
	b.settle()
	return b
}

func (b tab) resize(to size) {
	testenv.Must(b, b.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: to.width, Height: to.height, DeviceScaleFactor: 1}))
}

// helpers is in scope in every expression. seen means that a reader could point at the element without scrolling.
const helpers = `
	const all = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility());
	const find = (selector, text) => all(selector).find(e => e.innerText.toLowerCase().includes(text.toLowerCase()));
	const seen = e => {
		const box = e?.getClientRects()[0];
		return Boolean(box) && box.right <= innerWidth && box.top >= -1 && box.top < innerHeight - 8 &&
			e.contains(document.elementFromPoint(box.left + Math.min(box.width / 2, 20), box.top + Math.min(box.height / 2, 8)));
	};`

// eval decodes the value of an expression, in which a and b are the arguments.
func eval[T any](b tab, expression string, args ...any) (value T) {
	b.Helper()
	got, err := b.page.Eval("(a, b) => {"+helpers+"return Promise.resolve("+expression+").then(value => JSON.stringify(value ?? null))}", args...)
	testenv.Must(b, err)
	testenv.Must(b, json.Unmarshal([]byte(got.Value.Str()), &value))
	return value
}

func (b tab) do(expression string, args ...any) {
	b.Helper()
	eval[any](b, expression, args...)
}

func (b tab) strings(expression string, args ...any) []string {
	b.Helper()
	return eval[[]string](b, expression, args...)
}

// settle waits for the events that an action has queued.
func (b tab) settle() { b.do(`new Promise(done => setTimeout(done))`) }

func (b tab) address() string { return eval[string](b, `location.href`) }

// text is what the elements show, in one line.
func (b tab) text(selector string) string {
	b.Helper()
	return strings.Join(strings.Fields(strings.Join(b.strings(`all(a).map(e => e.innerText)`, selector), " ")), " ")
}

func (b tab) wantText(selector string, texts ...string) {
	b.Helper()
	got := b.text(selector)
	for _, text := range texts {
		if !strings.Contains(strings.ToLower(got), strings.ToLower(text)) {
			b.Errorf("%s lacks %q: %.600s", selector, text, got)
		}
	}
}

// wantSeen checks that the first element which has a text is in view, with nothing over it.
func (b tab) wantSeen(selector, text string) {
	b.Helper()
	if !eval[bool](b, `seen(find(a, b))`, selector, text) {
		b.Errorf("no %s with %q is in view", selector, text)
	}
}

// count reads the number in a list's heading.
func (b tab) count(section string) int {
	b.Helper()
	first, _, _ := strings.Cut(b.text(section+" .count"), " ")
	n, _ := strconv.Atoi(strings.ReplaceAll(first, ",", ""))
	return n
}

func (b tab) click(selector, text string) {
	b.Helper()
	b.clickOn(`find(a, b)`, selector, text)
}

// clickOn scrolls to an element if need be, and clicks it with the mouse.
func (b tab) clickOn(expression string, args ...any) {
	b.Helper()
	at := eval[*proto.Point](b, `(e => {
		if (!e) return null;
		if (!seen(e)) e.scrollIntoView({block: "center"});
		const box = e.getClientRects()[0];
		return {x: box.left + Math.min(box.width / 2, 20), y: box.top + Math.min(box.height / 2, 8)};
	})(`+expression+`)`, args...)
	if at == nil {
		b.Fatalf("there is no %s to click, with %q", expression, args)
	}
	for _, kind := range []proto.InputDispatchMouseEventType{"mousePressed", "mouseReleased"} {
		testenv.Must(b, proto.InputDispatchMouseEvent{Type: kind, X: at.X, Y: at.Y, Button: "left", ClickCount: 1}.Call(b.page))
	}
	b.settle()
}

func (b tab) press(keys ...input.Key) {
	b.Helper()
	testenv.Must(b, b.page.Keyboard.Type(keys...))
	b.settle()
}

// search types over what the search box holds.
func (b tab) search(text string) {
	b.Helper()
	b.click("#filters input", "")
	b.do(`document.activeElement.select()`)
	testenv.Must(b, b.page.InsertText(text))
}

// choose picks from a menu. Its list is the system's, so no event can reach that.
func (b tab) choose(menu, value string) {
	b.Helper()
	if !eval[bool](b, `(e => (e.value = b, e.dispatchEvent(new Event("input", {bubbles: true})), e.value === b))(document.getElementsByName(a)[0])`, menu, value) {
		b.Fatalf("the menu %s has no %q", menu, value)
	}
}

// travel goes through the history, as the browser's Back and Forward do.
func (b tab) travel(steps int) {
	b.do(`new Promise(done => (addEventListener("popstate", () => setTimeout(done, 20), {once: true}), history.go(a)))`, steps)
}

func (b tab) reload() {
	testenv.Must(b, b.page.Reload())
	testenv.Must(b, b.page.WaitLoad())
	b.settle()
}

// wantNothingClipped checks that no text reaches beyond its card or the window. Only a grid may scroll, and not on paper.
func (b tab) wantNothingClipped() {
	b.Helper()
	clipped := b.strings(`all("html, .card, .card *").filter(e => e.scrollWidth > e.clientWidth + 1 && e.clientWidth > 0 && !e.closest("svg") &&
		(matchMedia("print").matches || !e.matches(":has(> .grid)"))).map(e => e.tagName + "." + e.className + ": " + e.innerText.slice(0, 40))`)
	if len(clipped) > 0 {
		b.Errorf("%d elements are too wide, such as %q", len(clipped), clipped[:min(5, len(clipped))])
	}
}

// print returns the text of the PDF that the browser makes on A4, without its spaces, since lines break anywhere.
func (b tab) print() string {
	b.Helper()
	width, height := 8.27, 11.69
	pdf, err := b.page.PDF(&proto.PagePrintToPDF{PaperWidth: &width, PaperHeight: &height})
	testenv.Must(b, err)
	reader := exec.Command(testenv.Tool(b, "pdftotext"), "-raw", "-", "-")
	reader.Stdin = pdf
	text, err := reader.Output()
	testenv.Must(b, err)
	return squeeze(string(text))
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }

// layOutForPaper puts the page in the state that it is printed in, where a test can measure it.
func (b tab) layOutForPaper() {
	b.resize(a4)
	testenv.Must(b, proto.EmulationSetEmulatedMedia{Media: "print"}.Call(b.page))
	b.do(`dispatchEvent(new Event("beforeprint"))`)
}
