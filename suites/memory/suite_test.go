package memory_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestMemory(t *testing.T) {
	specs.Describe(t, "memory")
	ginkgo.RunSpecs(t, "memory")
}
