package float_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestFloat(t *testing.T) {
	specs.Describe(t, "float")
	ginkgo.RunSpecs(t, "float")
}
