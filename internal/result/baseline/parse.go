package baseline

import (
	"encoding/csv"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// MaxSize is the size in bytes of the largest baseline that Read takes.
const MaxSize = 64 << 20

// Read reads a baseline file.
func Read(path string) (*Baseline, error) {
	data, err := usertext.ReadFile(path, MaxSize)
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	b, err := Parse(string(data))
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return b, nil
}

var (
	// remark matches a comment, which a spreadsheet may have quoted, a row of
	// empty cells, and the line by which Excel names its separator.
	remark = regexp.MustCompile(`^["\s]*#|^[",;\s]*$|^"?sep=`)
	// trailingComment matches a comment after an entry.
	trailingComment = regexp.MustCompile(`[\s,;]"?#.*`)
)

// Parse reads the text of a baseline, whose lines end in line feeds.
func Parse(text string) (*Baseline, error) {
	if strings.ContainsRune(text, 0) {
		return nil, fmt.Errorf("this is not text: save it as CSV, in UTF-8")
	}
	b := &Baseline{expects: map[result.ID]Status{}, records: map[result.ID][]result.Severity{}}
	for raw := range strings.Lines(text) {
		l := line{text: strings.TrimSuffix(raw, "\n")}
		if err := b.parseLine(&l); err != nil {
			return nil, fmt.Errorf("line %d: %w", len(b.lines)+1, err)
		}
		b.lines = append(b.lines, l)
	}
	return b, nil
}

func (b *Baseline) parseLine(l *line) error {
	if m := recordLine.FindStringSubmatch(l.text); m != nil {
		record, err := parseRecord(m[2])
		id := parseName(m[1])
		l.record, b.records[id] = true, append(b.records[id], record)
		return err
	}
	if found, err := b.coverage.parse(l.text); found {
		l.record = true
		return err
	}
	if remark.MatchString(l.text) {
		return nil
	}
	fields := split(trailingComment.ReplaceAllString(l.text, ""))
	if len(fields) < 2 {
		return fmt.Errorf("%.80q is not name,Status, as in integer/clz_uint/v4,Fail; a comment starts with #", l.text)
	}
	name, word := fields[0], strings.ToLower(fields[1])
	if len(b.expects) == 0 && !strings.Contains(name, "/") && (word == "status" || word == "result") {
		return nil // the columns' headings
	}
	id, isPattern := parseName(name), strings.Contains(name, "*")
	if suite, test, kernel := id.Parts(); !isPattern && (suite == "" || test == "" || kernel == "") {
		return fmt.Errorf(
			"%.80q is not a kernel's id: the first column holds suite/test/kernel, as `bitexact list` prints it, or "+
				"a pattern such as integer/mad_sat_*/*", id)
	}
	status, ok := meanings[word]
	if !ok {
		return fmt.Errorf("%.80q is not a status: the second column holds Fail, Crash, Timeout or Flake", fields[1])
	}
	if isPattern {
		l.pattern = name
		return b.addPattern(name, status)
	}
	if earlier, ok := b.expects[id]; ok && earlier != status {
		first := slices.IndexFunc(b.lines, func(l line) bool { return l.id == id })
		return fmt.Errorf("%q is %s here, but %s on line %d", id, status, earlier, first+1)
	}
	l.id, b.expects[id] = id, status
	return nil
}

// parseName undoes Name.
func parseName(name string) result.ID {
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	return result.ID(name)
}

// split cuts a line at the first of the separators that spreadsheets use. No name holds any of them.
func split(text string) []string {
	text = strings.TrimSpace(text)
	at := strings.IndexAny(text, ",;\t")
	if at < 0 {
		return nil
	}
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = rune(text[at]), true, true
	fields, err := r.Read()
	if err != nil {
		return nil
	}
	if len(fields) == 1 && len(fields[0]) < len(text) {
		return split(fields[0]) // a whole line in one quoted cell
	}
	for i, field := range fields {
		fields[i] = strings.TrimSpace(field)
	}
	return fields
}
