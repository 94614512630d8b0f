package packed_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestPacked(t *testing.T) {
	specs.Describe(t, "packed")
	ginkgo.RunSpecs(t, "packed")
}
