package api_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestAPI(t *testing.T) {
	specs.Describe(t, "api")
	ginkgo.RunSpecs(t, "api")
}
