package promises

import (
	"os"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Checking the types from source takes a fraction of the time that building the standard library for macOS would.
func TestTheCommandCompilesForMacOS(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{
		Mode:  packages.LoadAllSyntax,
		Env:   append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=0"),
		Tests: true,
	}, module+"cmd/bitexact")
	if err != nil || len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		t.Errorf("loaded %v: %v", loaded, err)
	}
}
