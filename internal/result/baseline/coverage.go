package baseline

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/result"
)

// These match the comments that record what a run checked, as recordLine does: its rules, and the size of each suite.
var (
	rulesLine = regexp.MustCompile(`(?i)^["\s]*#\s*run\s+(extensions=[^",;]*)`)
	suiteLine = regexp.MustCompile(`(?i)^["\s]*#\s*suite\s+(\S+)\s+checked=([^",;#\s]*)`)
)

// coverage is what the runs that wrote a baseline checked. A file that is written by hand records none.
type coverage struct {
	// rules has one element, unless files have been joined.
	rules []result.Rules
	// checked counts the kernels of each suite that were not skipped.
	checked map[string]int
}

// parse takes in a line, and reports whether it is a record of coverage.
func (c *coverage) parse(text string) (bool, error) {
	if m := suiteLine.FindStringSubmatch(text); m != nil {
		n, err := strconv.ParseUint(m[2], 10, 31)
		if err != nil {
			return true, damaged("checked=" + m[2])
		}
		suite := string(parseName(m[1]))
		c.checked[suite] = max(c.checked[suite], int(n))
		return true, nil
	}
	m := rulesLine.FindStringSubmatch(text)
	if m == nil {
		return false, nil
	}
	var rules result.Rules
	err := parseWords(m[1], func(key, value string) (err error) {
		switch key {
		case "extensions":
			rules.Extensions = splitList[ext.Name](value)
		case "rules":
			rules.Changes = splitList[result.RuleChange](value)
			if slices.ContainsFunc(rules.Changes, func(c result.RuleChange) bool { return !c.Known() }) {
				err = errors.ErrUnsupported
			}
		case "strict":
			rules.Strict, err = strconv.ParseBool(value)
		case "max-ulp":
			rules.MaxULP, err = strconv.ParseFloat(value, 64)
		default:
			err = errors.ErrUnsupported
		}
		return err
	})
	c.rules = append(c.rules, rules)
	return true, err
}

// A list is joined by plus signs, since a spreadsheet would cut it at commas.
func splitList[S ~string](text string) (list []S) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '+' }) {
		list = append(list, S(item))
	}
	return list
}

func joinList[S ~string](list []S) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(list), "[]"), " ", "+")
}

// update returns the records as a report leaves them.
func (c *coverage) update(report *result.Report) string {
	all := c.rules
	if report.Device.Target != "" {
		all = []result.Rules{report.Rules()}
	}
	var text strings.Builder
	for _, rules := range all {
		text.WriteString("# run extensions=" + joinList(rules.Extensions))
		if len(rules.Changes) > 0 {
			text.WriteString(" rules=" + joinList(rules.Changes))
		}
		if rules.Strict {
			text.WriteString(" strict=true")
		}
		if rules.MaxULP != 0 {
			fmt.Fprint(&text, " max-ulp=", rules.MaxULP)
		}
		text.WriteString("\n")
	}
	checked := maps.Clone(c.checked)
	maps.Copy(checked, wholeSuites(report))
	for _, suite := range slices.Sorted(maps.Keys(checked)) {
		fmt.Fprintf(&text, "# suite %s checked=%d\n", Name(result.ID(suite)), checked[suite])
	}
	return text.String()
}

// isWhole reports whether a run was to check all of its suites.
func isWhole(report *result.Report) bool {
	return report.Filter == "" && report.OnlyFailed == "" && report.Shards.Lacks() == nil
}

// wholeSuites counts the kernels that are not skipped, in each suite of which a report leaves none out.
func wholeSuites(report *result.Report) map[string]int {
	checked, partial := map[string]int{}, map[string]bool{}
	for _, r := range report.Results {
		suite := r.ID.Suite()
		without := slices.ContainsFunc(r.Requires, func(name ext.Name) bool { return slices.Contains(report.Without, name) })
		partial[suite] = partial[suite] || r.Status == result.Missing || r.Skip == result.SkipUser && !without
		if r.Status != result.Skip {
			checked[suite]++
		}
	}
	whole := map[string]int{}
	for _, archive := range report.Archives {
		if some, ran := partial[archive.Name]; ran && !some && isWhole(report) {
			whole[archive.Name] = checked[archive.Name]
		}
	}
	return whole
}

// lost reports whether the target has skipped a kernel, which the user has not asked for.
func lost(r result.Result) bool { return r.Status == result.Skip && r.Skip != result.SkipUser }

// Losses says each way in which a run checks less than those that wrote the baseline.
func (b *Baseline) Losses(report *result.Report) []string {
	if b == nil {
		return nil
	}
	var extensions, looser, skipped []string
	now := report.Rules()
	for _, was := range b.coverage.rules {
		extensions, looser = append(extensions, now.LostExtensions(was)...), append(looser, now.Looser(was)...)
	}
	losses := slices.Compact(slices.Sorted(slices.Values(slices.Concat(extensions, looser))))
	if len(extensions) > 0 { // the kernels that go with them are no further news
		return losses
	}
	checked := wholeSuites(report)
	for _, suite := range slices.Sorted(maps.Keys(checked)) {
		if was := b.coverage.checked[suite]; checked[suite] < was {
			losses = append(losses, fmt.Sprintf("the kernels that run in %s are down from %d to %d", suite, was, checked[suite]))
		}
	}
	for _, r := range report.Results {
		if lost(r) && len(b.recordsOf(r.ID)) > 0 {
			skipped = append(skipped, string(r.ID))
		}
	}
	return append(losses, result.ListKernels("failed, and now skipped", skipped)...)
}
