package geometrics_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestGeometrics(t *testing.T) { specs.Run(t, "geometrics") }
