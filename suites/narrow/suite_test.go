package narrow_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestNarrow(t *testing.T) {
	specs.Describe(t, "narrow")
	ginkgo.RunSpecs(t, "narrow")
}
