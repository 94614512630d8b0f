package ptx_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestPTX(t *testing.T) {
	specs.Describe(t, "ptx")
	ginkgo.RunSpecs(t, "ptx")
}
