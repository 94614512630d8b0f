package ptx_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestPTX(t *testing.T) { specs.Run(t, "ptx") }
