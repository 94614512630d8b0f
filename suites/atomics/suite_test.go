package atomics_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestAtomics(t *testing.T) {
	specs.Describe(t, "atomics")
	ginkgo.RunSpecs(t, "atomics")
}
