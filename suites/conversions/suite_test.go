package conversions_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestConversions(t *testing.T) {
	specs.Describe(t, "conversions")
	ginkgo.RunSpecs(t, "conversions")
}
