package baseline

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/bitexact/bitexact/internal/result"
)

// Status is a status as deqp-runner spells it.
type Status string

// The statuses that bitexact writes.
const (
	Pass         Status = "Pass"
	Fail         Status = "Fail"
	Skip         Status = "Skip"
	Crash        Status = "Crash"
	Timeout      Status = "Timeout"
	Flake        Status = "Flake"
	Missing      Status = "Missing"
	Warn         Status = "Warn"
	KnownFlake   Status = "KnownFlake"
	ExpectedFail Status = "ExpectedFail"
	Improvement  Status = "UnexpectedImprovement(Pass)"
)

// plain has no word for an error, because deqp-runner refuses a status that it does not know.
var plain = map[result.Status]Status{
	result.Pass: Pass, result.Fail: Fail, result.Skip: Skip, result.Crash: Crash,
	result.Timeout: Timeout, result.Error: Fail, result.Flaky: Flake, result.Missing: Missing,
}

// StatusOf returns what deqp-runner would call a result, in the light of the run's baseline.
func StatusOf(r result.Result) Status {
	switch {
	case r.Fixed:
		return Improvement
	case r.Incomplete():
		return Missing
	case r.Status == result.Pass && len(r.Advisories) > 0:
		return Warn
	case r.Known && r.Status == result.Flaky:
		return KnownFlake
	case r.Known:
		return ExpectedFail
	}
	return plain[r.Status]
}

// meanings says what each spelling in a baseline, in lower case, expects of a kernel.
// It takes all that a results.csv of ours or of deqp-runner's can hold, and report.json's words.
var meanings = map[string]Status{
	"fail": Fail, "error": Fail, "crash": Crash, "timeout": Timeout, "expectedfail": ExpectedFail,
	"flake": Flake, "flaky": Flake, "knownflake": Flake, "unexpectedimprovement(fail)": Fail,

	"pass": Pass, "skip": Pass, "warn": Pass, "missing": Pass, "unexpectedpass": Pass,
	"unexpectedimprovement(pass)": Pass, "unexpectedimprovement(skip)": Pass, "unexpectedimprovement(warn)": Pass,
}

// Name spells an id for a file that has no quoting. An id starts with the name of
// the user's file, so it may hold what would end the field, start a comment, be a
// pattern, or be a formula to a spreadsheet. Such characters are percent-encoded.
func Name(id result.ID) string {
	var b strings.Builder
	for i, r := range string(id) {
		unsafe := !unicode.IsGraphic(r) || unicode.IsSpace(r) || strings.ContainsRune(`,;"%#*`, r) ||
			i == 0 && strings.ContainsRune("=+-@'", r)
		if !unsafe {
			b.WriteRune(r)
			continue
		}
		for _, octet := range []byte(string(r)) {
			fmt.Fprintf(&b, "%%%02X", octet)
		}
	}
	return b.String()
}
