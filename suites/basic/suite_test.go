package basic_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestBasic(t *testing.T) {
	specs.Describe(t, "basic")
	ginkgo.RunSpecs(t, "basic")
}
