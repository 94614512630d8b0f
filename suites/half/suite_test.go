package half_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestHalf(t *testing.T) { specs.Run(t, "half") }
