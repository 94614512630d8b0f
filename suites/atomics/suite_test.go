package atomics_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestAtomics(t *testing.T) { specs.Run(t, "atomics") }
