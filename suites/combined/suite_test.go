package combined_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestCombined(t *testing.T) {
	specs.Describe(t, "combined")
	ginkgo.RunSpecs(t, "combined")
}
