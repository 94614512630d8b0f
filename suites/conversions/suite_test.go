package conversions_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/specs"
)

func TestConversions(t *testing.T) { specs.Run(t, "conversions") }
