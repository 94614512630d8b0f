package math_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestMath(t *testing.T) {
	specs.Describe(t, "math")
	ginkgo.RunSpecs(t, "math")
}
