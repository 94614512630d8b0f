package warp_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/runner/specs"
)

func TestWarp(t *testing.T) {
	specs.Describe(t, "warp")
	ginkgo.RunSpecs(t, "warp")
}
