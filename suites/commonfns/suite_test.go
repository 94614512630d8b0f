package commonfns_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestCommonfns(t *testing.T) {
	specs.Describe(t, "commonfns")
	ginkgo.RunSpecs(t, "commonfns")
}
