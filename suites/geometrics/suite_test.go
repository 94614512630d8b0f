package geometrics_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestGeometrics(t *testing.T) {
	specs.Describe(t, "geometrics")
	ginkgo.RunSpecs(t, "geometrics")
}
