package integer_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestInteger(t *testing.T) {
	specs.Describe(t, "integer")
	ginkgo.RunSpecs(t, "integer")
}
