package half_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestHalf(t *testing.T) {
	specs.Describe(t, "half")
	ginkgo.RunSpecs(t, "half")
}
