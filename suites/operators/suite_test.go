package operators_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestOperators(t *testing.T) {
	specs.Describe(t, "operators")
	ginkgo.RunSpecs(t, "operators")
}
