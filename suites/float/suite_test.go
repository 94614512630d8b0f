package float_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestFloat(t *testing.T) { specs.Run(t, "float") }
