package baseline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
)

// recordLine matches the comment that records how a kernel failed, as a spreadsheet may have saved it.
// It is a line of its own, which deqp-runner passes over, and it names its kernel, so that the file may be sorted.
var recordLine = regexp.MustCompile(`^["\s]*#\s*([^\s/]+/[^\s/]+/\S+)\s+((?i:status)=[^",;]*)`)

func formatRecord(id result.ID, s result.Severity) string {
	text := fmt.Sprintf("# %s status=%s", Name(id), s.Status)
	if s.Stray {
		text += " stray=true"
	}
	if s.Wrong > 0 || s.Inputs > 0 {
		text += fmt.Sprintf(" wrong=%d/%d", s.Wrong, s.Inputs)
	}
	if s.ULP > 0 {
		text += fmt.Sprint(" ulp=", s.ULP)
	}
	if s.Nonfinite > 0 {
		text += fmt.Sprint(" nonfinite=", s.Nonfinite)
	}
	return text + formatSample(s.Sample)
}

// formatSample ends a record.
func formatSample(s result.Sample) string {
	return fmt.Sprintf(" level=%s seed=%d version=%s\n", s.Level, s.Seed, s.Version)
}

func parseSample(s *result.Sample, key, value string) (err error) {
	switch key {
	case "level":
		s.Level = inputs.Level(value)
	case "seed":
		s.Seed, err = strconv.ParseUint(value, 10, 64)
	case "version":
		s.Version = value
	default:
		err = errors.ErrUnsupported
	}
	return err
}

func parseRecord(text string) (s result.Severity, err error) {
	err = parseWords(text, func(key, value string) (err error) {
		switch key {
		case "status":
			s.Status = result.Status(value)
			if !slices.Contains(result.Statuses, s.Status) || !(result.Result{Status: s.Status}).Failed() {
				err = errors.ErrUnsupported
			}
		case "stray":
			s.Stray, err = strconv.ParseBool(value)
		case "wrong":
			wrong, of, _ := strings.Cut(value, "/")
			s.Wrong, err = strconv.ParseUint(wrong, 10, 64)
			if err == nil {
				s.Inputs, err = strconv.ParseUint(of, 10, 64)
			}
		case "ulp":
			s.ULP, err = strconv.ParseFloat(value, 64)
		case "nonfinite":
			s.Nonfinite, err = strconv.ParseUint(value, 10, 64)
		default:
			err = parseSample(&s.Sample, key, value)
		}
		return err
	})
	return s, err
}

// parseWords hands set each key=value of a record, in lower case, up to any further comment.
func parseWords(text string, set func(key, value string) error) error {
	text, _, _ = strings.Cut(text, "#")
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if key, value, _ := strings.Cut(word, "="); set(key, value) != nil {
			return damaged(word)
		}
	}
	return nil
}

func damaged(word string) error {
	return fmt.Errorf("%.80q does not belong in this record: delete the line, and --write-baseline writes it again",
		word)
}
