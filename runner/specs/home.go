package specs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// withoutHome returns a path for Ginkgo's reports. One in the home folder starts at the
// working folder if that lies there too, as `go test` has its paths, so that it can still be opened.
func withoutHome(path string) string {
	home := usertext.SecretsOf("")
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil && home.Hide(path) != path && home.Hide(here) != here {
		path = relative
	}
	return home.Hide(path)
}

// hideHomeInReports rewrites the reports that Ginkgo has written, which name the suite's folder and Go's sources.
func hideHomeInReports() error {
	settings, output := ginkgo.GinkgoConfiguration()
	if settings.ParallelProcess != 1 {
		return nil
	}
	var all error
	for _, name := range []string{output.JSONReport, output.GoJSONReport, output.JUnitReport, output.TeamcityReport} {
		text, err := os.ReadFile(name)
		if hidden := usertext.SecretsOf("").Hide(string(text)); hidden != string(text) {
			err = result.WriteFile(name, []byte(hidden))
		}
		if !errors.Is(err, fs.ErrNotExist) {
			all = errors.Join(all, err)
		}
	}
	return all
}
